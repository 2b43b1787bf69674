package deparse

import (
	"fmt"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/syscat"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

func (d *deparser) table(class *syscat.Class) *schema.Table {
	t := &schema.Table{Name: class.Name, PrimaryKey: d.catalog.PrimaryKey(class), Rows: float64(class.Rows)}
	t.Columns = d.columns(class)
	for _, parent := range class.Parents {
		t.Parents = append(t.Parents, parent.Name)
	}
	if class.Kind == syscat.PartitionedTable {
		t.KeySQL, t.Rows = d.partitionKey(class), 0 // the estimate covers its partitions
	}
	if class.Bound != "" && len(class.Parents) > 0 {
		t.BoundSQL = d.bound(class.Bound)
	}
	return t
}

func (d *deparser) columns(class *syscat.Class) (columns []schema.Column) {
	for i := range class.Attributes {
		columns = append(columns, d.column(class, i+1))
	}
	return columns
}

func (d *deparser) column(class *syscat.Class, number int) schema.Column {
	a, id := class.Attribute(number), syscat.ColumnID{Relation: class.OID, Number: number}
	column := d.catalog.Column(a)
	if a.Dropped {
		return column
	}
	column.NotNull = a.NotNull && !d.unvalidated()[id]
	column.Collation = d.ownCollation(a.Collation)
	if a.Generated {
		// The conversion to the column's type is an assignment, which a cast would not repeat exactly.
		column.Expression, _ = d.write(d.generations()[id], func(n *node) string { return d.rowOf(class).expr(uncast(n)) })
	}
	return column
}

func isDefaultCollation(oid uint32) bool { return oid == 0 || oid == 100 }

func (d *deparser) collation(oid uint32) *schema.Collation {
	collation := d.collations()[oid]
	if collation == nil {
		panic(fault.Newf(fault.DataCorrupted, "%s: damaged catalog: pg_collation has no row for collation %d", d.catalog.Dir, oid))
	}
	return collation
}

// collate returns a COLLATE clause, and has its collation declared.
func (d *deparser) collate(oid uint32) string {
	collation := d.collation(oid)
	d.result.Collations = append(d.result.Collations, *collation)
	return " COLLATE " + collation.Name.String()
}

func (d *deparser) partitionKey(class *syscat.Class) string {
	key, expressions := d.catalog.PartitionKey(class), 0
	parts := each(key.Parts, func(part syscat.KeyPart) (sql string) {
		ownCollation := !isDefaultCollation(part.Collation)
		if part.Column != nil {
			sql, ownCollation = sqltext.Identifier(part.Column.Name), part.Collation != part.Column.Collation
		} else {
			sql, _ = d.write(key.Expressions, func(n *node) string { return d.rowOf(class).expr(at(n.Items(), expressions)) })
			sql, expressions = "("+sql+")", expressions+1
		}
		if ownCollation {
			sql += d.collate(part.Collation)
		}
		if part.Class != nil {
			sql += " " + part.Class.String()
		}
		return sql
	})
	strategy := "RANGE "
	switch table.Strategy(key.Strategy) {
	case table.ByList:
		strategy = "LIST "
	case table.ByHash:
		strategy = "HASH "
	}
	return strategy + parenthesized(parts)
}

func (d *deparser) bound(tree string) string {
	bound, err := d.constants.Bound(tree)
	switch {
	case err != nil:
		return "FOR VALUES IN (" + schema.Unsupported(err.Error()) + ")"
	case bound.Default:
		return "DEFAULT"
	case bound.In != nil:
		return "FOR VALUES IN " + boundValues(bound.In)
	case bound.From != nil:
		return "FOR VALUES FROM " + boundValues(bound.From) + " TO " + boundValues(bound.To)
	}
	return fmt.Sprintf("FOR VALUES WITH (MODULUS %d, REMAINDER %d)", bound.Modulus, bound.Remainder)
}

func boundValues(values []table.BoundValue) string {
	return parenthesized(each(values, func(value table.BoundValue) string {
		if value.Kind == table.Literal {
			return sqltext.Literal(value.Text)
		}
		return [...]string{table.Null: "NULL", table.MinValue: "MINVALUE", table.MaxValue: "MAXVALUE"}[value.Kind]
	}))
}

func commas(items []string) string        { return strings.Join(items, ", ") }
func parenthesized(items []string) string { return "(" + commas(items) + ")" }
