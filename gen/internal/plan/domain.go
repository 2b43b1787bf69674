package plan

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// outerRows is the left side of dependent joins. It is stored once a domain needs it too.
type outerRows struct {
	place   *ir.Node
	stored  *ir.With
	columns []*ir.Column // what the query calls the stored ones
}

// read returns another reading of the rows, and restates some expressions over it.
func (o *outerRows) read(exprs []*ir.Expr) (ir.Node, []*ir.Expr) {
	if o.stored == nil || !all(exprs, setOf(o.columns).covers) {
		o.columns = visible(*o.place)
		o.stored = &ir.With{Name: "outer", Root: *o.place, Output: rename(*o.place, o.columns)}
		*o.place = &ir.WithScan{With: o.stored, Columns: slices.Clone(o.columns)}
	}
	copies := mapped(o.columns, copyOf)
	return &ir.WithScan{With: o.stored, Columns: copies}, substituteAll(exprs, definitions(o.columns, ir.Refs(copies)))
}

// number adds a column that tells the rows apart, so that no two share a value of a domain.
func (o *outerRows) number() *ir.Column {
	w, number := numberRows(*o.place, nil, nil)
	*o.place = w
	return number.Column
}

// domain is the different values of the outer columns with which a subquery is reached.
type domain struct {
	rows  *outerRows
	guard *ir.Expr // which of the rows reach it; nil is all
	outer []*ir.Column
	// keys tell the values apart, even those that are equal but print differently.
	keys  []*ir.Expr
	first []int // for each outer column, its first key
}

func newDomain(rows *outerRows, guard *ir.Expr, outer []*ir.Column) *domain {
	d := &domain{rows: rows, guard: guard, outer: outer}
	for _, column := range outer {
		e := ir.RefTo(column)
		d.first = append(d.first, len(d.keys))
		if !hasEquality(e.Type) { // all such types are held as bytes
			d.keys = append(d.keys, relabeled(e, sqltype.Of(sqltype.Bytea)))
			continue
		}
		d.keys = append(d.keys, e)
		if !printsAlike(e.Type) {
			d.keys = append(d.keys, &ir.Expr{Op: ir.ViaText, Type: sqltype.Of(sqltype.Text), Args: []*ir.Expr{e}})
		}
	}
	if outer == nil {
		d.keys = []*ir.Expr{ir.Bool(true)}
	}
	return d
}

func relabeled(e *ir.Expr, t sqltype.Type) *ir.Expr {
	return &ir.Expr{Op: ir.Call, Type: t, Func: builtin.Relabel(e.Type, t), Args: []*ir.Expr{e}}
}

func hasEquality(t sqltype.Type) bool { return !t.AnyPartHas(sqltype.NoEquality) }

// printsAlike reports whether equal values of a type cannot be told apart.
func printsAlike(t sqltype.Type) bool {
	_, _, fixedScale := t.NumericScale()
	return t.Has(sqltype.Identical) || fixedScale
}

// read returns a row for each value, and its copies of the keys.
func (d *domain) read() (ir.Node, []*ir.Expr) {
	rows, exprs := d.rows.read(append([]*ir.Expr{d.guard}, d.keys...))
	keys := mapped(exprs[1:], func(e *ir.Expr) ir.Computed { return ir.Define(nameOf(e), e) })
	return &ir.Aggregate{Input: filtered(rows, exprs[0]), Keys: keys}, ir.Refs(mapped(keys, columnOf))
}

// newCopies returns a new column for each key.
func (d *domain) newCopies() []*ir.Column {
	return mapped(d.keys, func(key *ir.Expr) *ir.Column { return ir.Define(nameOf(key), key).Column })
}

// values defines the outer columns by copies of the keys.
func (d *domain) values(copies []*ir.Expr) (values []ir.Computed) {
	for i, column := range d.outer {
		e := copies[d.first[i]]
		if !hasEquality(column.Type) {
			e = relabeled(e, column.Type)
		}
		values = append(values, ir.Computed{Column: column, Expr: e})
	}
	return values
}

// sameKeys returns the conditions that two sets of keys stand for one value. There are none if the first is nil.
func sameKeys(a, b []*ir.Expr) (conditions []*ir.Expr) {
	for i := range a {
		conditions = append(conditions, ir.Predicate(ir.NotDistinct, a[i], b[i]))
	}
	return conditions
}
