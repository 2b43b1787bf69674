package driver

import (
	"context"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/check"
	"github.com/pgspecialize/specialize/gen/internal/ddl"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/internal/focus"
	"github.com/pgspecialize/specialize/internal/runflags"
	"github.com/pgspecialize/specialize/runtime/v1/program"
)

// Source is a SOURCE argument, with the run flags that came with it.
type Source struct {
	Location string
	Flags    runflags.Flags
}

// NewFlags returns run flags that have yet to be defined.
func NewFlags() runflags.Flags { return program.NewFlags(connect) }

// Schema returns a source's tables, types and views as DDL.
func Schema(ctx context.Context, source Source) (string, error) {
	if !runflags.IsURL(source.Location) {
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
	if connect == nil && runflags.IsURL(s.Location) {
		return s.runInspector(ctx, statement)
	}
	return s.Flags.Inspect(focus.On(ctx, statement), s.Location)
}

// focusOn lets a server describe only what a statement needs, unless added declarations may need more.
func (s Source) focusOn(sql string) *focus.Statement {
	if !runflags.IsURL(s.Location) {
		return &focus.Statement{SQL: sql}
	}
	if slices.ContainsFunc(s.Flags.Args(), func(arg string) bool { return strings.HasPrefix(arg, "--schema=") }) {
		return nil
	}
	statement := &focus.Statement{SQL: sql}
	for _, tree := range check.Parse(&diag.File{Text: sql}) {
		statement.Relations = append(statement.Relations, ddl.TablesRead(tree)...)
	}
	return statement
}

// sourceSchemaName stands in messages for the text that Schema returns.
const sourceSchemaName = "schema"

func catalogOf(found *runflags.Inspection) (*catalog.Catalog, error) {
	return ddl.Build([]*diag.File{{Name: sourceSchemaName, Text: found.Schema}},
		ddl.Options{FromSource: true, StoredGenerated: found.StoredGenerated, Describe: check.Describe})
}
