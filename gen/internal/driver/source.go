package driver

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/check"
	"github.com/pgspecialize/specialize/gen/internal/ddl"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/internal/focus"
	"github.com/pgspecialize/specialize/internal/runflags"
	"github.com/pgspecialize/specialize/internal/sourceurl"
	"github.com/pgspecialize/specialize/internal/statistics"
	"github.com/pgspecialize/specialize/runtime/v1/program"
)

// Source is a SOURCE argument, with the run flags that came with it.
type Source struct {
	Location string
	Flags    runflags.Flags
	Attached []Source
	Name     string // of one that is attached

	held *held // in a session
}

// NewFlags returns run flags that have yet to be defined.
func NewFlags() runflags.Flags { return program.NewFlags(connect) }

// Schema returns a source's tables, types and views as DDL.
func Schema(ctx context.Context, source Source) (string, error) {
	if source.inspector() == "" {
		return source.Flags.Schema(ctx, source.Location)
	}
	found, err := source.Inspect(ctx, nil)
	if err != nil {
		return "", err
	}
	return found.Schema, nil
}

// Inspect reads what a statement needs of the source's schema, or with none, all of it.
func (s Source) Inspect(ctx context.Context, statement *focus.Statement) (*runflags.Inspection, error) {
	if s.held != nil {
		return s.inspectHeld(ctx, statement)
	} else if s.inspector() == "" {
		return s.Flags.Inspect(focus.On(ctx, statement), s.Location)
	}
	var printed strings.Builder
	if err := s.runInspector(ctx, runflags.Request{Statement: statement}, &printed); err != nil {
		return nil, err
	}
	return runflags.ParseInspection(printed.String())
}

// measured reads the schema again, with the statistics of a statement's tables. Only a statement that is
// to be planned waits for that, and statistics are no part of the name by which the cache knows its program.
func (s Source) measured(ctx context.Context, found *runflags.Inspection, sql string) *runflags.Inspection {
	statement := s.focusOn(sql)
	if statement == nil || found.Replay != nil || !strings.Contains(found.Schema, statistics.Offer) {
		return found
	}
	statement.Planning = true
	if again, err := s.Inspect(ctx, statement); err == nil && statistics.SameSchema(found.Schema, again.Schema) {
		return again
	}
	return found
}

// PrintBackups lists a source's backups on standard output.
func PrintBackups(ctx context.Context, s Source) error {
	if s.inspector() == "" || s.clients().live {
		return s.Flags.PrintBackups(ctx, s.Location, os.Stdout)
	}
	return s.runInspector(ctx, runflags.Request{Backups: true}, nil)
}

// focusOn lets a server describe only what a statement needs, unless added declarations may need more.
func (s Source) focusOn(sql string) *focus.Statement {
	if !sourceurl.IsServer(s.Location) {
		return &focus.Statement{SQL: sql}
	}
	if slices.ContainsFunc(s.Flags.Args(), func(arg string) bool { return strings.HasPrefix(arg, "--schema=") }) {
		return nil
	}
	statement := &focus.Statement{SQL: sql}
	for _, tree := range check.Parse(&diag.File{Text: sql}) {
		statement.Relations = append(statement.Relations, ddl.TablesRead(tree)...)
	}
	for i, name := range statement.Relations {
		if name.Schema == s.Name {
			statement.Relations[i].Schema = ""
		}
	}
	return statement
}

// sourceSchemaName stands in messages for the text that Schema returns.
const sourceSchemaName = "schema"

func catalogOf(found *runflags.Inspection) (*catalog.Catalog, error) {
	return ddl.Build([]*diag.File{{Name: sourceSchemaName, Text: found.Schema}},
		ddl.Options{FromSource: true, StoredGenerated: found.StoredGenerated, Describe: check.Describe})
}
