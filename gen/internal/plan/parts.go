package plan

import "github.com/pgspecialize/specialize/gen/internal/catalog"

// Tables returns the table of each scan.
func (p *Plan) Tables() (tables []*catalog.Table) {
	walk(p.Root, func(n Node) {
		if scan, ok := n.(*Scan); ok {
			tables = append(tables, scan.Table)
		}
	})
	return tables
}

// Steps returns the names of the operators that have one.
func (p *Plan) Steps() (steps []string) {
	walk(p.Root, func(n Node) {
		if step := stepOf(n); step != "" {
			steps = append(steps, step)
		}
	})
	return steps
}
