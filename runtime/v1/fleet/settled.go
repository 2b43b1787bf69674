package fleet

import (
	"context"
	"errors"

	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// settled is a source with a database's settings and no tables, for code that reads only batches.
type settled eval.Settings

var errNoTables = errors.New("this task reads no table")

func (settled) Formats() table.Format { return 0 }

func (settled) DDL(context.Context) (string, error) { return "", nil }

func (settled) Tables(context.Context) ([]table.Listed, error) { return nil, nil }

func (s settled) Begin(context.Context, *table.Query) (table.Snapshot, error) { return s, nil }

func (s settled) Settings() eval.Settings { return eval.Settings(s) }

func (settled) Lookup(context.Context, table.Name) (*table.Relation, error) { return nil, errNoTables }

func (settled) Open(context.Context, *table.Request) (table.Scan, error) { return nil, errNoTables }

func (settled) Close() error { return nil }
