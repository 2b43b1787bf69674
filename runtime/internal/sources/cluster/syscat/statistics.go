package syscat

import (
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
)

var pgStatistic = definition{oid: 2619, toasts: true, columns: `starelid oid, staattnum int2, stainherit bool,
	stanullfrac float4, stawidth int4, stadistinct float4, stakind1 int2, stakind2 int2, stakind3 int2, _stakind4 int2, _stakind5 int2,
	_staop1 oid, _staop2 oid, _staop3 oid, _staop4 oid, _staop5 oid,
	_stacoll1 oid, _stacoll2 oid, _stacoll3 oid, _stacoll4 oid, _stacoll5 oid,
	stanumbers1 array, stanumbers2 array, stanumbers3 array, _stanumbers4 array, _stanumbers5 array,
	stavalues1 array8, stavalues2 array8, stavalues3 array8`}

// Statistic is what ANALYZE found in a column. Values are in their stored form.
type Statistic struct {
	NullShare, Distinct, Correlation float32
	Width                            int32
	Common, Bounds                   []string
	Shares                           []float32
}

// Statistics returns those of some relations' columns. They cover a relation's descendants.
func (c *Catalog) Statistics(wanted map[uint32]*Class) map[ColumnID]*Statistic {
	const commonValues, histogram, correlation = 1, 2, 3 // the kinds of slot, which ANALYZE fills first
	all := map[ColumnID]*Statistic{}
	c.each(pgStatistic, func(r *row) {
		class, number := wanted[r.oid("starelid")], int(r.int2("staattnum"))
		if class == nil || r.flag("stainherit") != (len(class.Children) > 0) {
			return
		}
		s := &Statistic{NullShare: r.float4("stanullfrac"), Distinct: r.float4("stadistinct"), Width: r.int4("stawidth")}
		for _, slot := range []string{"1", "2", "3"} {
			switch numbers := vector[float32](r, "stanumbers"+slot); r.int2("stakind" + slot) {
			case commonValues:
				s.Common, s.Shares = r.values("stavalues"+slot, class.Attribute(number)), numbers
			case histogram:
				s.Bounds = r.values("stavalues"+slot, class.Attribute(number))
			case correlation:
				if len(numbers) > 0 {
					s.Correlation = numbers[0]
				}
			}
		}
		all[ColumnID{class.OID, number}] = s
	})
	return all
}

// values returns the elements of an array whose type is that of an attribute.
func (r *row) values(column string, of *Attribute) (values []string) {
	for rest := strings.Clone(r.elements(column)); rest != ""; {
		size := int(of.Length)
		value := rest[:min(max(size, 0), len(rest))]
		if of.Length == heap.Varlena {
			value, size = stored.Varlena(rest)
		}
		if size == 0 || size > len(rest) {
			panic(corrupt("column %s has an invalid array", column))
		}
		values, rest = append(values, value), rest[min(stored.Align(size, int(of.Align)), len(rest)):]
	}
	return values
}
