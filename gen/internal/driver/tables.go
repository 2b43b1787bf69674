package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/internal/exit"
	"github.com/pgspecialize/specialize/internal/inventory"
	"github.com/pgspecialize/specialize/internal/printable"
	"github.com/pgspecialize/specialize/internal/runflags"
)

// Relation is a line of a list of tables and views.
type Relation struct {
	Source, Database string
	inventory.Table
}

// PrintTables lists the tables and views of a source and of those attached to it. It goes on past what it cannot read.
func PrintTables(ctx context.Context, source Source) error {
	var saved savedStreams
	defer saved.close()
	source, err := saved.saveAll(ctx, source)
	if err != nil {
		return err
	}
	var relations []Relation
	var failures []error
	for _, s := range append([]Source{source}, source.Attached...) {
		found, failed := s.relationsOfAllDatabases(ctx)
		relations, failures = append(relations, found...), append(failures, failed...)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	} else if relations == nil && len(failures) == 1 {
		return failures[0]
	}
	if err := source.explorer().Print(os.Stdout, ListRelations(relations)); err != nil {
		return err
	}
	failures = append(failures, Problems(relations)...)
	for _, failure := range failures {
		if _, reported := errors.AsType[exit.Status](failure); !reported {
			fmt.Fprintln(printable.Lines(os.Stderr), "specialize:", failure)
		}
	}
	if failures != nil {
		return exit.Failure
	}
	return nil
}

// relationsOfAllDatabases lists only the chosen one, if there is one.
func (s Source) relationsOfAllDatabases(ctx context.Context) (relations []Relation, failures []error) {
	first, err := s.survey(ctx, inventory.Figures)
	if err != nil {
		return nil, []error{s.blame(err)}
	}
	names := first.Databases
	if s.namesDatabase() || !first.Undecided && !slices.Contains(names, first.Database) {
		names = []string{first.Database}
	}
	for _, name := range names {
		survey, err := first, error(nil)
		if first.Undecided || name != first.Database {
			survey, err = s.surveyDatabase(ctx, name)
		}
		var found []Relation
		if err == nil {
			found, err = s.relationsOf(survey)
		}
		if relations = append(relations, found...); err != nil {
			failures = append(failures, s.blame(fmt.Errorf("database %q: %w", name, err)))
		}
	}
	return relations, failures
}

func (s Source) surveyDatabase(ctx context.Context, name string) (*runflags.Survey, error) {
	s, err := s.withDatabase(name)
	if err != nil {
		return nil, err
	}
	return s.survey(ctx, inventory.Figures)
}

func (s Source) relationsOf(survey *runflags.Survey) ([]Relation, error) {
	cat, err := catalogOf(survey.Inspection)
	if err != nil {
		return nil, err
	}
	measured := map[catalog.Name]inventory.Table{}
	for _, t := range survey.Tables {
		measured[t.Name] = t
	}
	var relations []Relation
	for _, table := range cat.Tables() {
		relations = append(relations, Relation{s.Name, survey.Database, figuresOf(table, measured)})
	}
	return relations, nil
}

// figuresOf gives a partitioned table the sums of its partitions.
func figuresOf(table *catalog.Table, measured map[catalog.Name]inventory.Table) inventory.Table {
	name := catalog.Name{Schema: table.Schema, Name: table.Name}
	t := measured[name]
	t.Name, t.Kind = name, cmp.Or(t.Kind, KindOf(table))
	if t.Kind != inventory.Partitioned {
		return t
	}
	if t.Rows.Value == 0 { // only a script puts rows into the parent
		t.Rows, t.Bytes = inventory.Exactly(0), inventory.Exactly(0)
	}
	routed := t.Rows.Value > 0
	for _, child := range table.Children {
		if part := figuresOf(child, measured); !routed || part.Rows.Certainty != inventory.Unknown {
			t.Rows, t.Bytes = t.Rows.Plus(part.Rows), t.Bytes.Plus(part.Bytes)
		}
	}
	return t
}

// KindOf returns a relation's kind, as far as the DDL tells it.
func KindOf(table *catalog.Table) inventory.Kind {
	switch {
	case table.View != nil:
		return inventory.View
	case table.Materialized:
		return inventory.Materialized
	case table.Foreign:
		return inventory.Foreign
	case table.Partitioning != nil:
		return inventory.Partitioned
	case table.Bound != nil:
		return inventory.Partition
	}
	return inventory.Ordinary
}

// Problems returns an error for each table that could not be measured.
func Problems(relations []Relation) (problems []error) {
	for _, r := range relations {
		if r.Problem != "" {
			problems = append(problems, Source{Name: r.Source}.blame(fmt.Errorf("table %s: %s", r.Name, r.Problem)))
		}
	}
	return problems
}

// ListRelations lays out relations. It has a column for their sources only if some are attached.
func ListRelations(relations []Relation) runflags.Listing {
	first := 1
	if slices.ContainsFunc(relations, func(r Relation) bool { return r.Source != "" }) {
		first = 0
	}
	listing := runflags.Listing{Headings: []runflags.Heading{
		{Name: "source"}, {Name: "database"}, {Name: "schema"}, {Name: "name"}, {Name: "kind"},
		{Name: "rows", Unit: runflags.Count}, {Name: "size", Unit: runflags.Bytes}, {Name: "estimated"},
	}[first:]}
	for _, r := range relations {
		var estimated []string
		if r.Rows.Certainty == inventory.Estimated {
			estimated = append(estimated, "rows")
		}
		if r.Bytes.Certainty == inventory.Estimated {
			estimated = append(estimated, "size")
		}
		listing.Rows = append(listing.Rows, []runflags.Cell{
			{Text: r.Source}, {Text: r.Database}, {Text: r.Name.Schema}, {Text: r.Name.Name}, {Text: string(r.Kind)},
			{Figure: r.Rows}, {Figure: r.Bytes}, {Text: strings.Join(estimated, " and ")},
		}[first:])
	}
	return listing
}
