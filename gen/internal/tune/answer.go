package tune

import (
	"bytes"
	"hash/maphash"
	"math"
	"slices"
	"strconv"

	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

const (
	// floatBuckets is enough for most results to have a bucket for each row.
	floatBuckets = 1 << 14
	// Sums of floats depend on the order of rows by about this much.
	float8Tolerance = 1e-9
	float4Tolerance = 1e-3
	// cancellation is how far below its column's mean size a float is measured
	// against the mean instead: a sum near zero is mostly rounding.
	cancellation = 1e-3
)

var answerSeed = maphash.MakeSeed()

// answer digests a query's rows in constant memory, ignoring only what SQL
// leaves open: the order of rows that ORDER BY does not tell apart, and rounding.
type answer struct {
	floats  []*floatColumn // nil for the other columns
	ordered []int          // the columns whose sequence is fixed

	rows, sum, sequence uint64
	partial             []byte
}

// floatColumn sums a column's values, bucketed by the rest of their rows.
type floatColumn struct {
	tolerance  float64
	sum, sizes [floatBuckets]float64
	value      float64 // of the current row
}

func newAnswer(query *ir.Query) *answer {
	a := &answer{floats: make([]*floatColumn, len(query.Output))}
	for i, output := range query.Output {
		if t := output.Column.Type; t.Is(sqltype.Float8) {
			a.floats[i] = &floatColumn{tolerance: float8Tolerance}
		} else if t.Is(sqltype.Float4) {
			a.floats[i] = &floatColumn{tolerance: float4Tolerance}
		}
	}
	for _, key := range finalOrder(query.Root) {
		i := slices.IndexFunc(query.Output, func(o ir.Output) bool { return key.Expr.Op == ir.Ref && o.Column == key.Expr.Column })
		if i < 0 || a.floats[i] != nil {
			break
		}
		a.ordered = append(a.ordered, i)
	}
	return a
}

func finalOrder(node ir.Node) []ir.SortKey {
	switch n := node.(type) {
	case *ir.Sort:
		return n.Keys
	case *ir.Limit:
		return finalOrder(n.Input)
	case *ir.Project:
		return finalOrder(n.Input)
	case *ir.WithScan:
		return finalOrder(n.Inlined)
	case *ir.Scan, *ir.OneRow, *ir.Filter, *ir.Aggregate, *ir.Join, *ir.Union, *ir.Generate, *ir.Recursive, *ir.Window:
	}
	return nil
}

// Write takes rows in COPY's text format.
func (a *answer) Write(text []byte) (int, error) {
	for piece := range bytes.Lines(text) {
		a.partial = append(a.partial, piece...)
		if row, whole := bytes.CutSuffix(a.partial, []byte("\n")); whole {
			a.add(row)
			a.partial = a.partial[:0]
		}
	}
	return len(text), nil
}

func (a *answer) add(row []byte) {
	var exact uint64
	for i, column := range a.floats {
		var field []byte
		field, row, _ = bytes.Cut(row, []byte("\t"))
		if column != nil && column.take(field) {
			continue
		}
		exact = chain(exact+uint64(i), field)
		if slices.Contains(a.ordered, i) {
			a.sequence = chain(a.sequence, field)
		}
	}
	a.rows++
	a.sum += exact
	// The weight tells apart rows that share a bucket.
	bucket, weight := exact%floatBuckets, 1+float64(exact>>32)/(1<<32)
	for _, column := range a.floats {
		if column != nil {
			column.sum[bucket] += weight * column.value
			column.sizes[bucket] += weight * math.Abs(column.value)
		}
	}
}

func chain(hash uint64, field []byte) uint64 {
	return maphash.Comparable(answerSeed, [2]uint64{hash, maphash.Bytes(answerSeed, field)})
}

// take reports whether field is a number that can be summed. NULL, NaN and
// the largest values must match exactly.
func (c *floatColumn) take(field []byte) bool {
	value, err := strconv.ParseFloat(string(field), 64)
	summable := err == nil && math.Abs(value) < 1e290
	c.value = 0
	if summable {
		c.value = value
	}
	return summable
}

func (a *answer) equal(b *answer) bool {
	return a.rows == b.rows && a.sum == b.sum && a.sequence == b.sequence &&
		slices.EqualFunc(a.floats, b.floats, func(x, y *floatColumn) bool { return x == nil || x.near(y, a.rows) })
}

func (c *floatColumn) near(other *floatColumn, rows uint64) bool {
	var mean float64
	for _, size := range c.sizes {
		mean += size / float64(max(rows, 1))
	}
	for i, sum := range c.sum {
		allowed := c.tolerance * max(c.sizes[i], cancellation*mean)
		if math.Abs(sum-other.sum[i]) > allowed || math.Abs(c.sizes[i]-other.sizes[i]) > allowed {
			return false
		}
	}
	return true
}
