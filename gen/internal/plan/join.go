package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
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
			buildsLeft = hasRounds(right.node) // no choice: only LIMIT may end the recursion on the other side
		} else {
			buildsLeft = either(j.Step, "build", left.name, right.name, buildsLeft, reason).choose(b)
		}
		if buildsLeft {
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
	if rel.joined > 0 && rel.joined < b.rows[j.Probe] && (j.Kind == Inner || j.Kind == ProbeSemi) {
		b.shares[j] = rel.joined / b.rows[j.Probe]
	}
	b.chooseLead(j)
	if b.roundOf(j) == nil && !b.Options.Watching {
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

func probeKey(k JoinKey) *ir.Expr { return k.Probe }

func buildKey(k JoinKey) *ir.Expr { return k.Build }

// chooseLead offers to index a join by its most varied integer key.
func (b *builder) chooseLead(j *Join) {
	integers := those(places(j.Keys), func(k *JoinKey) bool { return !k.NullsEqual && k.Build.Type.Class() == sqltype.IntegerClass })
	if len(integers) == 0 {
		return
	}
	if either(j.Step, "keys", "dense", "hashed", true, "integers index a bitmap if they turn out close together").choose(b) {
		j.Lead = slices.MaxFunc(integers, func(x, y *JoinKey) int { return cmp.Compare(b.distinct(x.Build), b.distinct(y.Build)) })
	}
}
