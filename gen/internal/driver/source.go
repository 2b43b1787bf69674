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
	"github.com/pgspecialize/specialize/runtime/live"
	"github.com/pgspecialize/specialize/runtime/v1/program"
)

// Source is a SOURCE argument, with the run flags that came with it.
type Source struct {
	Location string
	Flags    runflags.Flags
}

// NewFlags returns run flags that have yet to be defined, and can open any kind of source.
func NewFlags() runflags.Flags { return program.NewFlags(program.Connect(live.Open, live.Database)) }

// Schema returns a source's tables, types and views as DDL.
func Schema(ctx context.Context, source Source) (string, error) {
	return source.Flags.Schema(ctx, source.Location)
}

// focusOn lets a source describe only what a statement needs, unless added declarations may need more.
func (s Source) focusOn(ctx context.Context, sql string) context.Context {
	if slices.ContainsFunc(s.Flags.Args(), func(arg string) bool { return strings.HasPrefix(arg, "--schema=") }) {
		return ctx
	}
	return focus.On(ctx, &focus.Statement{SQL: sql, Relations: func() (names []catalog.Name) {
		for _, tree := range check.Parse(&diag.File{Text: sql}) {
			names = append(names, ddl.TablesRead(tree)...)
		}
		return names
	}})
}

// sourceSchemaName stands in messages for the text that Schema returns.
const sourceSchemaName = "schema"

func catalogOf(found *runflags.Inspection) (*catalog.Catalog, error) {
	return ddl.Build([]*diag.File{{Name: sourceSchemaName, Text: found.Schema}},
		ddl.Options{FromSource: true, StoredGenerated: found.StoredGenerated, Describe: check.Describe})
}
