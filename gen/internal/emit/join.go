package emit

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
)

var (
	linkField = field("link", gocode.Runtime("engine.Link"))
	matched   = gocode.Runtime("engine.Matched")
	unknown   = gocode.Runtime("engine.Unknown")
)

// hashJoin emits a join. Probing is a method of its own, so that rows that a
// spill has deferred come back through the same code.
type hashJoin struct {
	*query
	node                 *plan.Join
	buildKeys, probeKeys []*ir.Expr
	built, deferred      *record
	part, blank          gocode.Expr
	output               func(*scope)
}

func (q *query) join(b *gocode.Block, n *plan.Join, consume func(*scope)) {
	q.operators++
	j := &hashJoin{query: q, node: n, output: consume}
	for _, key := range n.Keys {
		j.buildKeys, j.probeKeys = append(j.buildKeys, key.Build), append(j.probeKeys, key.Probe)
	}
	j.built = q.declareRecord(n.Step+" built", "is a row of the build side.", q.slotsFor(n.BuildRecord), linkField)
	j.deferred = q.declareRecord(n.Step+" deferred", "is a probe row that has been set aside.", q.slotsFor(n.ProbeRecord), linkField)
	var operator gocode.Expr
	firstStart, run := len(q.starts), "Run"
	operator, j.part = q.addOperator(n.Step, gocode.Runtime("engine.Join").Index(j.built.Type, j.deferred.Type), "*engine.Joiner", func(*gocode.Block) []gocode.Expr {
		return []gocode.Expr{gocode.String(n.Step), gocode.Bool(n.Filtered)}
	})
	q.joins[n] = j.part
	if n.Lead != nil {
		q.starts = append(q.starts, func(b *gocode.Block) { b.Do(operator.Method("Lead", gocode.Bool(len(n.Keys) == 1))) })
	}
	if j.is(plan.ProbeOuter, plan.BuildOuter, plan.FullOuter, plan.Single) {
		j.output = q.outline("after", n.Step, "takes a joined row, with or without a match.", q.slotsFor(ir.Refs(n.Output)), consume)
	}

	build := b.Func(takes(), func(b *gocode.Block) {
		q.collectKeys(b, n, func(b *gocode.Block) { q.produce(b, n.Build, j.build) })
	})
	if n.KeptBy != nil {
		q.keep(n, operator, firstStart)
		run = "RunAgain"
	}
	probe := q.outline("probe", n.Step, "finds the matches of a row.", q.slotsFor(n.ProbeRecord), j.probe)
	resume := q.consumer(j.deferred, "resume "+n.Step, "probes with a row that was set aside.", probe)
	resumeType, visitType := takes(j.deferred.param("")), takes(j.built.param(""))
	visit := gocode.Nil
	if j.returnsBuildRows() {
		visit = self.Dot(q.consumer(j.built, "visit "+n.Step, "takes a build row once all probing is over.", j.visit))
	}
	if n.Batched {
		b.Do(operator.Method("Batch", forEachWorker(b, resume, resumeType)))
	}
	b.Do(operator.Method(run, running, build,
		b.Func(takes(), func(b *gocode.Block) {
			q.produce(b, n.Probe, func(s *scope) {
				if s.betsOn(n) {
					j.lookUp(s, consume)
				} else {
					probe(s)
				}
			})
		}),
		b.Func(returning(takes(workerParam), resumeType.Type(), visitType.Type()), func(b *gocode.Block) {
			b.SetNew(self, shared.Method("newWorker", worker))
			b.Return(self.Dot(resume), visit)
		})))
}

func (j *hashJoin) is(kinds ...plan.JoinKind) bool { return slices.Contains(kinds, j.node.Kind) }

func (j *hashJoin) returnsBuildRows() bool {
	return j.is(plan.BuildOuter, plan.FullOuter, plan.BuildSemi, plan.BuildAnti)
}

// unmatchable returns the condition that some key is a NULL that equals nothing.
func unmatchable(n *plan.Join, keys []value) gocode.Expr {
	condition := gocode.False
	for i, key := range keys {
		if !n.Keys[i].NullsEqual {
			condition = gocode.Or(condition, key.null)
		}
	}
	return condition
}

func (j *hashJoin) build(s *scope) {
	s.deform(exprsOf(j.built.slots)...)
	keys := s.boundValues(j.buildKeys)
	values := s.values(exprsOf(j.built.slots))
	s.noteKeys(j.node, keys)
	useless := unmatchable(j.node, keys)
	if j.is(plan.BuildOuter, plan.FullOuter, plan.BuildAnti) {
		useless = gocode.False
	}
	if j.is(plan.MarkIn) {
		s.b.If(useless, func(b *gocode.Block) { b.Set(j.part.Dot("NullKey"), gocode.True) })
	}
	s.require(gocode.Not(useless), func(s *scope) {
		link := j.add(s, j.built, values, "Add", s.b.Bind("hash", s.hash(keys)))
		if j.node.Lead != nil {
			s.b.Do(j.part.Method("Lead", link.Address(), j.lead(keys)))
		}
	})
}

// add emits a new record, and returns its link.
func (j *hashJoin) add(s *scope, r *record, values []value, allocator string, hash gocode.Expr) gocode.Expr {
	link := r.write(s, values, j.part.Dot(allocator), hash).Dot("link")
	s.b.Do(link.Method("SetHash", hash))
	return link
}

// lead picks the leading key, as an int64, from either side's keys.
func (j *hashJoin) lead(keys []value) gocode.Expr {
	return convert(keys[slices.Index(j.node.Keys, *j.node.Lead)], "int64")
}

// locator returns what a probe row's matches are found by: its hash, or in a dense join its leading key.
func (j *hashJoin) locator(s *scope, keys []value) gocode.Expr {
	if j.node.Lead == nil {
		return s.b.Bind("hash", s.hash(keys))
	}
	hash := s.b.Define("hash", call("uint64", j.lead(keys)))
	s.when(gocode.Not(j.part.Dot("Dense")), func(s *scope) { s.b.Set(hash, s.hash(keys)) })
	return hash
}

// firstCandidate returns the head of the chain that a locator leads to.
func (j *hashJoin) firstCandidate(s *scope, keys []value, hash gocode.Expr) gocode.Expr {
	asBuilt := j.built.Type.Pointer()
	hashed := asBuilt.Call(j.part.Method("First", hash))
	if j.node.Lead == nil {
		return hashed
	}
	first := s.b.Var("first", asBuilt)
	s.b.IfElse(gocode.Not(j.part.Dot("Dense")), func(b *gocode.Block) { b.Set(first, hashed) }, func(b *gocode.Block) {
		b.If(gocode.Not(j.part.Method("Lacks", j.lead(keys))), func(b *gocode.Block) { b.Set(first, asBuilt.Call(j.part.Method("At", j.lead(keys)))) })
	})
	return first
}

// filterForJoins drops the rows that joins further on cannot match.
func (s *scope) filterForJoins(filters []plan.JoinFilter) {
	for _, filter := range filters {
		part, inexact := s.joins[filter.Join], gocode.True
		s.b.Comment("Rows that " + filter.Join.Step + " cannot match.")
		if filter.Lead != nil {
			lead := s.boundValues([]*ir.Expr{filter.Lead})[0]
			s.b.If(gocode.Or(lead.null, part.Method("Lacks", convert(lead, "int64"))), s.skip)
			inexact = gocode.Not(part.Dot("Dense"))
		}
		if filter.Keys != nil {
			keys := s.boundValues(filter.Keys)
			if filter.Lead == nil || len(keys) > 1 {
				s.b.If(unmatchable(filter.Join, keys), s.skip)
			}
			s.when(inexact, func(s *scope) { s.b.If(part.Method("Excludes", s.hash(keys)), s.skip) })
		}
	}
}

func (j *hashJoin) probe(s *scope) {
	keys := s.values(j.probeKeys)
	hash := j.locator(s, keys)
	s.when(j.part.Dot("Deferring"), func(s *scope) {
		j.add(s, j.deferred, s.values(exprsOf(j.deferred.slots)), "Defer", hash)
		s.b.Return()
	})
	var outcome gocode.Expr
	if !j.is(plan.Inner, plan.BuildOuter, plan.BuildSemi, plan.BuildAnti) {
		outcome = s.b.Define("outcome", j.part.Method("Earlier"))
	}
	nullKey := unmatchable(j.node, keys)
	s.when(gocode.Not(nullKey), func(s *scope) {
		asBuilt := j.built.Type.Pointer()
		next := func(candidate gocode.Expr) gocode.Expr { return asBuilt.Call(candidate.Dot("link").Method("Next")) }
		if j.is(plan.BuildSemi, plan.BuildAnti) {
			next = func(candidate gocode.Expr) gocode.Expr {
				return call("engine.NextUnmatched", candidate, candidate.Dot("link").Address())
			}
		}
		s.b.Chain("candidate", j.firstCandidate(s, keys, hash), next, func(b *gocode.Block, candidate gocode.Expr) {
			s := s.nested(b)
			s.skip = (*gocode.Block).Continue
			j.built.provide(s, candidate)
			s.require(j.keysMatch(s, keys), func(s *scope) {
				s.filter(j.node.Conditions, func(s *scope) { j.match(s, candidate, outcome) })
			})
		})
	})
	if outcome.Exists() {
		s.require(j.part.Method("Settled", outcome), func(s *scope) { j.settle(s, outcome, nullKey) })
	}
}

func (j *hashJoin) keysMatch(s *scope, probed []value) gocode.Expr {
	condition := gocode.True
	for i, built := range s.evalAll(j.buildKeys) {
		key := probed[i]
		if !j.node.Keys[i].NullsEqual {
			key.null = gocode.False
		}
		condition = gocode.And(condition, s.sameGroup(built, key))
	}
	return condition
}

// match emits what happens when a probe row matches a build row.
func (j *hashJoin) match(s *scope, candidate, outcome gocode.Expr) {
	if j.returnsBuildRows() {
		s.b.Do(candidate.Dot("link").Method("Match"))
	}
	if j.is(plan.Single) {
		s.b.If(outcome.Op("==", matched), func(b *gocode.Block) { b.Do(call("engine.SecondRow")) })
	}
	if j.node.Test != nil {
		test := s.bind("holds", s.eval(j.node.Test))
		s.b.If(test.null, func(b *gocode.Block) { b.Set(outcome, call("max", outcome, unknown)) })
		s.b.If(gocode.Not(test.is(true)), s.skip)
	}
	if outcome.Exists() {
		s.b.Set(outcome, matched)
	}
	switch {
	case j.is(plan.ProbeSemi, plan.ProbeAnti, plan.Mark, plan.MarkIn):
		s.b.Break()
	case !j.is(plan.BuildSemi, plan.BuildAnti):
		j.output(s)
	}
}

// settle emits what happens to a probe row once all its matches are known.
func (j *hashJoin) settle(s *scope, outcome, nullKey gocode.Expr) {
	found := outcome.Op("==", matched)
	switch j.node.Kind {
	case plan.ProbeSemi:
		s.require(found, j.output)
	case plan.Mark, plan.MarkIn:
		mark := boolean(found, outcome.Op("==", unknown))
		if j.is(plan.MarkIn) {
			anyRow := j.part.Dot("Rows").Op(">", gocode.Int(0))
			mark.null = gocode.And(gocode.Not(found), gocode.Or(j.part.Dot("NullKey"), gocode.And(nullKey, anyRow)))
		}
		s.remember(ir.RefTo(j.node.Mark), mark)
		j.output(s)
	case plan.ProbeOuter, plan.FullOuter, plan.ProbeAnti, plan.Single:
		s.require(gocode.Not(found), func(s *scope) { j.outputWithNulls(s, j.node.BuildCarry) })
	case plan.Inner, plan.BuildOuter, plan.BuildSemi, plan.BuildAnti: // a probe row is nothing by itself
	}
}

func (j *hashJoin) visit(s *scope) {
	wanted := gocode.Name("rec").Dot("link").Method("Matched")
	if !j.is(plan.BuildSemi) {
		wanted = gocode.Not(wanted)
	}
	s.require(wanted, func(s *scope) { j.outputWithNulls(s, j.node.ProbeCarry) })
}

func (j *hashJoin) outputWithNulls(s *scope, absent []*ir.Column) {
	for _, c := range absent {
		s.remember(ir.RefTo(c), nullOf(c.Type))
	}
	j.output(s)
}
