package prune

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/operators/search"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
)

// edge is a value, or a place beyond all values.
type edge[T any] struct {
	value  T
	beyond int // -1 for MINVALUE, 1 for MAXVALUE
}

// interval is a region in terms of one type.
type interval[T any] struct {
	from, to edge[T]
	closed   bool
}

// order compares the edges of one type.
type order[T any] struct{ typ *codec.Type[T] }

func (o order[T]) compare(a, b edge[T]) int {
	if a.beyond != 0 || b.beyond != 0 {
		return cmp.Compare(a.beyond, b.beyond)
	}
	return o.typ.Compare(a.value, b.value)
}

func (o order[T]) compareTo(e edge[T], v T) int { return o.compare(e, edge[T]{value: v}) }

// reaches reports whether v is not past the end of an interval.
func (o order[T]) reaches(in interval[T], v T) bool {
	c := o.compareTo(in.to, v)
	return c > 0 || c == 0 && in.closed
}

// known reports whether the order is the server's. That of text depends on a collation.
func (o order[T]) known() bool {
	t, _ := sqltype.Builtin(o.typ.Name)
	return !t.Collatable() && t.Kind != sqltype.JSONB && !strings.HasSuffix(o.typ.Name, "[]")
}

func (o order[T]) parse(l *level, value table.BoundValue) edge[T] {
	switch value.Kind {
	case table.MinValue:
		return edge[T]{beyond: -1}
	case table.MaxValue:
		return edge[T]{beyond: 1}
	}
	if !utf8.ValidString(value.Text) {
		panic(fault.Newf(fault.InvalidText, "a partition bound is not UTF-8"))
	}
	return edge[T]{value: o.typ.Parse(l.env, value.Text, codec.NoModifier)}
}

// intervals returns one for each region, or false if the level cannot be
// pruned by this column as this type.
func (o order[T]) intervals(l *level, column string) ([]interval[T], bool) {
	if !l.isKeyedBy(column) || !l.comparesAs(&o.typ.Info) {
		return nil, false
	}
	all := make([]interval[T], len(l.regions))
	starts := []edge[T]{{beyond: 1}}
	err := fault.Catch(func() {
		for i, r := range l.regions {
			switch r.kind {
			case point, gap:
				from := o.parse(l, r.from)
				all[i] = interval[T]{from, from, r.kind == point}
			case span:
				all[i] = interval[T]{o.parse(l, r.from), o.parse(l, r.to), r.closed}
				starts = append(starts, all[i].from)
			}
		}
	})
	slices.SortFunc(starts, o.compare)
	for i, r := range l.regions {
		if r.kind == gap && err == nil {
			next, _ := slices.BinarySearchFunc(starts, all[i].from, o.compare)
			all[i].to = starts[next]
		}
	}
	return all, err == nil
}

// Within is column IN set. The set must be sealed before the scan.
func Within[T any](column string, set *search.Set[T]) Restriction { return within[T]{column, set} }

type within[T any] struct {
	column string
	set    *search.Set[T]
}

func (w within[T]) narrow(l *level, possible []bool) {
	typ, values := search.Members(w.set)
	if len(values) == 0 {
		clear(possible)
		return
	}
	o := order[T]{typ}
	intervals, ok := o.intervals(l, w.column)
	if !ok {
		return
	}
	residues := newResidues(l, typ, values)
	var listed []T // a list may name a value twice
	for i, r := range l.regions {
		switch in := intervals[i]; r.kind {
		case null:
			possible[i] = false
		case point:
			if w.set.Contains(in.from.value) {
				listed = append(listed, in.from.value)
			} else {
				possible[i] = false
			}
		case span, gap:
			first, _ := slices.BinarySearchFunc(values, in.from, func(v T, from edge[T]) int { return -o.compareTo(from, v) })
			possible[i] = possible[i] && (!o.known() || first < len(values) && o.reaches(in, values[first]))
		case residue:
			possible[i] = possible[i] && residues.mayHave(r.partition.Bound)
		}
	}
	slices.SortFunc(listed, typ.Compare)
	listed = slices.CompactFunc(listed, func(a, b T) bool { return typ.Compare(a, b) == 0 })
	if i := slices.IndexFunc(l.regions, func(r region) bool { return r.kind == unlisted }); i >= 0 && len(listed) == len(values) {
		possible[i] = false
	}
}

// Compared is column op value, where op is <, <=, > or >=.
func Compared[T any](column, op string, typ *codec.Type[T], value T, isNull bool) Restriction {
	if isNull {
		return AnyOf()
	}
	return &compared[T]{order[T]{typ}, column, op, value}
}

type compared[T any] struct {
	order[T]
	column, op string
	value      T
}

func (c *compared[T]) narrow(l *level, possible []bool) {
	intervals, ok := c.intervals(l, c.column)
	if !ok {
		return
	}
	for i, r := range l.regions {
		switch r.kind {
		case null:
			possible[i] = false
		case point, span, gap:
			possible[i] = possible[i] && (!c.known() || c.holdsIn(intervals[i]))
		}
	}
}

func (c *compared[T]) holdsIn(in interval[T]) bool {
	if !in.closed && c.compare(in.from, in.to) >= 0 {
		return false
	}
	switch c.op {
	case "<":
		return c.compareTo(in.from, c.value) < 0
	case "<=":
		return c.compareTo(in.from, c.value) <= 0
	case ">":
		return c.compareTo(in.to, c.value) > 0
	case ">=":
		return c.reaches(in, c.value)
	}
	return true
}
