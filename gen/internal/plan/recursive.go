package plan

import (
	"fmt"
	"maps"
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// unknownRounds is the guess for how many rounds a recursive query takes.
const unknownRounds = 10

// Recursive makes the rows of its first input, and then, round by round, those
// of its second, in which WorkScans read the last round's. Its rows are serial.
type Recursive struct {
	Union
	Distinct bool
}

// PassesAtOnce reports whether the rows of an input go on as they are made, and not when their round is over.
func (n *Recursive) PassesAtOnce(input int) bool { return !n.Distinct && isSerial(n.Inputs[input]) }

// WorkScan reads the rows of the last round.
type WorkScan struct {
	Step    string
	Source  *Recursive
	Columns []*ir.Column // parallel to the source's
}

func (*WorkScan) node() {}

// round is a recursive term that is being planned.
type round struct {
	work *ir.With
	node *Recursive
	// stores are filled afresh in each round.
	stores []*Materialize
}

func (b *builder) recursive(n *ir.Recursive) Node {
	r := &Recursive{Union{Step: b.step(n.Work.Name), Columns: n.Columns, Sources: n.Sources}, n.Distinct}
	r.Inputs = []Node{b.lower(n.Inputs[0], nil, true)}
	own := &round{work: n.Work, node: r}
	b.rounds = append(b.rounds, own)
	term := b.lower(n.Inputs[1], nil, true)
	b.rounds = b.rounds[:len(b.rounds)-1]
	r.Inputs = append(r.Inputs, b.beforeAll(own.stores, term))
	b.scanSteps[n] = r.Step
	return b.sized(r, b.rows[r.Inputs[0]]+unknownRounds*b.rows[term])
}

func (b *builder) workScan(n *ir.WithScan) Node {
	source := b.rounds[slices.IndexFunc(b.rounds, func(r *round) bool { return r.work == n.With })].node
	return b.sized(&WorkScan{Step: b.step(source.Step + " rows"), Source: source, Columns: n.Columns}, b.rows[source.Inputs[0]])
}

// roundOf returns the innermost of the terms being planned whose rounds change a node's rows, or nil.
func (b *builder) roundOf(n Node) *round {
	for _, r := range slices.Backward(b.rounds) {
		if readsWork(n, r.node) {
			return r
		}
	}
	return nil
}

func readsWork(root Node, source *Recursive) (found bool) {
	walk(root, func(n Node) {
		if scan, ok := n.(*WorkScan); ok {
			found = found || scan.Source == source
		} else if rescan, ok := n.(*Rescan); ok {
			found = found || readsWork(rescan.Source.Input, source)
		}
	})
	return found
}

// hasRounds reports whether a node is part of a recursion, or has one below it.
func hasRounds(root Node) (found bool) {
	walk(root, func(n Node) {
		_, recurses := n.(*Recursive)
		_, readsRound := n.(*WorkScan)
		found = found || recurses || readsRound
	})
	return found
}

// keepBuild has a join in a recursive term build once, on the side that no round changes.
func (b *builder) keepBuild(j *Join, kind ir.JoinKind) bool {
	if kind == ir.InnerJoin && b.roundOf(j.Probe) == nil && b.roundOf(j.Build) != nil {
		j.Probe, j.Build = j.Build, j.Probe
	}
	if kind == ir.FullJoin || b.roundOf(j.Probe) == nil || b.roundOf(j.Build) != nil {
		return false
	}
	j.KeptBy = b.rounds[len(b.rounds)-1].node
	return true
}

// recursiveNulls looks at the term until no more of its columns turn out to be nullable.
func (p *Plan) recursiveNulls(n *Recursive) {
	p.findNullable(n.Inputs[0])
	p.mergeNulls(n.Columns, n.Sources[:1])
	for known := (columnSet{}); ; known = maps.Clone(p.nullable) {
		p.findNullable(n.Inputs[1])
		p.mergeNulls(n.Columns, n.Sources)
		if maps.Equal(known, p.nullable) {
			return
		}
	}
}

// recursive gives each outer value a recursion of its own.
func (d decorrelator) recursive(n *ir.Recursive) pulled {
	d.recursing[n.Work] = true
	copies, _ := d.bindInputs(&n.Union)
	return pulled{node: n, copies: copies}
}

func (d decorrelator) isWorkScan(n ir.Node) bool {
	scan, ok := n.(*ir.WithScan)
	return ok && d.recursing[scan.With]
}

func (d decorrelator) workScan(n *ir.WithScan) pulled {
	copies := d.newCopies()
	n.Columns = append(n.Columns, copies...)
	return pulled{node: n, copies: ir.Refs(copies)}
}

func (x *explainer) recursive(n *Recursive) (title string, details []string) {
	title = fmt.Sprintf("Recursive %q to (%s)", n.Step, list(n.Columns, x.column))
	if n.Distinct {
		title += ", each row once"
	}
	return title, x.rowsOf(n.Sources)
}
