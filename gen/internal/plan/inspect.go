package plan

import (
	"regexp"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// This file answers questions about a finished plan.

// Scans returns the plan's scans.
func (p *Plan) Scans() (scans []*Scan) {
	walk(p.Root, func(n Node) {
		if scan, ok := n.(*Scan); ok {
			scans = append(scans, scan)
		}
	})
	return scans
}

// Steps returns the names of the operators that have one.
func (p *Plan) Steps() []string { return stepsFrom(p.Root) }

func stepsFrom(root Node) (steps []string) {
	walk(root, func(n Node) {
		if step := stepOf(n); step != "" {
			steps = append(steps, step)
		}
	})
	return steps
}

// Reach returns the steps whose time a choice can change. It is empty if the
// choice belongs to no step of this plan.
func (p *Plan) Reach(c *Choice) (steps []string) {
	walk(p.Root, func(n Node) {
		if c.Step == "" || stepOf(n) != c.Step {
			return
		}
		steps = []string{c.Step}
		// A join's order, sides and filter also decide what its inputs do.
		if _, isJoin := n.(*Join); isJoin && !strings.HasSuffix(c.Name, ".probe") {
			steps = stepsFrom(n)
		}
	})
	return steps
}

var estimated = regexp.MustCompile(`(?m) \(\S+ rows?\)$|^Choices\n(?s:.*)`)

// Essence is the same for plans of a query that differ only in their estimates.
func (p *Plan) Essence() string {
	essence := estimated.ReplaceAllString(p.String(), "")
	for _, c := range p.Choices {
		if c.Name != DataChoice {
			essence += c.Name + "=" + c.Value + "\n"
		}
	}
	return essence
}

// Definition returns the expression of a column that a Project adds, or nil.
func (p *Plan) Definition(c *ir.Column) *ir.Expr { return p.definitions[c] }
