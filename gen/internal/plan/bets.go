package plan

import (
	"math"
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/seen"
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
)

// Bets are what a scan's first loop takes for granted, besides its Layouts. At the first row for
// which one fails, and before that has had any effect, the usual loop takes over the page.
type Bets struct {
	// Joins are the first that its rows meet, in that order. Each is taken to be in memory with
	// dense keys, and to match a row at most once. It is then a lookup in the loop itself.
	Joins []*Join
	// Preloaded are those that are too large for the cache. A first pass over each page fetches their records.
	Preloaded []*Join
}

const (
	// rowsWorthBets repay compiling another loop.
	rowsWorthBets = 200000
	// cachedBytes is about how large a build side can be looked up at random without preloading.
	cachedBytes = 1 << 20
	// recordOverhead is what a build row takes besides its columns.
	recordOverhead = 32
	// longestShort is the most bytes of a value with a 1-byte header.
	longestShort = 127
)

// NeedsUnique reports whether a join needs its keys to be unique to be a lookup.
func (j *Join) NeedsUnique() bool {
	return j.Kind != ProbeSemi && j.Kind != ProbeAnti || len(j.Keys) > 1 || len(j.Conditions) > 0
}

// Fetched returns the columns that a lookup must read from the build side. Its leading key is at hand.
func (j *Join) Fetched() []*ir.Column {
	return those(j.BuildCarry, func(c *ir.Column) bool { return j.Lead.Build.Op != ir.Ref || c != j.Lead.Build.Column })
}

// Read returns the leading columns of the table, up to the last that the scan reads.
func (s *Scan) Read() []*catalog.Column {
	fields := s.Fields()
	if len(fields) == 0 {
		return nil
	}
	return s.Table.Columns[:slices.Index(s.Table.Columns, fields[len(fields)-1].Stored)+1]
}

// Fields returns the columns that a scan asks its source for: all but specialize_shard, which the worker knows.
func (s *Scan) Fields() []*ir.Column {
	return those(s.Columns, func(c *ir.Column) bool { return !c.Stored.IsShard() })
}

// findLayouts keeps what was seen of a scan's columns and is not declared. A record may have been edited.
func (b *builder) findLayouts(s *Scan) {
	s.Layouts = map[*catalog.Column]seen.Layout{}
	for _, c := range s.Read() {
		layout := b.seen.Layouts[seen.Key(s.Table.Schema+"."+s.Table.Name, c.Name)]
		layout.Filled = layout.Filled && !c.NotNull
		if c.Storage.Length != sqltype.Varlena || layout.Length < 1 || layout.Length > longestShort {
			layout.Length = 0
		}
		if c.Type != numericType || layout.Scale != nil && (*layout.Scale < 0 || *layout.Scale > numeric.MaxDecodedScale) {
			layout.Scale = nil
		}
		if b.Options.NoHeap {
			layout = seen.Layout{Scale: layout.Scale}
		}
		if layout != (seen.Layout{}) && !c.Dropped && !c.Virtual {
			s.Layouts[c] = layout
		}
	}
}

// placeBets follows each pipeline down to its scan. above is the joins that its rows meet, last first.
func (b *builder) placeBets(n Node, above []*Join) {
	switch n := n.(type) {
	case *Scan:
		b.betOnScan(n, above)
		return
	case *Join:
		b.placeBets(n.Probe, append(slices.Clip(above), n))
		b.placeBets(n.Build, nil)
		return
	case *Filter, *Project:
		if slices.ContainsFunc(expressions(n), (*ir.Expr).IsVolatile) {
			above = nil
		}
	case *Recursive:
		return
	case *OneRow, *Expand, *Union, *Aggregate, *Sort, *Limit, *Gather, *Materialize, *Rescan, *Generate, *WorkScan, *Window, *Exchange:
		above = nil
	}
	for _, input := range inputs(n) {
		b.placeBets(*input, above)
	}
}

func (b *builder) betOnScan(s *Scan, above []*Join) {
	if s.Wide || b.Options.Watching {
		return
	}
	var joins []*Join
	for _, j := range slices.Backward(above) {
		if !canLookUp(j) || b.Options.NoHeap {
			break
		}
		joins = append(joins, j)
	}
	if len(joins)+len(s.Layouts) == 0 {
		return
	}
	isOwn := func(j *Join) bool { return setOf(s.Columns).covers(j.Lead.Probe) && !failsByRow(j.Lead.Probe) }
	rows, likely := tableRows(s.Table, s.Only), slices.IndexFunc(joins, func(j *Join) bool { return !b.suitsLookup(j) || b.isFar(j) && !isOwn(j) })
	if likely < 0 {
		likely = len(joins)
	}
	worth, reason := rows >= rowsWorthBets, "the table has about "+count(rows)
	if b.seen.Hot != nil {
		worth, reason = slices.Contains(b.seen.Hot, s.Step), "by its share of the profile"
	}
	p := &point[*Bets]{step: s.Step, aspect: "bets", reason: reason}
	p.offer("none", nil)
	name := func(lookups int) string {
		if lookups == 0 {
			return "layout"
		}
		return "up to " + joins[lookups-1].Step
	}
	for _, lookups := range []int{0, likely - 1, likely, len(joins)} {
		if lookups > 0 || lookups == 0 && len(s.Layouts) > 0 {
			p.offer(name(lookups), &Bets{joins[:lookups], those(joins[:lookups], func(j *Join) bool { return b.isFar(j) && isOwn(j) })})
		}
	}
	if worth {
		p.preferred = name(likely)
	}
	s.Bets = p.choose(b)
}

func canLookUp(j *Join) bool {
	simple := len(j.Keys) == 1 && len(j.Conditions) == 0
	return j.Lead != nil && j.KeptBy == nil && !slices.ContainsFunc(expressions(j), (*ir.Expr).IsVolatile) &&
		(j.Kind == Inner || j.Kind == ProbeSemi || simple && (j.Kind == ProbeAnti || j.Kind == ProbeOuter || j.Kind == Single))
}

// suitsLookup guesses whether a join's keys are dense and unique.
func (b *builder) suitsLookup(j *Join) bool {
	const sparse = 1 << 23
	if values := b.valuesOf(j.Lead.Build); values.Span > sparse && float64(values.Span) > 128*b.rows[j.Build] {
		return false
	}
	return !j.NeedsUnique() || b.isUnique(j.Build, j.Lead.Build)
}

// isFar guesses whether looking up a join's records will miss the cache.
func (b *builder) isFar(j *Join) bool {
	return len(j.Fetched()) > 0 && b.rows[j.Build]*(recordOverhead+width(j.Fetched())) > cachedBytes && !b.comesInOrder(j.Lead.Probe, j.Probe)
}

// comesInOrder guesses whether e follows the stored order of the scan that drives n.
func (b *builder) comesInOrder(e *ir.Expr, n Node) bool {
	return slices.ContainsFunc(b.drivingEquals(e, n), func(e *ir.Expr) bool {
		d := b.distribution(e)
		return b.valuesOf(e).Run >= minRun || d != nil && math.Abs(d.Correlation) >= inOrder
	})
}

// drivingEquals returns the columns that e equals, of the scan from which n's pipeline starts.
func (b *builder) drivingEquals(e *ir.Expr, n Node) []*ir.Expr {
	conditions, restate := facts(n)
	known := findClasses(conditions)
	for {
		switch node := n.(type) {
		case *Scan:
			return those(ir.Refs(node.Columns), func(column *ir.Expr) bool { return known.equal(column, bare(restate(e))) })
		case *Filter, *Project, *Join:
			n = *inputs(n)[0]
			continue
		case *OneRow, *Expand, *Union, *Aggregate, *Sort, *Limit, *Gather, *Materialize, *Rescan, *Generate, *Recursive, *WorkScan, *Window, *Exchange:
		}
		return nil
	}
}

// isUnique guesses whether no two of a node's rows have one value of e.
func (b *builder) isUnique(n Node, e *ir.Expr) bool {
	e = bare(e)
	switch n := n.(type) {
	case *Scan:
		const sketchError = 0.85
		values, wasSeen := b.seen.Values[seen.Key(n.Step, nameOf(e))]
		return e.Op == ir.Ref && (hasKey(n.Table, e.Column) || wasSeen && values.Run == 1 && float64(values.Distinct) > sketchError*b.rows[n])
	case *Filter:
		return b.isUnique(n.Input, e)
	case *Exchange:
		return b.isUnique(n.Input, e)
	case *Project:
		return b.isUnique(n.Input, substitute(e, n.Columns))
	case *Rescan:
		return b.isUnique(n.Source.Input, substitute(e, definitions(n.Columns, ir.Refs(n.Stored))))
	case *Aggregate:
		return len(n.Keys) == 0 || len(n.Keys) == 1 && e.Column == n.Keys[0].Column
	case *Join:
		own, other, otherKey := n.Probe, n.Build, buildKey
		if !setOf(produced(own)).covers(e) {
			own, other, otherKey = other, own, probeKey
		}
		multiplies := n.Kind <= FullOuter && !slices.ContainsFunc(n.Keys, func(k JoinKey) bool { return b.isUnique(other, otherKey(k)) })
		return !multiplies && b.isUnique(own, e)
	case *OneRow, *Expand, *Union, *Sort, *Limit, *Gather, *Materialize, *Generate, *Recursive, *WorkScan, *Window:
	}
	return false
}
