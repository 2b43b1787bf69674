package plan

import (
	"cmp"
	"math"
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// maxEstimateDepth bounds the work on shared expressions, which can stand for huge ones.
const maxEstimateDepth = 6

// These guesses stand in for statistics. Like them, they affect speed alone.
const (
	unknownRows     = 10000
	maxRows         = 1e30
	unknownDistinct = 25
	keepsRange      = 0.4
	keepsBetween    = 0.08
	keepsNull       = 0.05
	keepsPattern    = 0.1
	keepsOther      = 0.5
)

func tableRows(table *catalog.Table, only bool) float64 {
	seen := map[*catalog.Table]bool{}
	var total func(*catalog.Table) float64
	total = func(t *catalog.Table) float64 {
		if seen[t] {
			return 0
		}
		seen[t] = true
		below := 0.0
		for _, child := range t.Children {
			if !only {
				below += total(child)
			}
		}
		if t.Partitioning != nil { // its own estimate, if any, counts its partitions' rows
			return max(t.Rows, below)
		}
		return max(t.Rows, 0) + below
	}
	if rows := total(table); rows > 0 {
		return rows
	}
	// A table whose key has several columns usually details the rows of another.
	if table.HasPrimaryKey {
		return unknownRows * math.Pow(4, float64(len(table.Unique[0])-1))
	}
	return unknownRows * 4
}

// source returns the stored column that e copies or converts, and its scan, or nil.
func (b *builder) source(e *ir.Expr) (*ir.Column, *Scan) {
	for {
		switch {
		case e.Op == ir.Ref && b.origins[e.Column] != nil:
			e = b.origins[e.Column]
		case e.Op == ir.Ref:
			return e.Column, b.scans[e.Column]
		case e.Op == ir.Call && e.Func.IsCast || widens(e):
			e = e.Args[0]
		default:
			return nil, nil
		}
	}
}

// hasKey reports whether stored columns include a unique key of a table.
func hasKey(table *catalog.Table, columns ...*ir.Column) bool {
	return slices.ContainsFunc(table.Unique, func(key []*catalog.Column) bool {
		return all(key, func(part *catalog.Column) bool {
			return slices.ContainsFunc(columns, func(c *ir.Column) bool { return c.Stored == part })
		})
	})
}

// distinct guesses how many values e takes before any filter.
func (b *builder) distinct(e *ir.Expr) float64 {
	if e.IsFixed() {
		return 1
	}
	column, scan := b.source(e)
	if values := b.measuredDistinct(e); values > 0 && !hasKey(scan.Table, column) {
		return values
	}
	if e.Type.Is(sqltype.Bool, sqltype.Enum) {
		return max(float64(Domain(e.Type)), 1)
	}
	if scan == nil {
		return unknownDistinct
	}
	rows := tableRows(scan.Table, scan.Only)
	if hasKey(scan.Table, column) {
		return rows
	}
	if Domain(e.Type) > 0 && e.Type.Collatable() {
		return 3 // a flag
	}
	return min(rows, unknownDistinct)
}

// groups guesses how many groups keys make of some rows. Without statistics, an
// integer is taken to refer to another table, and so to have many values.
func (b *builder) groups(keys []*ir.Expr, rows float64) float64 {
	groups, measured := 1.0, map[*Scan]float64{}
	for _, key := range keys {
		values := b.distinct(key)
		if _, scan := b.source(key); b.measuredDistinct(key) > 0 {
			// The columns of one table make no more groups than its scan makes rows.
			before, reached := max(measured[scan], 1), cmp.Or(b.reached[scan], b.rows[scan])
			if d := b.distribution(key); b.reached[scan] > 0 && math.Abs(d.Correlation) >= inOrder {
				values = math.Ceil(values * reached / d.rows) // as with the years of those days
			}
			measured[scan] = max(min(before*values, reached), 1)
			values = measured[scan] / before
		} else if scan != nil && key.Type.Is(sqltype.Int4, sqltype.Int8, sqltype.UUID) {
			values = max(values, tableRows(scan.Table, scan.Only)/10)
		}
		groups = min(groups*values, rows)
	}
	return groups
}

// selectivity guesses the share of rows that meet all the conditions.
func (b *builder) selectivity(conditions ...*ir.Expr) float64 {
	share, conditions := b.measuredRanges(conditions)
	bounded := columnSet{}
	for _, e := range conditions {
		share *= b.keeps(e, maxEstimateDepth)
		if columns := e.Columns(); len(columns) == 1 && e.Op >= ir.Less && e.Op <= ir.GreaterEqual {
			if bounded[columns[0]] {
				share *= keepsBetween / (keepsRange * keepsRange)
			}
			bounded[columns[0]] = !bounded[columns[0]]
		}
	}
	return share
}

// width guesses the bytes that a row of some columns takes in a hash table.
func width(columns []*ir.Column) (bytes float64) {
	const header, unknownLength, longest = 16, 32, 1 << 30
	for _, column := range columns {
		length := column.Type.Storage().Length
		if stored := column.Stored; length == sqltype.Varlena && stored != nil && stored.Statistics != nil && !column.Type.Is(sqltype.Numeric) {
			length = header + int(min(stored.Statistics.Width, longest))
		} else if most, ok := column.Type.MaxCharacters(); ok {
			length = header + min(most/2, 2*unknownLength)
		} else if column.Type.Is(sqltype.Numeric) {
			length = header
		} else if length == sqltype.Varlena {
			length = header + unknownLength
		}
		bytes += float64(length)
	}
	return bytes
}

func (b *builder) keeps(e *ir.Expr, depth int) float64 {
	if depth == 0 {
		return keepsOther
	}
	if share := b.measuredShare(e); !math.IsNaN(share) {
		return share
	}
	switch e.Op { //nolint:exhaustive // a guess affects speed only
	case ir.And:
		every, rest := b.measuredRanges(e.Args)
		for _, arg := range rest {
			every *= b.keeps(arg, depth-1)
		}
		return every
	case ir.Or:
		none := 1.0
		for _, arg := range e.Args {
			none *= 1 - b.keeps(arg, depth-1)
		}
		return 1 - none
	case ir.Not:
		return 1 - b.keeps(e.Args[0], depth-1)
	case ir.Equal, ir.NotDistinct:
		return 1 / max(b.distinct(e.Args[0]), b.distinct(e.Args[1]), 2)
	case ir.NotEqual:
		return 1 - 1/max(b.distinct(e.Args[0]), 2)
	case ir.In:
		return min(float64(len(e.Args)-1)/b.distinct(e.Args[0]), keepsOther)
	case ir.Less, ir.LessEqual, ir.Greater, ir.GreaterEqual:
		if share, rest := b.measuredRanges([]*ir.Expr{e}); len(rest) == 0 {
			return share
		}
		return keepsRange
	case ir.IsNull:
		return keepsNull
	case ir.Call, ir.AnyElement:
		if e.Op == ir.Call && e.Func.Name[0] == '!' {
			return 1 - keepsPattern
		}
		return keepsPattern
	default:
		return keepsOther
	}
}

// rank orders filters: the work of testing one for each row that it drops.
func (b *builder) rank(e *ir.Expr) float64 {
	work := 0.0
	e.Walk(func(part *ir.Expr) {
		switch {
		case part.IsFixed() || widens(part):
		case part.Op == ir.Call && !part.Func.IsCast:
			work += 4
		case part.Op == ir.Ref && part.Type.Storage().Length == sqltype.Varlena:
			work += 3
		default:
			work++
		}
	})
	return work / max(1-b.selectivity(b.wholeRange(e)...), 0.01)
}

// wholeRange returns e, or if it is one end of a measured range, both. They then rank alike, and stay together.
func (b *builder) wholeRange(e *ir.Expr) []*ir.Expr {
	if column := bounded(e); column != nil && b.distribution(column) != nil {
		_, scan := b.source(column)
		if slices.Contains(scan.Filters, e) {
			return those(scan.Filters, func(end *ir.Expr) bool { return bounded(end) != nil && bounded(end).Key() == column.Key() })
		}
	}
	return []*ir.Expr{e}
}

// matchable guesses how many values some expressions that are equated range
// over: the rows of the table whose key one is, or else the most that one is
// known to have, or else the rows of the smallest table.
func (b *builder) matchable(exprs ...*ir.Expr) float64 {
	keyed, smallest := 0.0, math.Inf(1)
	for _, e := range exprs {
		if column, scan := b.source(e); scan != nil {
			rows := tableRows(scan.Table, scan.Only)
			smallest = min(smallest, rows)
			if hasKey(scan.Table, column) {
				keyed = max(keyed, rows)
			}
		}
	}
	switch {
	case keyed > 0:
		return b.referredTo(exprs, keyed)
	case all(exprs, func(e *ir.Expr) bool { return b.measuredDistinct(e) > 0 }):
		return slices.Max(mapped(exprs, b.measuredDistinct))
	case math.IsInf(smallest, 1) || exprs[0].Type.Is(sqltype.Bool, sqltype.Enum):
		return b.distinct(exprs[0])
	}
	return smallest
}

// referredTo is matchable for a key of some rows. Where other tables refer to few of them, as to the
// days of a calendar, a query's conditions are taken to pick among those.
func (b *builder) referredTo(exprs []*ir.Expr, rows float64) float64 {
	const few = 0.1
	var dimension *Scan
	referred := 0.0
	for _, e := range exprs {
		column, scan := b.source(e)
		switch values := b.measuredDistinct(e); {
		case scan != nil && hasKey(scan.Table, column):
			dimension = scan
		case values == 0 || values > few*min(rows, tableRows(scan.Table, scan.Only)):
			return rows
		default:
			// Keys between those that are referred to, such as the days between weekly ones, are picked too.
			if low, high := b.distribution(e).extent(); e.Type.IsInteger() && high-low < few*rows {
				values = max(values, high-low)
			}
			referred = max(referred, values)
		}
	}
	if referred == 0 {
		return rows
	}
	b.reached[dimension] = min(referred, b.rows[dimension])
	return max(referred, b.rows[dimension])
}

// keyValues is matchable for all of a join's keys together.
func (b *builder) keyValues(keys []JoinKey) float64 {
	values, most := 1.0, 1.0
	for _, key := range keys {
		one := b.matchable(key.Probe, key.Build)
		values, most = values*one, max(most, one)
	}
	// The keys of one table are no more varied than its rows.
	for _, side := range [][]*ir.Expr{mapped(keys, probeKey), mapped(keys, buildKey)} {
		scans := slices.Compact(mapped(side, func(e *ir.Expr) *Scan { _, scan := b.source(e); return scan }))
		if len(scans) == 1 && scans[0] != nil {
			values = min(values, tableRows(scans[0].Table, scans[0].Only))
		}
	}
	return max(values, most)
}
