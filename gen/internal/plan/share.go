package plan

import (
	"fmt"
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// This file reads a table once for several uses of it.

// Costs are in nanoseconds, for a row or a byte.
const (
	heapScanCost, textScanCost  = 25, 150
	storeCost, storedByteCost   = 8, 0.6
	rescanCost, rescanByteCost  = 3, 0.06
	sharingMargin, mostToStore  = 0.75, 256 << 20
	indexedShare, fewestSharers = 0.001, 2
)

// use is a scan, and the place of the node that sharing would replace.
type use struct {
	place *Node
	scan  *Scan
}

// shareScans first merges totals, which need no row to be stored, and then shares what scans are left.
func (b *builder) shareScans() {
	for _, uses := range b.usesByTable(scanOfTotals) {
		b.mergeTotals(uses)
	}
	if b.Options.Shards > 0 {
		return // shuffling the rows would cost more than reading them again
	}
	for _, uses := range b.usesByTable(func(n Node) *Scan { scan, _ := n.(*Scan); return scan }) {
		b.storeRows(uses)
	}
}

// usesByTable lists the nodes for which scanOf finds a scan, if the same table has another.
func (b *builder) usesByTable(scanOf func(Node) *Scan) (tables [][]use) {
	var visit func(*Node)
	visit = func(place *Node) {
		if _, repeats := (*place).(*Recursive); repeats {
			return
		}
		if s := scanOf(*place); s != nil && !s.Serial && !b.mayUseIndex(s) && !slices.ContainsFunc(s.Columns, isSystem) {
			i := slices.IndexFunc(tables, func(uses []use) bool { return uses[0].scan.Table == s.Table && uses[0].scan.Only == s.Only })
			if i < 0 {
				i, tables = len(tables), append(tables, nil)
			}
			tables[i] = append(tables[i], use{place, s})
		}
		for _, input := range inputs(*place) {
			visit(input)
		}
	}
	visit(&b.Root)
	return those(tables, func(uses []use) bool { return len(uses) >= fewestSharers })
}

func isSystem(c *ir.Column) bool { return c.Stored.System }

// mayUseIndex reports whether a scan picks a few rows by the first column of a key.
func (b *builder) mayUseIndex(s *Scan) bool {
	tested, share := columnSet{}, b.rows[s]/tableRows(s.Table, s.Only)
	tested.addReads(expressions(s)...)
	for _, f := range s.JoinFilters {
		share *= b.matchShare(f.Join)
	}
	return share < indexedShare && slices.ContainsFunc(s.Table.Unique, func(key []*catalog.Column) bool {
		return slices.ContainsFunc(s.Columns, func(c *ir.Column) bool { return tested[c] && c.Stored == key[0] })
	})
}

// commonScan returns a scan of the rows that any use wants, and each use's columns in its terms.
func (b *builder) commonScan(uses []use) (*Scan, []ir.Computed) {
	first := uses[0].scan
	common := &ir.Scan{Table: first.Table, Alias: "shared " + first.Table.Name, Only: first.Only}
	var renamed []ir.Computed
	for _, stored := range first.Table.Columns {
		var column *ir.Column
		for _, u := range uses {
			for _, own := range those(u.scan.Columns, func(c *ir.Column) bool { return c.Stored == stored }) {
				if column == nil {
					column = copyOf(own)
					common.Columns = append(common.Columns, column)
				}
				renamed = append(renamed, ir.Computed{Column: own, Expr: ir.RefTo(column)})
			}
		}
	}
	wanted := mapped(uses, func(u use) *ir.Expr { return substitute(conjunction(those(u.scan.Filters, isHarmless)...), renamed) })
	var conditions []*ir.Expr
	if !slices.Contains(wanted, nil) {
		conditions = conjuncts(ir.Predicate(ir.Or, unique(wanted)...))
	}
	return b.scan(common, conditions), renamed
}

// isHarmless reports whether it does not show for which rows a condition is tested.
func isHarmless(e *ir.Expr) bool { return !failsByRow(e) && !e.IsVolatile() }

// scanOfTotals returns the scan that is all the input of an Aggregate without keys, if it does not show
// for which rows its expressions are evaluated.
func scanOfTotals(n Node) *Scan {
	a, ok := n.(*Aggregate)
	if !ok || len(a.Keys) > 0 || a.Grouping == Streaming {
		return nil
	}
	for ; !anySensitive(expressionSlots(n)); n = *inputs(n)[0] {
		if _, isProject := n.(*Project); !isProject && n != a {
			scan, _ := n.(*Scan)
			return scan
		}
	}
	return nil
}

func (b *builder) mergeTotals(uses []use) {
	first := uses[0].scan
	rows := tableRows(first.Table, first.Only)
	reason := fmt.Sprintf("%d sets of totals read about %s", len(uses), count(rows))
	if !either(stepOf(*uses[0].place), "scan", "shared", "separate", rows > fewRows || b.Options.NoHeap, reason).choose(b) {
		return
	}
	scan, renamed := b.commonScan(uses)
	m := b.materialize(first.Table.Name+" totals", nil)
	var calls []*ir.AggregateCall
	for _, u := range uses {
		a := (*u.place).(*Aggregate)
		result := &Rescan{Step: a.Step, Source: m}
		for _, own := range a.Calls {
			call := copyCall(own.AggregateCall)
			call.Column, call.Filter = copyOf(own.Column), conjunction(conjunction(u.scan.Filters...), call.Filter)
			for _, slot := range callSlots(call) {
				*slot = substitute(belowProjects(*slot, a.Input), renamed)
			}
			calls, result.Columns, result.Stored = append(calls, call), append(result.Columns, own.Column), append(result.Stored, call.Column)
		}
		*u.place = b.sized(result, 1)
	}
	m.Input = b.groupOnce("totals", scan, nil, calls)
	b.Root = b.before(m, b.Root)
}

// belowProjects restates e in terms of the first node, from n down, that is no Project.
func belowProjects(e *ir.Expr, n Node) *ir.Expr {
	if project, ok := n.(*Project); ok {
		return belowProjects(substitute(e, project.Columns), project.Input)
	}
	return e
}

func (b *builder) storeRows(uses []use) {
	first := uses[0].scan
	rows, kept, readers := tableRows(first.Table, first.Only), 0.0, float64(len(uses))
	var columns []*ir.Column
	for _, u := range uses {
		kept += b.rows[u.scan]
		columns = append(columns, those(u.scan.Columns, func(c *ir.Column) bool {
			return !slices.ContainsFunc(columns, func(other *ir.Column) bool { return other.Stored == c.Stored })
		})...)
	}
	kept, scanCost, bytes := min(kept, rows), float64(heapScanCost), width(columns)
	if b.Options.NoHeap {
		scanCost = textScanCost
	}
	cost := rows*scanCost + kept*(storeCost+bytes*storedByteCost+readers*(rescanCost+bytes*rescanByteCost))
	pays := rows > fewRows && kept*bytes < mostToStore && cost < sharingMargin*readers*rows*scanCost
	reason := fmt.Sprintf("%d scans would share about %s of %.0f bytes", len(uses), count(kept), bytes)
	if !either(first.Step, "scan", "shared", "separate", pays, reason).choose(b) {
		return
	}
	scan, renamed := b.commonScan(uses)
	m := b.materialize(first.Table.Name+" rows", scan)
	for _, u := range uses {
		own := u.scan
		stored := mapped(substituteAll(ir.Refs(own.Columns), renamed), func(e *ir.Expr) *ir.Column { return e.Column })
		rescan := &Rescan{Step: own.Step, Source: m, Columns: own.Columns, Stored: stored, JoinFilters: own.JoinFilters}
		*u.place = b.sized(b.filter(b.sized(rescan, b.rows[scan]), own.Filters), b.rows[own])
	}
	b.Root = b.before(m, b.Root)
}
