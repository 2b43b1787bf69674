package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// Route says which tasks get a row that crosses an Exchange.
type Route uint8

// The routes.
const (
	ByKeys Route = iota // the one for the hash of its keys
	ToAny
	ToOne // the reading stage has a single task
	ToAll
)

// Exchange ends a stage of a plan for a fleet: tasks run its Input, and send the rows to those of later stages.
type Exchange struct {
	Step  string
	Input Node
	Route Route
	Keys  []*ir.Expr // for ByKeys, unless there are Groups
	// Groups is the Aggregate that reads it, if each task sends its own groups of the rows, and not the rows.
	Groups *Aggregate
	// Spread is set if Input runs as many tasks. Each has a piece of one of its scans, or a partition of its exchanges.
	Spread bool
	Serial bool // the rows are read on one goroutine, in the order in which each task sent them
	// Optional is set if no row may turn out to need Input. The server would not run it then, so its errors wait for a reader.
	Optional bool
	Carry    []*ir.Column
}

func (*Exchange) node() {}

// Stage is an Exchange, and what lies below it as far as the next ones.
type Stage struct {
	End   *Exchange
	Scans []*Scan
	Reads []*Exchange
}

// Shared returns the Exchange that holds a Materialize's rows for other stages, or nil if it stores them itself.
func (m *Materialize) Shared() *Exchange {
	if x, ok := m.Input.(*Exchange); ok && !m.inRound {
		return x
	}
	return nil
}

// Stages returns those of a plan for a fleet, each after those that it reads. The last is the plan's Root.
func (p *Plan) Stages() (stages []Stage) {
	var add func(*Exchange)
	add = func(x *Exchange) {
		if slices.ContainsFunc(stages, func(s Stage) bool { return s.End == x }) {
			return
		}
		stage := Stage{End: x}
		walkStage(x.Input, func(n Node) {
			if scan, ok := n.(*Scan); ok {
				stage.Scans = append(stage.Scans, scan)
			} else if read := exchangeOf(n); read != nil && !slices.Contains(stage.Reads, read) {
				add(read)
				stage.Reads = append(stage.Reads, read)
			}
		})
		stages = append(stages, stage)
	}
	if root, ok := p.Root.(*Exchange); ok {
		add(root)
	}
	return stages
}

// StageOf returns the position in Stages of the one that ends at x. The runtime knows its batches by that.
func (p *Plan) StageOf(x *Exchange) int {
	return slices.IndexFunc(p.Stages(), func(s Stage) bool { return s.End == x })
}

// exchangeOf returns the Exchange whose rows a node reads, or nil.
func exchangeOf(n Node) *Exchange {
	if rescan, ok := n.(*Rescan); ok {
		return rescan.Source.Shared()
	}
	x, _ := n.(*Exchange)
	return x
}

// walkStage is walk that does not go below an Exchange.
func walkStage(n Node, visit func(Node)) {
	if m, ok := n.(*Materialize); ok && m.Shared() != nil {
		walkStage(m.Then, visit)
		return
	}
	visit(n)
	if exchangeOf(n) == nil {
		for _, input := range inputs(n) {
			walkStage(*input, visit)
		}
	}
}

// dropDistantFilters leaves a scan only the filters of joins that its own task builds.
func (p *Plan) dropDistantFilters() {
	for _, stage := range p.Stages() {
		near := map[*Join]bool{}
		keepNear := func(filters *[]JoinFilter) {
			*filters = those(*filters, func(f JoinFilter) bool { return near[f.Join] })
			for _, f := range *filters {
				f.Join.Filtered = true
			}
		}
		walkStage(stage.End.Input, func(n Node) {
			if j, ok := n.(*Join); ok {
				near[j], j.Filtered = true, false
			} else if scan, ok := n.(*Scan); ok {
				keepNear(&scan.JoinFilters)
			} else if rescan, ok := n.(*Rescan); ok {
				keepNear(&rescan.JoinFilters)
			}
		})
	}
}

var routeNames = map[Route]string{ByKeys: "shuffled", ToAny: "to any task", ToOne: "to one task", ToAll: "as a side input"}

func (x *explainer) exchange(n *Exchange) (title string, details []string) {
	title = fmt.Sprintf("Exchange %q, %s", n.Step, routeNames[n.Route])
	if n.Groups != nil {
		return title, []string{fmt.Sprintf("sends each task's part of %q", n.Groups.Step)}
	}
	if n.Keys != nil {
		details = append(details, "by "+list(n.Keys, x.expr))
	}
	if n.Carry != nil {
		details = append(details, "sends "+list(n.Carry, x.column))
	}
	return title, details
}

func (x *explainer) stages() {
	stages := x.Stages()
	if stages != nil {
		x.line("", "Stages")
	}
	for i, stage := range stages {
		var each, given []string
		for _, scan := range stage.Scans {
			if stage.End.Spread {
				each = append(each, fmt.Sprintf("piece of %q", scan.Step))
			} else {
				given = append(given, fmt.Sprintf("%q of every shard", scan.Step))
			}
		}
		var partitioned []string
		for _, read := range stage.Reads {
			if name := fmt.Sprintf("%q", read.Step); stage.End.Spread && read.Route != ToAll {
				partitioned = append(partitioned, name)
			} else {
				given = append(given, name)
			}
		}
		if partitioned != nil {
			each = append(each, "partition of "+strings.Join(partitioned, " and "))
		}
		text := "one task"
		if stage.End.Spread {
			text = "a task for each " + strings.Join(each, ", and each ")
		}
		if given != nil {
			text += ", given " + strings.Join(given, ", ")
		}
		x.line("  ", "%d. %q: %s", i+1, stage.End.Step, text)
	}
}
