package plan

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// This file chooses where an Aggregate keeps its groups.

// Cells is how one key of a Direct table indexes its array.
type Cells struct {
	Count int // of values, NULL aside
	Kind  CellKind
}

// CellKind is a way to number the values of a key.
type CellKind uint8

// The kinds. All but the first are bets: a value that they cannot place goes to the hash table.
const (
	ByType  CellKind = iota // see Domain
	Wrapped                 // an integer modulo Count, so that the range may lie anywhere
	Coded                   // strings, numbered as they arrive
)

const (
	maxDirectSlots = 20000
	maxDenseSlots  = 1 << 15
	directIntegers = 4096
	maxCodes       = 100
	// minRun is the shortest run of equal keys for which it pays to compare each row with the last.
	minRun = 2
	// manyGroups is too many for a table that stays in the cache.
	manyGroups = 1 << 17
)

// Domain returns how many values, NULL aside, a Direct key of a type can take,
// or zero if the type cannot be one.
func Domain(t sqltype.Type) int {
	if length, ok := t.MaxCharacters(); ok && length == 1 {
		return 128
	}
	switch {
	case t.Is(sqltype.Bool):
		return 2
	case t.Is(sqltype.Enum):
		return len(t.Def.Labels)
	case t.IsInteger():
		return directIntegers
	}
	return 0
}

func cellsByType(key ir.Computed) Cells { return Cells{Count: Domain(key.Column.Type)} }

// cellsByValues goes by what is known of a key's values, where its type says little.
func (b *builder) cellsByValues(key ir.Computed) Cells {
	t, values := key.Column.Type, b.valuesOf(key.Expr)
	switch {
	case Domain(t) > 0 && !t.IsInteger():
	case t.Class() == sqltype.IntegerClass && values.Span > 0 && values.Span <= maxDenseSlots:
		return Cells{int(values.Span), Wrapped}
	case isText(t) && values.Distinct > 0 && values.Distinct <= maxCodes:
		return Cells{int(values.Distinct*5/4 + 2), Coded}
	}
	return cellsByType(key)
}

// slots returns the size of the array that keys index, or zero if it would be larger than most.
func (b *builder) slots(keys []ir.Computed, cells []Cells, most int) int {
	slots := 1
	for i, key := range keys {
		values := cells[i].Count
		if values > 0 && b.Nullable(key.Expr) {
			values++
		}
		slots *= values
		if slots > most {
			return 0
		}
	}
	return slots
}

// comesInRuns guesses whether the rows of a group mostly follow one another.
func (b *builder) comesInRuns(a *Aggregate) bool {
	clustered := false
	for _, key := range a.Keys {
		columns := b.drivingEquals(key.Expr, a.Input)
		inRuns := slices.ContainsFunc(columns, func(e *ir.Expr) bool { return b.valuesOf(e).Run >= minRun })
		if len(columns) > 0 && !inRuns {
			return false
		}
		clustered = clustered || inRuns
	}
	return clustered && b.rows[a.Input] >= minRun*b.rows[a]
}

func (b *builder) chooseTable(a *Aggregate) {
	if len(a.Keys) == 0 || a.Grouping == Streaming {
		return
	}
	type table struct {
		grouping Grouping
		cells    []Cells
	}
	p := point[table]{step: a.Step, aspect: "table", reason: "suits any number of groups"}
	p.offer("adaptive", table{grouping: Adaptive})
	p.offer("hash", table{grouping: Hash})
	p.offer("radix", table{grouping: Radix})
	if groups := b.seen.Rows[a.Step]; groups > manyGroups {
		p.prefer("radix", "%d groups were seen", groups)
	}
	// A sum that rounds must take its rows one by one.
	if !slices.ContainsFunc(a.Calls, func(c Call) bool { return dependsOnOrder(c.AggregateCall) }) {
		p.offer("runs", table{grouping: Runs})
		if b.comesInRuns(a) {
			p.prefer("runs", "equal keys come together")
		}
	}
	byType, byValues := mapped(a.Keys, cellsByType), mapped(a.Keys, b.cellsByValues)
	if slots := b.slots(a.Keys, byType, maxDirectSlots); slots > 0 {
		p.offer("direct", table{Direct, byType})
		if b.rows[a] <= float64(slots) || p.preferred == "" {
			p.prefer("direct", "the keys index an array of %d", slots)
		}
	}
	if slots := b.slots(a.Keys, byValues, maxDenseSlots); slots > 0 && !slices.Equal(byType, byValues) {
		p.offer("dense", table{Direct, byValues})
		if b.rows[a.Input] > fewRows {
			p.prefer("dense", "the keys' values should fit an array of %d", slots)
		}
	}
	chosen := p.choose(b)
	a.Grouping, a.Cells = chosen.grouping, chosen.cells

	sizes := []alternative[int]{{"small", 0}, {"65536", 1 << 16}, {"1048576", 1 << 20}}
	size := point[int]{step: a.Step, aspect: "size", alternatives: sizes, reason: "the table grows as it must"}
	a.Groups = size.choose(b)
}
