package ddl

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
)

// finish settles what depends on the final state of other tables.
func (b *builder) finish() {
	b.catalog.UpdateRowTypes()
	b.settleBodies()
	rebound := map[*catalog.Table]bool{}
	for _, table := range b.catalog.Tables() {
		b.rebindViews(table, rebound)
		for _, k := range b.tables[table].keys {
			if k.primary {
				table.Unique, table.HasPrimaryKey = slices.Insert(table.Unique, 0, k.columns), true
			} else {
				table.Unique = append(table.Unique, k.columns)
			}
		}
		table.Unusable = cmp.Or(table.Unusable, b.policyRefusal(table))
		table.Materialized, table.Foreign = table.View == nil && b.tables[table].view != nil, b.tables[table].foreign
		if table.Foreign {
			table.Unusable = "it is a foreign table, whose rows are kept elsewhere"
		}
		for _, descendant := range b.family(table, true)[1:] {
			table.Unusable = cmp.Or(table.Unusable, b.admit(table, descendant))
		}
	}
}

// admit weakens what table promises to what holds in a descendant too. It
// returns the reason if the two cannot be read as one.
func (b *builder) admit(table, descendant *catalog.Table) (reason string) {
	if b.tables[descendant].foreign {
		return fmt.Sprintf("some of its rows are in the foreign table %q", descendant.Name)
	}
	for _, column := range liveColumns(table) {
		other := descendant.Column(column.Name)
		b.columns[column].markedNotNull = b.columns[column].markedNotNull || column.NotNull
		column.NotNull = column.NotNull && other != nil && other.NotNull
		if other == nil || b.StoredGenerated && !column.Virtual && !other.Virtual {
			continue
		}
		if !sameGeneration(column, other) {
			return fmt.Sprintf("its column %q is generated differently in %q: query the tables one by one", column.Name, descendant.Name)
		}
	}
	return ""
}

func sameGeneration(a, b *catalog.Column) bool {
	if a.Generated == nil || b.Generated == nil {
		return a.Generated == b.Generated
	}
	return sameExpression(a.Generated.Node, b.Generated.Node)
}
