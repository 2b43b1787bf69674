package ddl

import (
	"cmp"
	"slices"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
)

// link makes child inherit from parent, or with a bound, a partition of it.
func (b *builder) link(parent, child *catalog.Table, bound *pgquery.PartitionBoundSpec) error {
	if slices.Contains(b.family(child, true), parent) {
		return b.errorAt(0, "circular inheritance not allowed")
	}
	if !slices.Contains(child.Parents, parent) {
		parent.Children, child.Parents = append(parent.Children, child), append(child.Parents, parent)
	}
	if bound != nil {
		child.Bound = b.syntax(&pgquery.Node{Node: &pgquery.Node_PartitionBoundSpec{PartitionBoundSpec: bound}})
		for _, column := range child.Columns {
			b.columns[column].local = false
		}
	}
	return nil
}

func (b *builder) unlink(parent, child *catalog.Table) {
	parent.Children, child.Parents = without(parent.Children, child), without(child.Parents, parent)
	child.Bound = nil
	for _, column := range child.Columns {
		b.columns[column].local = cmp.Or(b.columns[column].local, !inherits(child, column.Name))
	}
}

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(other T) bool { return other == item })
}

func inherits(table *catalog.Table, column string) bool {
	return slices.ContainsFunc(table.Parents, func(parent *catalog.Table) bool { return parent.Column(column) != nil })
}

// heirs returns the tables that take columns directly from table.
func (b *builder) heirs(table *catalog.Table) []*catalog.Table {
	return slices.Concat(table.Children, b.tables[table].typed)
}

// family returns table and, if recurse is set, each of its descendants once.
func (b *builder) family(table *catalog.Table, recurse bool) []*catalog.Table {
	family, seen := []*catalog.Table{table}, map[*catalog.Table]bool{table: true}
	for i := 0; recurse && i < len(family); i++ {
		for _, heir := range b.heirs(family[i]) {
			if !seen[heir] {
				family, seen[heir] = append(family, heir), true
			}
		}
	}
	return family
}

// eachCopy visits the column of this name in each member of the family.
func (b *builder) eachCopy(table *catalog.Table, name string, recurse bool, visit func(*catalog.Table, *catalog.Column)) {
	for _, member := range b.family(table, recurse) {
		if column := member.Column(name); column != nil {
			visit(member, column)
		}
	}
}
