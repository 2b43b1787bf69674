package agg

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/base/invariants"
)

// check panics if the table is unsound, in builds that check invariants. It reads
// the whole table, so it is called only where that is about to happen anyway.
func (t *Table) check() {
	if invariants.Enabled {
		if err := t.flaw(); err != nil {
			panic("agg: " + err.Error())
		}
	}
}

// flaw returns the first broken invariant. Every entry must have its key by now.
func (t *Table) flaw() error {
	used := 0
	for at := range t.mask + 1 {
		if *t.slot(at) != 0 {
			used++
		}
	}
	if used != t.count || 2*used > int(t.mask+1) {
		return fmt.Errorf("%d of %d slots are used, for %d groups", used, t.mask+1, t.count)
	}
	entries, lost := 0, 0
	t.entries.Each(&t.op.Layout, func(entry unsafe.Pointer) {
		entries++
		if !t.finds(entry) {
			lost++
		}
	})
	if entries != t.count || lost > 0 {
		return fmt.Errorf("there are %d entries for %d groups, and probes miss %d", entries, t.count, lost)
	}
	for key, address := range t.cells.Items {
		if address != 0 && !t.finds(address.Pointer()) {
			return fmt.Errorf("cell %d holds no entry of the table", key)
		}
	}
	if t.parts == nil && (t.closed || t.shared || t.diverted > 0) {
		return errors.New("the table has overflowed, but has no partitions")
	}
	return nil
}

// finds reports whether a probe for an entry's hash reaches it.
func (t *Table) finds(entry unsafe.Pointer) bool {
	hash := t.op.Hash(entry)
	found, at := t.Next(hash>>(t.shift&63), hash)
	for found != nil && found != entry {
		found, at = t.Next(at, hash)
	}
	return found != nil
}
