package emit

import (
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
)

// seenKey is where a join's build side notes the values of one key, for scans to seek.
type seenKey struct{ all, part gocode.Expr }

func (q *query) declareSeenKeys(n *plan.Join) {
	seen := make([]seenKey, len(n.Keys))
	for i, key := range n.Keys {
		if q.noHeap || !q.plan.IsSought(n, i) {
			continue
		}
		typ, name := goType(key.Build.Type), n.Step+" keys"
		all := shared.Dot(q.addSharedField(name, gocode.Runtime("engine.Seen").Index(typ), ""))
		q.starts = append(q.starts, func(b *gocode.Block) { b.Do(all.Method("Start", running, q.Codec(key.Build.Type))) })
		seen[i] = seenKey{all, q.addWorkerField(name+" part", gocode.Runtime("engine.Sightings").Index(typ).Pointer(), all.Method("Part", worker))}
	}
	q.seen[n] = seen
}

// collectKeys emits build such that the join's keys are known to be complete once it has run.
func (q *query) collectKeys(b *gocode.Block, n *plan.Join, build func(*gocode.Block)) {
	q.declareSeenKeys(n)
	for _, key := range q.seen[n] {
		if inner := build; key.all.Exists() {
			build = func(b *gocode.Block) { b.Do(key.all.Method("During", b.Func(takes(), inner))) }
		}
	}
	build(b)
}

// noteKeys emits the noting of a build row's keys.
func (s *scope) noteKeys(n *plan.Join, keys []value) {
	for i, key := range s.seen[n] {
		if key.all.Exists() {
			s.when(gocode.Not(keys[i].null), func(s *scope) { s.b.Do(key.part.Method("Add", keys[i].code)) })
		}
	}
}

// restriction returns the condition by which a scan skips partitions and blocks, or nil.
func (q *query) restriction(n *plan.Scan) gocode.Expr {
	var fixed []*plan.Restriction
	if n.Restriction != nil {
		fixed = append(fixed, n.Restriction)
	}
	if !q.noHeap {
		fixed = append(fixed, q.plan.KeyRestrictions(n)...)
	}
	var parts []gocode.Expr
	if len(fixed) > 1 {
		fixed = []*plan.Restriction{{Op: ir.And, Args: fixed}}
	}
	if len(fixed) > 0 {
		parts = append(parts, q.prepareRestriction(n.Step, fixed[0]))
	}
	for _, sought := range n.SoughtKeys() {
		if seen := q.seen[sought.Join]; seen != nil && seen[sought.Key].all.Exists() {
			parts = append(parts, seen[sought.Key].all.Method("Restrict", gocode.String(sought.Column)))
		}
	}
	switch len(parts) {
	case 0:
		return gocode.Nil
	case 1:
		return parts[0]
	}
	return call("engine.AllOf", parts...)
}
