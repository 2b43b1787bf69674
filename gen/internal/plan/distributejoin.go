package plan

import (
	"fmt"
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// mostForSideInput is about the bytes that every task can afford to fetch and build a table of.
const mostForSideInput = 32 << 20

func (d distributor) placeJoin(j *Join) placement {
	probe, build := d.place(&j.Probe), d.place(&j.Build)
	bothOnOne := !probe.spread && !build.spread
	// Only a LIMIT in the same task can end a recursion.
	if bothOnOne || hasRounds(j.Probe) || d.inRound && probe.spread != build.spread {
		d.collect(&j.Probe, probe, j.Step)
		return d.collect(&j.Build, build, j.Step)
	}
	// A task that has all the build side cannot tell which of its rows other tasks match.
	canCopy := !probe.spread || !j.Kind.keepsBuildRows()
	if canShuffle(j) && (!canCopy || alignedKeys(j, probe, build) != nil || !d.prefersSideInput(j)) {
		return d.shuffle(j, probe, build)
	}
	if !canCopy || !probe.spread {
		d.collect(&j.Probe, probe, j.Step)
		return d.collect(&j.Build, build, j.Step)
	}
	d.exchange(&j.Build, build, j.Step+" build", ToAll)
	return probe
}

func canShuffle(j *Join) bool {
	keys := slices.Concat(mapped(j.Keys, probeKey), mapped(j.Keys, buildKey))
	if j.Kind == MarkIn { // one NULL, on either side, makes the result depend on every partition
		nullable, _ := splitNullable(j.Probe, j.Build, keys)
		return nullable == nil && !slices.ContainsFunc(keys, (*ir.Expr).IsVolatile)
	}
	return len(keys) > 0 && !slices.ContainsFunc(keys, (*ir.Expr).IsVolatile)
}

// alignedKeys returns the positions of the join's keys by which both sides are partitioned already, or nil.
func alignedKeys(j *Join, probe, build placement) []int {
	if positions := probe.among(mapped(j.Keys, probeKey)); slices.Equal(positions, build.among(mapped(j.Keys, buildKey))) {
		return positions
	}
	return nil
}

// shuffle partitions both sides alike, and leaves one where it is if it can.
func (d distributor) shuffle(j *Join, probe, build placement) placement {
	keys, positions := j.Keys, probe.among(mapped(j.Keys, probeKey))
	if positions == nil {
		positions = build.among(mapped(j.Keys, buildKey))
	}
	if positions != nil {
		keys = mapped(positions, func(i int) JoinKey { return j.Keys[i] })
	}
	partition := func(place *Node, from placement, name string, keyOf func(JoinKey) *ir.Expr) placement {
		exprs := mapped(keys, keyOf)
		if slices.EqualFunc(from.keys, exprs, isListed) {
			return from
		}
		d.exchange(place, from, j.Step+name, ByKeys).Keys = exprs
		return hashedBy(exprs)
	}
	probe, build = partition(&j.Probe, probe, " probe", probeKey), partition(&j.Build, build, " build", buildKey)
	// The NULLs that pad a side are in any partition.
	switch {
	case j.Kind == FullOuter:
		return anywhere
	case j.Kind.padsProbe():
		return build
	case j.Kind.padsBuild():
		return probe
	}
	for i := range keys {
		probe.keys[i] = slices.Concat(probe.keys[i], build.keys[i])
	}
	return probe
}

func (d distributor) prefersSideInput(j *Join) bool {
	rows, known := d.fleetRows(j.Build)
	bytes := rows * (recordOverhead + width(j.BuildCarry))
	reason := fmt.Sprintf("over %d shards the build side has about %s", d.Options.Shards, count(rows))
	if !known {
		reason = "the schema does not say how many rows the build side's tables have"
	}
	return either(j.Step, "exchange", "side input", "shuffle", known && bytes <= mostForSideInput, reason).choose(d.builder)
}

// fleetRows guesses a node's rows over all shards, each as large as the schema says. They are not known if it does not say.
func (d distributor) fleetRows(n Node) (rows float64, known bool) {
	grows, known := false, true
	var visit func(Node)
	visit = func(n Node) {
		if a, ok := n.(*Aggregate); ok && len(a.Keys) == 0 {
			return
		} else if l, ok := n.(*Limit); ok && !l.Partial && literalCount(l.Count) >= 0 {
			return
		} else if scan, ok := n.(*Scan); ok {
			grows, known = true, known && isCounted(scan.Table)
		} else if rescan, ok := n.(*Rescan); ok {
			visit(rescan.Source.Input)
		}
		for _, input := range inputs(n) {
			visit(*input)
		}
	}
	if visit(n); grows {
		return d.rows[n] * float64(d.Options.Shards), known
	}
	return d.rows[n], true
}

func isCounted(t *catalog.Table) bool {
	return t.Rows > 0 || slices.ContainsFunc(t.Children, isCounted)
}
