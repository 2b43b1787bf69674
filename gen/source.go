package gen

import (
	"context"
	"strings"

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
		ddl.Options{FromSource: true, StoredGenerated: found.StoredGenerated, Describe: describe})
}

// describe returns the columns that a table made from a view would have.
func describe(cat *catalog.Catalog, view *catalog.Table) ([]*catalog.Column, error) {
	file := &diag.File{Name: view.Name, Text: "SELECT * FROM " + quotedName(view)}
	query, err := check.Statement(cat, file, check.Options{StoredGenerated: true})
	if err != nil {
		return nil, err
	}
	var columns []*catalog.Column
	for _, output := range query.Output {
		t := output.Column.Type
		columns = append(columns, &catalog.Column{Name: output.Name, Type: t, Storage: t.Storage(), Collation: output.Column.Collation})
	}
	return columns, nil
}

func quotedName(table *catalog.Table) string {
	quote := func(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
	return quote(table.Schema) + "." + quote(table.Name)
}
