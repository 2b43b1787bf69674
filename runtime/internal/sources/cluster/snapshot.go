package cluster

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/constant"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/syscat"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

type snapshot struct {
	catalog   *syscat.Catalog
	query     *table.Query
	constants *constant.Reader
	classes   map[table.Name]*syscat.Class
	tables    map[*syscat.Class]*schema.Table
	requests  []*table.Request // of its scans so far

	unvalidated func() map[syscat.ColumnID]bool
}

func newSnapshot(catalog *syscat.Catalog, query *table.Query) *snapshot {
	s := &snapshot{
		catalog: catalog, query: query, constants: constant.NewReader(catalog, constant.Common),
		classes: make(map[table.Name]*syscat.Class, len(catalog.Relations)),
		tables:  map[*syscat.Class]*schema.Table{},

		unvalidated: sync.OnceValue(catalog.UnvalidatedNotNulls),
	}
	for _, class := range catalog.Relations {
		s.classes[schema.TableName(class.Name)] = class
	}
	return s
}

func (s *snapshot) warn(message string) {
	if s.query.Warn != nil {
		s.query.Warn(message)
	}
}

// expectTables leaves partitions until they have been pruned.
func (s *snapshot) expectTables() {
	for _, name := range s.query.Tables {
		if class := s.classes[name]; class != nil {
			s.catalog.Expect(class, slices.Contains(s.query.Toasted, name))
		}
	}
}

func (s *snapshot) Settings() eval.Settings { return s.catalog.Settings }

func (s *snapshot) Close() error { return nil }

func (s *snapshot) Lookup(_ context.Context, name table.Name) (*table.Relation, error) {
	t, err := fault.Try(func() *schema.Table { return s.describe(s.find(name)) })
	if err != nil {
		return nil, err
	}
	relation, err := t.Relation()
	if err != nil {
		return nil, fmt.Errorf("%s: damaged catalog: %w", s.catalog.Dir, err)
	}
	relation.HasSystemColumns = true
	return relation, nil
}

func (s *snapshot) find(name table.Name) *syscat.Class {
	class := s.classes[name]
	switch {
	case class == nil:
		var names []table.Name
		for _, other := range s.catalog.Relations {
			names = append(names, schema.TableName(other.Name))
		}
		fault.Check(table.MissingError(s.catalog.Name, name, names))
	case class.Kind == syscat.View:
		fault.Check(table.ViewError(s.catalog.Name, name))
	}
	return class
}

func (s *snapshot) describe(class *syscat.Class) *schema.Table {
	if t := s.tables[class]; t != nil {
		return t
	}
	t := &schema.Table{Name: class.Name}
	s.tables[class] = t
	for i := range class.Attributes {
		column := s.catalog.Column(&class.Attributes[i])
		column.NotNull = s.query.WantsNotNull && class.Attributes[i].NotNull && !s.unvalidated()[syscat.ColumnID{Relation: class.OID, Number: i + 1}]
		t.Columns = append(t.Columns, column)
	}
	if class.Kind == syscat.PartitionedTable {
		t.Key = prunableKey(s.catalog.PartitionKey(class))
	}
	if class.Bound != "" && len(class.Parents) > 0 {
		t.Bound, _ = s.constants.Bound(class.Bound) // a partition without a bound is never pruned
	}
	for _, child := range class.Children {
		t.Children = append(t.Children, s.describe(child))
	}
	return t
}

func prunableKey(stored *syscat.PartitionKey) *table.PartitionKey {
	key := &table.PartitionKey{Strategy: table.Strategy(stored.Strategy), Columns: make([]string, len(stored.Parts))}
	for i, part := range stored.Parts {
		if part.Column != nil && part.Class == nil && part.Collation == part.Column.Collation {
			key.Columns[i] = part.Column.Name
		}
	}
	return key
}
