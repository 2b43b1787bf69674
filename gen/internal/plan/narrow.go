package plan

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// This file spares a stored WITH query the rows that none of its readers wants. Readers are
// planned after it, so what they want is known only to a second planning.

// storeKey is the same for the copies of a With that two plannings make.
func storeKey(w *ir.With) *ir.Column {
	if len(w.Output) == 0 {
		return nil
	}
	return w.Output[0]
}

// noteReader keeps a reader's conditions, restated over the stored columns.
func (b *builder) noteReader(n *ir.WithScan, conditions []*ir.Expr) {
	if n.With.IsWork || storeKey(n.With) == nil {
		return
	}
	stored := definitions(n.Columns, ir.Refs(n.With.Output))
	wanted := conjunction(substituteAll(those(conditions, isHarmless), stored)...)
	b.readers[storeKey(n.With)] = append(b.readers[storeKey(n.With)], wanted)
}

// narrowings returns, for some stored queries, what all their readers require of single columns.
func (b *builder) narrowings() map[*ir.Column][]*ir.Expr {
	found := map[*ir.Column][]*ir.Expr{}
	for w, m := range b.stores {
		readers := b.readers[storeKey(w)]
		if !b.narrowable[m] || readers == nil || slices.Contains(readers, nil) {
			continue
		}
		for _, column := range w.Output {
			if implied := impliedBy(ir.Predicate(ir.Or, readers...), setOf([]*ir.Column{column})); implied != nil {
				found[storeKey(w)] = append(found[storeKey(w)], implied)
			}
		}
	}
	return found
}
