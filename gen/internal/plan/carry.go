package plan

import (
	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// carry fills in which columns each operator passes on, and drops those that
// nothing reads. read holds the columns that operators above the node read.
func carry(place *Node, read columnSet) {
	wanted := func(n Node) []*ir.Column { return those(produced(n), read.has) }
	switch n := (*place).(type) {
	case *Scan:
		n.Output = wanted(n)
		read.addReads(expressions(n)...)
		n.Columns = wanted(n)
	case *Project:
		n.Columns = those(n.Columns, func(c ir.Computed) bool { return read[c.Column] })
		if n.Columns == nil {
			*place = n.Input
			carry(place, read)
			return
		}
	case *Expand:
		n.Columns, n.Rows = read.keepColumns(n.Columns, n.Rows)
	case *Union:
		n.Columns, n.Sources = read.keepColumns(n.Columns, n.Sources)
	case *Aggregate:
		for _, call := range n.Calls {
			if call.Total != nil && read[call.Column] {
				read.add(call.Total.Column)
			}
			if call.GroupFraction != nil && read[call.Column] {
				read.add(call.GroupFraction.Column)
			}
		}
		n.Calls = those(n.Calls, func(call Call) bool { return read[call.Column] })
	case *Sort:
		n.Carry = wanted(n)
	case *Gather:
		n.Carry = wanted(n)
	case *Exchange:
		n.Carry = wanted(n)
	case *Join:
		n.Output = wanted(n)
		read.addReads(n.Conditions...)
		read.addReads(n.Test)
		n.ProbeCarry, n.BuildCarry = wanted(n.Probe), wanted(n.Build)
	case *Materialize:
		carry(&n.Then, read)
		n.Columns = wanted(n.Input)
		carry(&n.Input, read)
		return
	case *Rescan:
		read.addReads(expressions(n)...)
		columns, stored := read.keepColumns(n.Columns, [][]*ir.Expr{ir.Refs(n.Stored)})
		n.Columns, n.Stored = columns, mapped(stored[0], func(e *ir.Expr) *ir.Column { return e.Column })
		read.add(n.Stored...)
	case *Window:
		read.addReads(expressions(n)...)
		n.Carry = wanted(n.Input)
	case *Generate:
		n.Output = wanted(n)
		read.addReads(expressions(n)...)
		n.Carry = wanted(n.Input)
	case *OneRow, *Filter, *Limit, *Recursive, *WorkScan:
	}
	read.addReads(expressions(*place)...)
	for _, input := range inputs(*place) {
		carry(input, read)
	}
}
