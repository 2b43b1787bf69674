// Package compile takes checked queries through planning to Go files.
package compile

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/pgspecialize/specialize"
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
	// Beam cuts the queries into stages, for a fleet of about as many Shards.
	// A library keeps its local functions beside them.
	Beam   bool
	Shards int // zero is DefaultShards
	// Options steer the planner, by the name of the query.
	Options map[string]plan.Options
}

// DefaultShards is how many a fleet is taken to have.
const DefaultShards = 16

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
	if input.Beam {
		p.Staged = plans
	}
	if input.Program {
		if input.Beam {
			p.RuntimeHash, err = runtimeHash()
		}
		if err != nil {
			return nil, err
		}
		return api.Program(p)
	}
	if input.Beam {
		input.Beam = false
		if p.Queries, err = Plans(input); err != nil {
			return nil, err
		}
	}
	tables, err := scannedTables(input.Catalog)
	if err != nil {
		return nil, err
	}
	return api.Library(p, tables)
}

// runtimeHash stands for the sources that programs are built from.
func runtimeHash() (string, error) {
	hash := sha256.New()
	err := fs.WalkDir(specialize.Sources, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := specialize.Sources.ReadFile(name)
		hash.Write(text)
		return err
	})
	return string(hash.Sum(nil)), err
}

// Plans plans each query.
func Plans(input Input) ([]*plan.Plan, error) {
	plans, errs := make([]*plan.Plan, len(input.Queries)), make([]error, len(input.Queries))
	for i, query := range input.Queries {
		options := input.Options[query.Name]
		options.NoHeap = input.NoHeap
		if input.Beam {
			options.Shards = cmp.Or(options.Shards, input.Shards, DefaultShards)
		}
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
