package cluster

import (
	"context"

	"github.com/pgspecialize/specialize/runtime/internal/cluster/constant"
	"github.com/pgspecialize/specialize/runtime/internal/cluster/syscat"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

type snapshot struct {
	catalog   *syscat.Catalog
	query     *table.Query
	constants *constant.Reader
	classes   map[table.Name]*syscat.Class
	relations map[*syscat.Class]*table.Relation // nil while its descendants are being described
	requests  []*table.Request                  // of its scans so far
}

func newSnapshot(catalog *syscat.Catalog, query *table.Query) *snapshot {
	s := &snapshot{
		catalog: catalog, query: query, constants: constant.NewReader(catalog, constant.Common),
		classes:   make(map[table.Name]*syscat.Class, len(catalog.Relations)),
		relations: map[*syscat.Class]*table.Relation{},
	}
	for _, class := range catalog.Relations {
		s.classes[nameOf(class)] = class
	}
	return s
}

func nameOf(class *syscat.Class) table.Name {
	return table.Name{Schema: class.Name.Schema, Table: class.Name.Name}
}

func (s *snapshot) warn(message string) {
	if s.query.Warn != nil {
		s.query.Warn(message)
	}
}

func (s *snapshot) Settings() eval.Settings { return s.catalog.Settings }

func (s *snapshot) Close() error { return nil }

func (s *snapshot) Lookup(_ context.Context, name table.Name) (*table.Relation, error) {
	return fault.Try(func() *table.Relation { return s.describe(s.find(name)) })
}

func (s *snapshot) find(name table.Name) *syscat.Class {
	class := s.classes[name]
	switch {
	case class == nil:
		var names []table.Name
		for _, other := range s.catalog.Relations {
			names = append(names, nameOf(other))
		}
		fault.Check(table.MissingError(s.catalog.Name, name, names))
	case class.Kind == syscat.View:
		fault.Check(table.ViewError(s.catalog.Name, name))
	}
	return class
}

func (s *snapshot) describe(class *syscat.Class) *table.Relation {
	if relation, seen := s.relations[class]; relation != nil {
		return relation
	} else if seen {
		panic(fault.Newf(fault.DataCorrupted, "%s: damaged catalog: %s inherits from itself", s.catalog.Dir, class.Name))
	}
	s.relations[class] = nil
	relation := &table.Relation{Name: nameOf(class), Columns: make([]table.Column, 0, len(class.Attributes))}
	for i := range class.Attributes {
		if a := &class.Attributes[i]; !a.Dropped {
			relation.Columns = append(relation.Columns, s.column(a))
		}
	}
	if class.Kind == syscat.PartitionedTable {
		relation.Key = prunableKey(s.catalog.PartitionKey(class))
	}
	if class.Bound != "" && len(class.Parents) > 0 {
		relation.Bound, _ = s.constants.Bound(class.Bound) // a partition without a bound is never pruned
	}
	for _, child := range class.Children {
		relation.Children = append(relation.Children, s.describe(child))
	}
	s.relations[class] = relation
	return relation
}

func (s *snapshot) column(a *syscat.Attribute) table.Column {
	t := s.catalog.Type(a.Type, a.Modifier)
	return table.Column{Name: a.Name, Type: t.CodecName(), Modifier: t.Modifier, Labels: t.Labels}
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
