package plan

import (
	"fmt"
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// side is an input of a join.
type side struct {
	node   Node
	name   string
	burden float64 // how much more it costs to build on than to probe with
}

// joinKinds has the kinds that build on the right side and on the left.
var joinKinds = map[ir.JoinKind][]JoinKind{
	ir.InnerJoin:  {Inner, Inner},
	ir.LeftJoin:   {ProbeOuter, BuildOuter},
	ir.FullJoin:   {FullOuter, FullOuter},
	ir.SemiJoin:   {ProbeSemi, BuildSemi},
	ir.AntiJoin:   {ProbeAnti, BuildAnti},
	ir.SingleJoin: {Single},
	ir.MarkJoin:   {Mark},
}

func buildsRight(kind ir.JoinKind) bool { return len(joinKinds[kind]) == 1 }

func (b *builder) fullJoin(n *ir.Join) Node {
	left, right := b.lower(n.Left, nil, false), b.lower(n.Right, nil, false)
	j := b.hashJoin(side{left, b.nameOfRows(n.Left), b.rows[left]}, side{right, b.nameOfRows(n.Right), b.rows[right]}, &relation{kind: n.Kind, on: conjuncts(n.On)})
	return b.sized(j, max(b.rows[left], b.rows[right], b.rows[left]*b.rows[right]/b.keyValues(j.Keys)))
}

// join joins two sides as rel says. The result is named after the right one.
func (b *builder) join(left, right side, rel *relation) Node {
	if node := b.rowIn(left, right, rel); node != nil {
		return node
	}
	right, rel = b.extremesOnly(right, rel)
	return b.hashJoin(left, right, rel)
}

func (b *builder) hashJoin(left, right side, rel *relation) *Join {
	j := &Join{Step: b.step(right.name + " join"), Kind: joinKinds[rel.kind][0], Probe: left.node, Build: right.node, Mark: rel.mark}
	if !b.keepBuild(j, rel.kind) && !buildsRight(rel.kind) {
		if left.name == right.name {
			left.name += " first"
		}
		reason := fmt.Sprintf("fewer bytes; %s has about %s and %s %s", left.name, count(b.rows[left.node]), right.name, count(b.rows[right.node]))
		buildsLeft := left.burden < right.burden
		if b.limits > 0 && hasRounds(left.node) != hasRounds(right.node) {
			buildsLeft, reason = hasRounds(right.node), "only LIMIT may end the recursion on the other side"
		}
		if either(j.Step, "build", left.name, right.name, buildsLeft, reason).choose(b) {
			j.Kind, j.Probe, j.Build = joinKinds[rel.kind][1], right.node, left.node
		}
	}
	probe, build := setOf(produced(j.Probe)), setOf(produced(j.Build))
	// A part of the test that is never NULL merely says which rows match.
	tests, matches := splitNullable(j.Probe, j.Build, operands(ir.And, rel.test))
	j.Test = conjunction(tests...)
	j.Keys, j.Conditions = joinKeys(unique(append(slices.Clone(rel.on), matches...)), probe.owns, build.owns)
	if len(tests) == 1 && len(rel.on)+len(matches) == 0 && j.Test.Op == ir.Equal {
		if probeKey, buildKey, ok := sides(j.Test, probe.covers, build.covers); ok {
			j.Kind, j.Test, j.Keys = MarkIn, nil, []JoinKey{{Probe: probeKey, Build: buildKey}}
		}
	}
	if b.roundOf(j) == nil {
		b.pushFilter(j)
	}
	return j
}

func splitNullable(left, right Node, exprs []*ir.Expr) (nullable, others []*ir.Expr) {
	soFar := &Plan{nullable: columnSet{}}
	if len(exprs) > 0 {
		soFar.findNullable(left)
		soFar.findNullable(right)
	}
	return split(exprs, soFar.Nullable)
}

// joinKeys splits a join's conditions into equalities between its sides, and the rest.
func joinKeys(conditions []*ir.Expr, inProbe, inBuild func(*ir.Expr) bool) (keys []JoinKey, rest []*ir.Expr) {
	for _, e := range conditions {
		if probe, build, ok := sides(e, inProbe, inBuild); ok {
			keys = append(keys, JoinKey{probe, build, e.Op == ir.NotDistinct})
		} else {
			rest = append(rest, e)
		}
	}
	return keys, rest
}

// maxFilterShare is the most of its probe rows that a join may be expected to
// match for a JoinFilter to pay.
const maxFilterShare = 0.5

// pushFilter offers to drop the probe rows that cannot match as they are scanned.
func (b *builder) pushFilter(j *Join) {
	if !slices.Contains([]JoinKind{Inner, BuildOuter, ProbeSemi, BuildSemi, BuildAnti}, j.Kind) ||
		len(j.Keys) == 0 || slices.ContainsFunc(j.Keys, func(k JoinKey) bool { return k.NullsEqual }) {
		return
	}
	targets := filterTargets(j.Probe, mapped(j.Keys, probeKey))
	targets = those(targets, func(t filterTarget) bool {
		return slices.EqualFunc(t.keys, j.Keys, func(e *ir.Expr, k JoinKey) bool { return e.Type == k.Probe.Type })
	})
	if len(targets) == 0 {
		return
	}
	share := b.matchShare(j)
	reason := fmt.Sprintf("about %.2g%% of probe rows should match", 100*share)
	if share >= 0.995 {
		reason = "every probe row may match"
	}
	j.Filtered = either(j.Step, "filter", "pushed", "none", share <= maxFilterShare, reason).choose(b)
	if j.Filtered {
		for _, t := range targets {
			t.scan.JoinFilters = append(t.scan.JoinFilters, JoinFilter{j, t.keys})
		}
	}
}

// matchShare guesses the share of a join's probe rows that have a match.
func (b *builder) matchShare(j *Join) float64 { return min(b.rows[j.Build]/b.keyValues(j.Keys), 1) }

func probeKey(k JoinKey) *ir.Expr { return k.Probe }

func buildKey(k JoinKey) *ir.Expr { return k.Build }

type filterTarget struct {
	scan *Scan
	keys []*ir.Expr
}

// filterTargets returns the scans where dropping rows by their keys drops just
// the rows of n that have those keys.
func filterTargets(n Node, keys []*ir.Expr) (targets []filterTarget) {
	if !all(keys, setOf(produced(n)).owns) || slices.ContainsFunc(keys, failsByRow) {
		return nil
	}
	switch n := n.(type) {
	case *Scan:
		return []filterTarget{{n, keys}}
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
	case *OneRow, *Expand, *Limit, *Gather, *Rescan, *Recursive, *WorkScan:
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
