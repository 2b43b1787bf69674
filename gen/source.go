package gen

import (
	"context"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/check"
	"github.com/pgspecialize/specialize/gen/internal/ddl"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/internal/exit"
	"github.com/pgspecialize/specialize/runtime/live"
	"github.com/pgspecialize/specialize/runtime/v1/program"
)

// Source is a SOURCE argument, with the run flags that came with it.
type Source struct {
	Location string
	Flags    *program.Flags
}

func (s Source) inspect(ctx context.Context) (*program.Inspection, error) {
	if s.Location == "" {
		return nil, exit.Usagef("SOURCE is empty")
	}
	return s.Flags.Inspect(ctx, s.Location, program.Connect(live.Open, live.Database))
}

// Schema returns a source's tables, types and views as DDL.
func Schema(ctx context.Context, source Source) (string, error) {
	db, err := source.Flags.Open(ctx, source.Location, program.Connect(live.Open, live.Database))
	if err != nil {
		return "", err
	}
	defer db.Close()
	return db.Schema(ctx)
}

// sourceSchemaName stands in messages for the text that Schema returns.
const sourceSchemaName = "schema"

func catalogOf(found *program.Inspection) (*catalog.Catalog, error) {
	return ddl.Build([]*diag.File{{Name: sourceSchemaName, Text: found.Schema}},
		ddl.Options{FromSource: true, StoredGenerated: found.StoredGenerated, Describe: check.Describe})
}
