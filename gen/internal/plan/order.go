package plan

import (
	"cmp"
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/ir"
)

const (
	// maxExhaustive is the most relations for which every order is costed.
	maxExhaustive = 10
	// maxOrders is how many of the cheapest orders are offered.
	maxOrders = 4
	// Costs are in probes.
	buildCost  = 2
	byteCost   = 1.0 / 32
	outputCost = 0.5
	// leastJoinedShare of its largest table is the least that a join's result is trusted to be, when it may be built on.
	leastJoinedShare = 0.002
)

// order is a way to join some relations.
type order struct {
	set         relations
	left, right *order // nil for one relation
	rows        float64
	width       float64
	cost        float64
	// loops counts inner joins without a key. Estimates are too rough to risk one that can be avoided.
	loops int
}

func compareOrders(a, b *order) int {
	return cmp.Or(cmp.Compare(a.loops, b.loops), cmp.Compare(a.cost, b.cost))
}

// plan chooses an order for the region's joins, and builds them.
func (g *graph) plan() Node {
	var leaves []*order
	for i, rel := range g.relations {
		tested := columnSet{} // such a column is seldom read again
		tested.addReads(rel.filters...)
		_, carried := split(visible(rel.source), tested.has)
		leaves = append(leaves, &order{set: 1 << i, rows: g.rows[rel.node], width: width(carried)})
	}
	written := leaves[0]
	for _, leaf := range leaves[1:] {
		written = g.combine(written, leaf)
	}
	p := &point[*order]{step: g.name, aspect: "order"}
	orders := []*order{written}
	if len(leaves) <= maxExhaustive {
		orders, p.reason = append(g.exhaustive(leaves), written), "the cheapest of all orders by estimated rows"
	} else {
		orders, p.reason = append(orders, g.greedy(leaves)), "the cheaper of the written order and the smallest join first"
	}
	slices.SortStableFunc(orders, compareOrders)
	for i, o := range orders {
		if (i < maxOrders || o == written) && o.loops == orders[0].loops {
			p.offer(g.spell(o), o)
		}
	}
	made := len(g.Choices)
	node := g.build(p.choose(g.builder)).node
	if len(p.alternatives) > 1 {
		walk(node, func(n Node) {
			if choice := g.Choices[made]; choice.Step == p.step {
				choice.Step = cmp.Or(stepOf(n), p.step)
			}
		})
	}
	return node
}

// combine returns the join of two orders, or nil if they cannot be joined yet.
func (g *graph) combine(left, right *order) *order {
	if left == nil || right == nil {
		return nil
	}
	if g.special(left.set) != nil || g.special(right.set) == nil && right.set.first() < left.set.first() {
		left, right = right, left
	}
	rel := g.special(right.set)
	if g.special(left.set) != nil || rel != nil && !rel.needs.within(left.set) {
		return nil
	}
	o := &order{set: left.set | right.set, left: left, right: right, loops: left.loops + right.loops}
	o.rows, o.width = g.size(o.set), left.width+right.width
	work := right.asBuild() + left.rows
	if rel == nil || !buildsRight(rel.kind) {
		work = min(work, left.asBuild()+right.rows)
	}
	if rel == nil && !g.linked(left.set, right.set) {
		o.loops++
		work += left.rows * right.rows
	}
	o.cost = left.cost + right.cost + work + outputCost*o.rows
	return o
}

// asBuild is the cost of putting an order's rows in a hash table.
func (o *order) asBuild() float64 { return o.rows * (buildCost + byteCost*o.width) }

// exhaustive returns the cheapest order for each way to split all the relations in two.
func (g *graph) exhaustive(leaves []*order) (orders []*order) {
	best := make([]*order, g.everything()+1)
	for _, leaf := range leaves {
		best[leaf.set] = leaf
	}
	for s := relations(1); s <= g.everything(); s++ {
		orders = orders[:0]
		for part := (s - 1) & s; part > s&^part; part = (part - 1) & s {
			if o := g.combine(best[part], best[s&^part]); o != nil {
				orders = append(orders, o)
			}
		}
		if len(orders) > 0 {
			best[s] = slices.MinFunc(orders, compareOrders)
		}
	}
	return orders
}

// greedy keeps making the join that has the fewest rows.
func (g *graph) greedy(parts []*order) *order {
	added := func(o *order) int { return o.loops - o.left.loops - o.right.loops }
	for len(parts) > 1 {
		var best *order
		for i, left := range parts {
			for _, right := range parts[i+1:] {
				o := g.combine(left, right)
				if o != nil && (best == nil || cmp.Or(cmp.Compare(added(o), added(best)), cmp.Compare(o.rows, best.rows)) < 0) {
					best = o
				}
			}
		}
		parts = append(those(parts, func(o *order) bool { return !o.set.within(best.set) }), best)
	}
	return parts[0]
}

func (g *graph) largest(s relations) (rows float64) {
	for ; s != 0; s &= s - 1 {
		rows = max(rows, g.rows[g.relations[s.first()].node])
	}
	return rows
}

// spell names an order, whichever sides its joins build on.
func (g *graph) spell(o *order) string {
	if o.left == nil {
		return choicePrefix(g.relations[o.set.first()].name)
	}
	return "(" + g.spell(o.left) + " " + g.spell(o.right) + ")"
}

// build makes an order's joins. It names the result after its larger side.
func (g *graph) build(o *order) side {
	result := side{burden: o.asBuild() - o.rows}
	if o.left == nil {
		rel := g.relations[o.set.first()]
		result.node, result.name = rel.node, rel.name
		return result
	}
	if g.counts[o.set] == 0 {
		result.burden = max(result.burden, g.largest(o.set)*leastJoinedShare*(buildCost-1+byteCost*o.width))
	}
	left, right := g.build(o.left), g.build(o.right)
	written, derived := g.between(o.left.set, o.right.set)
	if rel := g.special(o.right.set); rel != nil {
		rel.joined = g.counts[o.set]
		j := g.sized(g.join(left, right, rel), o.left.rows*g.growth(rel))
		result.node, result.name = g.sized(g.filter(j, written), o.rows), left.name
		g.counted(result.node, g.label(o.set))
		return result
	}
	if left.burden < right.burden {
		left, right = right, left
	}
	result.node, result.name = g.sized(g.join(left, right, &relation{kind: ir.InnerJoin, on: append(written, derived...), joined: g.counts[o.set]}), o.rows), left.name
	g.counted(result.node, g.label(o.set))
	for _, e := range derived {
		g.note(result.node, "derived", e)
	}
	return result
}
