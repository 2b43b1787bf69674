package plan

import (
	"math"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

// distribution answers questions about a stored column from its statistics. Every share is of all the table's rows.
type distribution struct {
	*catalog.Statistics
	column *ir.Column
	rows   float64
}

// distribution returns that of the stored column which e copies or converts, or nil.
func (b *builder) distribution(e *ir.Expr) *distribution {
	column, scan := b.source(e)
	if scan == nil || column.Stored.Statistics == nil {
		return nil
	}
	d := &distribution{column.Stored.Statistics, column, tableRows(scan.Table, scan.Only)}
	if e.Type.Collatable() != column.Type.Collatable() {
		return nil
	}
	return d
}

// uncommon is the share that the histogram describes.
func (d *distribution) uncommon() float64 {
	share := 1 - d.NullShare
	for _, common := range d.Shares {
		share -= common
	}
	return max(share, 0)
}

// atLeastOne keeps a share from being zero, since the statistics come from a sample and may be stale.
func (d *distribution) atLeastOne(share float64) float64 { return min(max(share, 1/d.rows), 1) }

// equalTo returns the share that equals a fixed value.
func (d *distribution) equalTo(value *ir.Expr) float64 {
	at, literal := position(value, maxEstimateDepth), literalIn(value)
	if math.IsNaN(at) && literal == nil {
		return d.atLeastOne((1 - d.NullShare) / max(d.Distinct, 1))
	}
	for i, common := range d.Common {
		if math.IsNaN(at) && d.sameText(common, literal.Text) || math.Abs(positionOf(d.column.Type, common)-at) <= roundingError*math.Abs(at) {
			return d.Shares[i]
		}
	}
	return d.atLeastOne(d.uncommon() / max(d.Distinct-float64(len(d.Common)), 1))
}

// roundingError is the relative error that folding arithmetic in floats may make.
const roundingError = 1e-12

func (d *distribution) sameText(a, b string) bool {
	if d.column.Type.Is(sqltype.Bool) {
		return a != "" && b != "" && a[0] == b[0]
	}
	return strings.TrimRight(a, " ") == strings.TrimRight(b, " ")
}

// literalIn returns the literal that e merely converts, or nil.
func literalIn(e *ir.Expr) *ir.Expr {
	for e.Op == ir.Fit || e.Op == ir.Call && len(e.Args) == 1 && (e.Func.IsCast || e.Type.Is(sqltype.Prepared)) {
		e = e.Args[0]
	}
	if e.Op != ir.Const {
		return nil
	}
	return e
}

// below returns the share whose position is less than one, or NaN if that is not known.
func (d *distribution) below(at float64) float64 {
	if len(d.Common)+len(d.Bounds) == 0 {
		return math.NaN()
	}
	share := 0.0
	for i, common := range d.Common {
		if positionOf(d.column.Type, common) < at {
			share += d.Shares[i]
		}
	}
	buckets := len(d.Bounds) - 1
	next, _ := slices.BinarySearchFunc(d.Bounds, at, func(bound string, at float64) int {
		if positionOf(d.column.Type, bound) < at {
			return -1
		}
		return 1
	})
	switch {
	case next > buckets && next > 0:
		share += d.uncommon()
	case next > 0:
		low, high := positionOf(d.column.Type, d.Bounds[next-1]), positionOf(d.column.Type, d.Bounds[next])
		within := (at - low) / (high - low)
		if !(within >= 0 && within <= 1) { // a bound is infinite
			within = 0.5
		}
		share += d.uncommon() * (float64(next-1) + within) / float64(buckets)
	}
	return share
}

// matching returns the share that is LIKE a pattern, with the histogram for a sample. It is NaN if that is too small.
func (d *distribution) matching(pattern string) float64 {
	const leastSample, negligible = 20, 0.01
	if len(d.Bounds) < leastSample && d.uncommon() > negligible {
		return math.NaN()
	}
	return unlessRaised(math.NaN(), func() float64 {
		env, compiled, share := new(eval.Env), text.LikeOnce(pattern), 0.0
		for i, common := range d.Common {
			if text.Like(env, common, compiled) {
				share += d.Shares[i]
			}
		}
		matches := 0.5 // so that a rare pattern is not taken to match nothing
		for _, bound := range d.Bounds {
			if text.Like(env, bound, compiled) {
				matches++
			}
		}
		return d.atLeastOne(share + d.uncommon()*matches/float64(len(d.Bounds)+1))
	})
}

// extent returns the least and greatest positions that the statistics have seen. They are NaN if there are none.
func (d *distribution) extent() (low, high float64) {
	values := slices.Concat(d.Common, d.Bounds)
	if len(values) == 0 {
		return math.NaN(), math.NaN()
	}
	positions := mapped(values, func(value string) float64 { return positionOf(d.column.Type, value) })
	return slices.Min(positions), slices.Max(positions)
}

// window is the shares that lie below the two ends of a range.
type window struct {
	*distribution
	from, to float64
}

// narrow applies e, if it bounds a measured column by a literal, to that column's window.
func (b *builder) narrow(windows *[]window, e *ir.Expr) bool {
	if e.Op < ir.Less || e.Op > ir.GreaterEqual {
		return false
	}
	op, operand, bound := e.Op, e.Args[0], e.Args[1]
	if operand.IsFixed() {
		op, operand, bound = mirrored[op], bound, operand
	}
	d, at := b.distribution(operand), position(bound, maxEstimateDepth)
	if d == nil || math.IsNaN(at) {
		return false
	}
	margin := roundingError * max(math.Abs(at), 1)
	if op == ir.Less || op == ir.GreaterEqual {
		margin = -margin
	}
	below := d.below(at + margin)
	if math.IsNaN(below) {
		return false
	}
	i := slices.IndexFunc(*windows, func(w window) bool { return w.column == d.column })
	if i < 0 {
		i, *windows = len(*windows), append(*windows, window{d, 0, 1 - d.NullShare})
	}
	if w := &(*windows)[i]; op == ir.Less || op == ir.LessEqual {
		w.to = min(w.to, below)
	} else {
		w.from = max(w.from, below)
	}
	return true
}

// measuredRanges returns the share of rows within the ranges that statistics describe, and the other conditions.
func (b *builder) measuredRanges(conditions []*ir.Expr) (share float64, rest []*ir.Expr) {
	var windows []window
	rest = those(conditions, func(e *ir.Expr) bool { return !b.narrow(&windows, e) })
	share = 1
	for _, w := range windows {
		share *= w.atLeastOne(w.to - w.from)
	}
	return share, rest
}

// measuredShare returns the share that meets a test of one column against fixed values, or NaN if statistics do not say.
func (b *builder) measuredShare(e *ir.Expr) float64 {
	operand, values := e, []*ir.Expr(nil)
	if len(e.Args) > 0 {
		operand, values = e.Args[0], e.Args[1:]
	}
	if (e.Op == ir.Equal || e.Op == ir.NotEqual) && operand.IsFixed() {
		operand, values = values[0], e.Args[:1]
	}
	d := b.distribution(operand)
	switch {
	case d == nil || !all(values, (*ir.Expr).IsFixed):
	case e.Op == ir.IsNull:
		return d.atLeastOne(d.NullShare)
	case e.Op == ir.Call && strings.TrimPrefix(e.Func.Name, "!") == "~~" && literalIn(values[0]) != nil:
		share := d.matching(literalIn(values[0]).Text)
		if e.Func.Name[0] == '!' {
			return d.atLeastOne(1 - d.NullShare - share)
		}
		return share
	case d.Distinct == 0 || operand.Type.Is(sqltype.Date) != d.column.Type.Is(sqltype.Date) && !widens(operand):
	case e.Op == ir.Ref:
		return d.equalTo(ir.Bool(true))
	case e.Op == ir.NotEqual:
		return d.atLeastOne(1 - d.NullShare - d.equalTo(values[0]))
	case e.Op == ir.Equal || e.Op == ir.In:
		share := 0.0
		for _, value := range values {
			share += d.equalTo(value)
		}
		return d.atLeastOne(min(share, 1-d.NullShare))
	}
	return math.NaN()
}

// measuredDistinct returns how many values e takes, or zero if statistics do not say.
func (b *builder) measuredDistinct(e *ir.Expr) float64 {
	d := b.distribution(e)
	if d == nil {
		return 0
	}
	if low, high := d.extent(); e.Type.Is(sqltype.Date) && high-low+1 < d.Distinct { // as for the days of timestamps
		return math.Ceil(high-low) + 1
	}
	return min(d.Distinct, d.rows)
}
