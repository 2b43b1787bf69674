package plan

import "github.com/pgspecialize/specialize/gen/internal/ir"

// Definitions returns the expression of every column that a Project adds.
func (p *Plan) Definitions() map[*ir.Column]*ir.Expr {
	definitions := map[*ir.Column]*ir.Expr{}
	walk(p.Root, func(n Node) {
		if project, ok := n.(*Project); ok {
			for _, c := range project.Columns {
				definitions[c.Column] = c.Expr
			}
		}
	})
	return definitions
}
