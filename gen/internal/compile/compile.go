// Package compile takes checked queries through planning to Go files.
package compile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/api"
	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
)

// Input is all that generated code depends on.
type Input struct {
	Package string
	Sources []string // the paths to name in each file's header
	Catalog *catalog.Catalog
	Queries []*ir.Query

	// NoHeap leaves out the deformers of heap pages, for a source that has none.
	NoHeap bool
	// Program asks for the queries of a main package, not for a library.
	Program bool
	// Options steer the planner, by the name of the query.
	Options map[string]plan.Options
}

// Files returns the text of each generated file, by its name.
func Files(input Input) (_ map[string][]byte, err error) {
	defer func() {
		if bug := recover(); bug != nil {
			err = fmt.Errorf("internal error while generating: %v", bug)
		}
	}()
	plans, err := Plans(input)
	if err != nil {
		return nil, err
	}
	p := api.Package{
		Name: input.Package, Sources: input.Sources, Catalog: input.Catalog, Queries: plans,
		NoHeap: input.NoHeap,
	}
	if input.Program {
		return api.Program(p)
	}
	tables, err := scannedTables(input.Catalog)
	if err != nil {
		return nil, err
	}
	return api.Library(p, tables)
}

// Plans plans each query.
func Plans(input Input) ([]*plan.Plan, error) {
	plans, errs := make([]*plan.Plan, len(input.Queries)), make([]error, len(input.Queries))
	for i, query := range input.Queries {
		options := input.Options[query.Name]
		options.NoHeap = input.NoHeap
		plans[i], errs[i] = plan.Build(query, options)
	}
	return plans, errors.Join(errs...)
}

// Explain returns each plan as text, under its query's name.
func Explain(input Input) (string, error) {
	plans, err := Plans(input)
	if err != nil {
		return "", err
	}
	var texts []string
	for _, pl := range plans {
		texts = append(texts, pl.Query.Name+":\n"+pl.String())
	}
	return strings.Join(texts, "\n"), nil
}
