package emit

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
)

// emitBetLoop emits the page loop again, for data that is as the plan bets.
func (q *query) emitBetLoop(n *plan.Scan, usual string, consume func(*scope)) (method string) {
	method = q.member("scan " + n.Step + " bets")
	bet := q.addBet(n, "pages")
	lose := func(b *gocode.Block, rest gocode.Expr) {
		b.Do(bet.Method("Lose", gocode.Int(1)))
		b.Do(self.Method(usual, rest, cursor))
		b.Return()
	}
	q.workerMethod(method+" bets on the shape of the data. Where it loses, "+usual+" takes the rest of the page.", method, pageLoopSignature, func(s *scope) {
		holds := gocode.True
		for _, j := range n.Bets.Joins {
			property := map[bool]string{true: "Unique", false: "Dense"}[j.NeedsUnique()]
			holds = gocode.And(holds, q.joins[j].Dot(property))
		}
		s.b.If(gocode.Not(holds), func(b *gocode.Block) { lose(b, page) })
		loop := tupleLoop{scan: n, items: page.Method("Items"), exit: "lost", betting: true}
		body := func(s *scope, _ gocode.Expr) { s.filterScan(n, consume) }
		if len(n.Bets.Preloaded) > 0 {
			loop.items = s.preload(loop, func(b *gocode.Block, _, _ gocode.Expr) { lose(b, page) })
			body = func(s *scope, _ gocode.Expr) { consume(s) }
		}
		loop.emit(s, body, func(b *gocode.Block, item, _ gocode.Expr) { lose(b, page.Method("From", item)) })
	})
	return method
}

// addBet returns the counter of a scan's losses.
func (q *query) addBet(n *plan.Scan, unit string) gocode.Expr {
	name := q.addSharedField(n.Step+" bet", gocode.Runtime("*engine.Bet"), "")
	q.starts = append(q.starts, func(b *gocode.Block) {
		b.Set(shared.Dot(name), running.Method("NewBet", gocode.String(n.Step), gocode.String(unit)))
	})
	return self.Dot(name)
}

// preload emits a pass that fetches what the lookups of a page will read. It returns the tuples that pass the filters.
func (s *scope) preload(loop tupleLoop, leave func(b *gocode.Block, item, t gocode.Expr)) (wanted gocode.Expr) {
	n := loop.scan
	room := s.addWorkerField(n.Step+" wanted", gocode.Runtime("engine.Items"), gocode.Expr{})
	wanted, loop.exit = s.b.Define("wanted", room.Method("None")), "unfit"
	loop.emit(s, func(s *scope, item gocode.Expr) {
		s.filterScan(n, func(s *scope) {
			for _, j := range n.Bets.Preloaded {
				s.b.Do(s.joins[j].Method("Expect", convert(s.boundValues([]*ir.Expr{j.Lead.Probe})[0], "int64")))
			}
			s.b.Set(wanted, call("append", wanted, item))
		})
	}, leave)
	for _, j := range n.Bets.Preloaded {
		s.b.Do(s.joins[j].Method("Preload"))
	}
	return wanted
}

// betsOn reports whether the current row is in a loop that takes a join for a lookup.
func (s *scope) betsOn(j *plan.Join) bool {
	return s.tuple != nil && s.tuple.betting && slices.Contains(s.tuple.scan.Bets.Joins, j)
}

// lookUp emits a join that has at most one match for a row. It has no effect, so the row stays in its loop.
func (j *hashJoin) lookUp(s *scope, consume func(*scope)) {
	s.b.Comment(j.node.Step)
	key := s.boundValues([]*ir.Expr{j.node.Lead.Probe})[0]
	lead := convert(key, "int64")
	missing := gocode.Or(key.null, j.part.Method("Lacks", lead))
	if slices.ContainsFunc(s.tuple.scan.JoinFilters, func(f plan.JoinFilter) bool {
		return f.Join == j.node && f.Lead != nil && s.key(f.Lead) == s.key(j.node.Lead.Probe)
	}) {
		missing = gocode.False
	}
	found := j.built.Type.Pointer().Call(j.part.Method("At", lead))
	switch {
	case j.is(plan.ProbeAnti):
		s.require(missing, consume)
	case j.is(plan.ProbeOuter, plan.Single):
		missing = s.b.Define("unmatched", missing)
		match := s.b.Define("match", j.blankRecord().Address())
		s.b.If(gocode.Not(missing), func(b *gocode.Block) { b.Set(match, found) })
		j.provideMatch(s, match, missing, ir.Refs(j.node.BuildCarry))
		consume(s)
	default:
		s.require(gocode.Not(missing), func(s *scope) {
			exprs, others := ir.Refs(j.node.Fetched()), len(j.node.Keys) > 1
			s.remember(j.node.Lead.Build, notNull(j.node.Lead.Build.Type, key.code))
			if others {
				exprs = append(exprs, j.buildKeys...)
			}
			if len(exprs) > 0 {
				j.provideMatch(s, s.b.Define("match", found), gocode.False, exprs)
			}
			same := gocode.True
			if others {
				keys := s.boundValues(j.probeKeys)
				same = gocode.And(gocode.Not(unmatchable(j.node, keys)), j.keysMatch(s, keys))
			}
			s.require(same, func(s *scope) { s.filter(j.node.Conditions, consume) })
		})
	}
}

func (j *hashJoin) blankRecord() gocode.Expr {
	if !j.blank.Exists() {
		j.blank = self.Dot(j.addSharedField(j.node.Step+" blank", j.built.Type, "read in place of a missing row"))
	}
	return j.blank
}

// provideMatch makes some values of a build record the current row's, with its numerics scaled.
func (j *hashJoin) provideMatch(s *scope, match, missing gocode.Expr, exprs []*ir.Expr) {
	for _, slot := range j.built.slots {
		if !slices.ContainsFunc(exprs, func(e *ir.Expr) bool { return s.key(e) == s.key(slot.expr) }) {
			continue
		}
		v := slot.read(match)
		v.null = gocode.Or(missing, v.null)
		if scaled := s.plan.Scaling(slot.expr); scaled != nil {
			stored := match.Dot(slot.name)
			s.tuple.leaveIf(s.b, gocode.And(gocode.Not(v.null), gocode.Not(stored.Method("IsScaled", gocode.Int(scaled.Scale), gocode.Int(min(scaled.Bits, 62))))))
			v.code, v.scaled = stored.Method("Coefficient"), scaled
		}
		s.remember(slot.expr, v)
	}
}
