package declared

import (
	"fmt"
	"slices"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

func (r *Table) readKey(t sqltext.Cursor) *table.PartitionKey {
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

func (s *Schema) attach(parent, child *Table, t sqltext.Cursor) error {
	if parent.Key == nil || child.PartitionOf != nil || slices.Contains(child.Family(), parent) {
		return fmt.Errorf("table %s cannot be a partition of %s", child.Name, parent.Name)
	}
	child.PartitionOf = parent
	if s.dumped { // only the server's own way of printing a bound is known
		child.Bound = schema.ReadBound(t, parent.Key)
	}
	parent.adopt(child)
	return nil
}

// CheckPartitions refuses a table of which a dump shows signs of lacking partitions.
func (r *Table) CheckPartitions() error {
	const remedy = "as when pg_dump -t names a parent alone: dump with --table-and-children, or name the partitions too"
	for _, member := range r.Family() {
		switch {
		case member.Key == nil:
		case len(member.children) == 0:
			return fmt.Errorf("the dump has no partition of table %s, %s", member.Name, remedy)
		case member.Key.Strategy == table.ByHash && !member.coversEveryHash():
			return fmt.Errorf("the dump lacks some hash partitions of table %s, %s", member.Name, remedy)
		}
	}
	return nil
}

// coversEveryHash relies on each modulus dividing the next, and on partitions that do not overlap.
func (r *Table) coversEveryHash() bool {
	var largest, covered int
	for _, child := range r.children {
		if child.Bound == nil || child.Bound.Modulus == 0 {
			return true
		}
		largest = max(largest, child.Bound.Modulus)
	}
	for _, child := range r.children {
		covered += largest / child.Bound.Modulus
	}
	return covered >= largest
}
