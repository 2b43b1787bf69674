package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// The most of its probe rows that a join may be expected to match for a JoinFilter to pay.
const (
	maxFilterShare = 0.5
	maxBitmapShare = 0.9
)

// pushFilter offers to drop the probe rows that cannot match as they are scanned.
func (b *builder) pushFilter(j *Join) {
	if !slices.Contains([]JoinKind{Inner, BuildOuter, ProbeSemi, BuildSemi, BuildAnti}, j.Kind) ||
		len(j.Keys) == 0 || slices.ContainsFunc(j.Keys, func(k JoinKey) bool { return k.NullsEqual }) {
		return
	}
	targets, most := typedTargets(j, j.Keys...), maxFilterShare
	var led []filterTarget // a lone key reaches tables that lack the others
	if j.Lead != nil {
		led, most = typedTargets(j, *j.Lead), maxBitmapShare
	}
	if len(targets)+len(led) == 0 {
		return
	}
	share := b.matchShare(j)
	reason := fmt.Sprintf("about %.2g%% of probe rows should match", 100*share)
	if share >= 0.995 {
		reason = "every probe row may match"
	}
	j.Filtered = either(j.Step, "filter", "pushed", "none", share <= most || j.Lead != nil && b.isThinned(j.Lead.Build), reason).choose(b)
	if !j.Filtered {
		return
	}
	for _, t := range targets {
		t.filterOf(j).Keys = t.keys
	}
	for _, t := range led {
		t.filterOf(j).Lead = t.keys[0]
	}
}

// isThinned reports whether a column's scan drops many rows. Whatever the estimates, a bitmap of it is then cheap insurance.
func (b *builder) isThinned(e *ir.Expr) bool {
	_, scan := b.source(e)
	return scan != nil && b.rows[scan] < maxFilterShare*tableRows(scan.Table, scan.Only)
}

func typedTargets(j *Join, keys ...JoinKey) []filterTarget {
	return those(filterTargets(j.Probe, mapped(keys, probeKey)), func(t filterTarget) bool {
		return slices.EqualFunc(t.keys, keys, func(e *ir.Expr, k JoinKey) bool { return e.Type == k.Probe.Type })
	})
}

// matchShare guesses the share of a join's probe rows that have a match.
func (b *builder) matchShare(j *Join) float64 {
	return cmp.Or(b.shares[j], min(b.rows[j.Build]/b.keyValues(j.Keys), 1))
}

func (b *builder) orderJoinFilters(filters []JoinFilter) {
	slices.SortStableFunc(filters, func(x, y JoinFilter) int { return cmp.Compare(b.matchShare(x.Join), b.matchShare(y.Join)) })
}

// chooseFirstTest offers to test the sharpest join's bitmap before a scan's own filters.
func (b *builder) chooseFirstTest(s *Scan) {
	if len(s.Filters) == 0 || len(s.JoinFilters) == 0 || s.JoinFilters[0].Lead == nil || !all(s.Filters, isHarmless) {
		return
	}
	share, own := b.matchShare(s.JoinFilters[0].Join), b.selectivity(s.Filters[0])
	reason := fmt.Sprintf("the join should pass about %.2g%% of rows, and the first condition %.2g%%", 100*share, 100*own)
	if either(s.Step, "first", "join", "conditions", share < own/2, reason).choose(b) {
		s.FirstJoins = 1
	}
}

func joinFilterSlots(filters []JoinFilter) (slots []**ir.Expr) {
	for _, filter := range places(filters) {
		slots = append(append(slots, &filter.Lead), places(filter.Keys)...)
	}
	return slots
}

type filterTarget struct {
	filters *[]JoinFilter // of a Scan or a Rescan
	keys    []*ir.Expr
}

func (t filterTarget) filterOf(j *Join) *JoinFilter {
	if last := len(*t.filters) - 1; last < 0 || (*t.filters)[last].Join != j {
		*t.filters = append(*t.filters, JoinFilter{Join: j})
	}
	return &(*t.filters)[len(*t.filters)-1]
}

// filterTargets returns the scans where dropping rows by their keys drops just
// the rows of n that have those keys.
func filterTargets(n Node, keys []*ir.Expr) (targets []filterTarget) {
	if !all(keys, setOf(produced(n)).owns) || slices.ContainsFunc(keys, failsByRow) {
		return nil
	}
	switch n := n.(type) {
	case *Scan:
		return []filterTarget{{&n.JoinFilters, keys}}
	case *Rescan:
		return []filterTarget{{&n.JoinFilters, keys}}
	case *Filter:
		return filterTargets(n.Input, keys)
	case *Sort:
		return filterTargets(n.Input, keys)
	case *Project:
		return filterTargets(n.Input, substituteAll(keys, n.Columns))
	case *Aggregate:
		if all(keys, func(e *ir.Expr) bool { return bare(e).Op == ir.Ref }) {
			return filterTargets(n.Input, substituteAll(keys, n.Keys))
		}
	case *Union:
		for i, input := range n.Inputs {
			targets = append(targets, filterTargets(input, substituteAll(keys, definitions(n.Columns, n.Sources[i])))...)
		}
	case *Join:
		return joinFilterTargets(n, keys)
	case *Materialize:
		return filterTargets(n.Then, keys)
	case *Window:
		if all(keys, func(e *ir.Expr) bool {
			return slices.ContainsFunc(n.PartitionBy, func(key *ir.Expr) bool { return bare(key).Key() == bare(e).Key() })
		}) {
			return filterTargets(n.Input, keys)
		}
	case *Generate:
		return filterTargets(n.Input, keys)
	case *OneRow, *Expand, *Limit, *Gather, *Recursive, *WorkScan, *Exchange:
	}
	return targets
}

// joinFilterTargets follows keys into the side that has them, and through the
// join's own keys into the other side.
func joinFilterTargets(j *Join, keys []*ir.Expr) []filterTarget {
	own, other, ownKey, otherKey, padded := j.Probe, j.Build, probeKey, buildKey, j.Kind.padsProbe()
	inBuild := all(keys, setOf(produced(j.Build)).owns)
	if inBuild {
		own, other, ownKey, otherKey, padded = other, own, otherKey, ownKey, j.Kind.padsBuild()
	}
	if padded {
		return nil
	}
	targets := filterTargets(own, keys)
	switch {
	case len(targets) > 0 && inBuild && j.Filtered: // its own filter passes the effect on
		return targets
	case j.Kind == MarkIn, len(targets) == 0 && j.Kind != Inner: // rows would go on with other values
		return targets
	}
	var across []*ir.Expr
	for _, key := range keys {
		i := slices.IndexFunc(j.Keys, func(k JoinKey) bool { return ownKey(k).Key() == key.Key() })
		if i < 0 {
			return targets
		}
		across = append(across, otherKey(j.Keys[i]))
	}
	return append(targets, filterTargets(other, across)...)
}
