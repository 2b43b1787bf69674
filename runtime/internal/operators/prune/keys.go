package prune

import (
	"math"
	"slices"
	"unsafe"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/operators/search"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
)

// This file says what a restriction leaves of one column, for a source to look up in an index.

// Keys returns what a restriction says of columns, or nil if it is nil.
func Keys(restriction Restriction) table.KeyFinder {
	if restriction == nil {
		return nil
	}
	return restriction.keys
}

func (parts allOf) keys(column, typeName string, most int) (ranges []table.KeyRange, bounded bool) {
	for _, part := range parts {
		if part == nil {
			continue
		}
		if own, ok := part.keys(column, typeName, most); ok && bounded {
			ranges = intersection(ranges, own)
		} else if ok {
			ranges, bounded = own, true
		}
	}
	return ranges, bounded
}

func intersection(a, b []table.KeyRange) (both []table.KeyRange) {
	for len(a) > 0 && len(b) > 0 {
		if b[0].Last.Less(a[0].Last) {
			a, b = b, a
		}
		r := a[0] // which ends first
		if r.First.Less(b[0].First) {
			r.First = b[0].First
		}
		if a = a[1:]; !r.Last.Less(r.First) {
			both = append(both, r)
		}
	}
	return both
}

func (a *anyOf) keys(column, typeName string, most int) (ranges []table.KeyRange, bounded bool) {
	var all []table.KeyRange
	for _, part := range a.parts {
		own, ok := part.keys(column, typeName, most)
		if !ok {
			return nil, false
		}
		all = append(all, own...)
	}
	slices.SortFunc(all, func(a, b table.KeyRange) int { return a.First.Compare(b.First) })
	for _, r := range all {
		if last := len(ranges) - 1; last < 0 || ranges[last].Last.Less(r.First) {
			ranges = append(ranges, r)
		} else if ranges[last].Last.Less(r.Last) {
			ranges[last].Last = r.Last
		}
	}
	return ranges, true
}

func (isNull) keys(string, string, int) ([]table.KeyRange, bool) { return nil, false }

func (w within[T]) keys(column, typeName string, _ int) (ranges []table.KeyRange, bounded bool) {
	typ, values := search.Members(w.set)
	if column != w.column || !sharesKeys(&typ.Info, typeName) {
		return nil, false
	}
	ranges = make([]table.KeyRange, len(values))
	for i, value := range values {
		ranges[i] = table.KeyRange{First: keyOf(value), Last: keyOf(value)}
	}
	return ranges, true
}

// keys includes the bound even where the comparison does not, which can only cost a little time.
func (c *compared[T]) keys(column, typeName string, _ int) ([]table.KeyRange, bool) {
	all := table.KeyRange{First: table.IntegerKey(math.MinInt64), Last: table.IntegerKey(math.MaxInt64)}
	if typeName == "uuid" {
		all = table.KeyRange{First: table.LeastKey, Last: table.GreatestKey}
	}
	switch {
	case column != c.column || !sharesKeys(&c.typ.Info, typeName):
	case c.op == "<" || c.op == "<=":
		return []table.KeyRange{{First: all.First, Last: keyOf(c.value)}}, true
	case c.op == ">" || c.op == ">=":
		return []table.KeyRange{{First: keyOf(c.value), Last: all.Last}}, true
	}
	return nil, false
}

// sharesKeys reports whether values of a type have keys that compare with those of a column's type.
func sharesKeys(typ *codec.Info, typeName string) bool {
	t, _ := sqltype.Builtin(typ.Name)
	return t.HasKeys() && (typ.Name == typeName || isInteger(typ.Name) && isInteger(typeName))
}

// keyOf is for the types that have keys, which Go holds as signed integers or as the bytes of a uuid.
func keyOf[T any](v T) table.Key {
	switch p := unsafe.Pointer(&v); unsafe.Sizeof(v) {
	case 2:
		return table.IntegerKey(int64(*(*int16)(p)))
	case 4:
		return table.IntegerKey(int64(*(*int32)(p)))
	case 8:
		return table.IntegerKey(*(*int64)(p))
	case 16:
		return table.UUIDKey(*(*[16]byte)(p))
	}
	panic("prune: the type has no keys")
}
