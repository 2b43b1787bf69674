package declared

import (
	"fmt"
	"slices"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

func (r *relation) readKey(t sqltext.Cursor) *table.PartitionKey {
	key := &table.PartitionKey{Strategy: table.ByRange}
	switch strategy := t.Take(); {
	case strategy.Is("list"):
		key.Strategy = table.ByList
	case strategy.Is("hash"):
		key.Strategy = table.ByHash
	}
	for _, part := range t.List() {
		name := part[0].Value()
		if len(part) > 1 || !slices.ContainsFunc(r.Columns, func(c schema.Column) bool { return c.Name == name && c.Collation == nil }) {
			name = ""
		}
		key.Columns = append(key.Columns, name)
	}
	return key
}

func (s *Schema) attach(parent *relation, t sqltext.Cursor) (keep bool, err error) {
	child := s.tables[schema.TableName(t.Name())]
	if child == nil {
		return false, nil
	}
	if parent.Key == nil || child.Parents != nil {
		return false, fmt.Errorf("table %s cannot be a partition of %s", child.Name, parent.Name)
	}
	child.Parents, child.Bound = []sqltext.Name{parent.Name}, schema.ReadBound(t, parent.Key)
	parent.Children = append(parent.Children, &child.Table)
	return true, nil
}
