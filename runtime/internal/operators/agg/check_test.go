package agg

import (
	"testing"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
)

// The tests of package engine fill tables as generated code does, and compare them with a map.
func TestSelfCheckFindsDamage(t *testing.T) {
	const groups = 100
	hash := func(entry unsafe.Pointer) uint64 { return *(*uint64)(entry) * 0x9e3779b97f4a7c15 }
	stranger := new(uint64(groups))
	for name, damage := range map[string]func(t *Table, last unsafe.Pointer){
		"changed key": func(_ *Table, last unsafe.Pointer) { *(*uint64)(last) += groups },
		"lost slot":   func(t *Table, last unsafe.Pointer) { *t.slot(t.Start(hash(last))) = 0 },
		"lost entry":  func(t *Table, _ unsafe.Pointer) { t.entries.Undo(8) },
		"stale cell":  func(t *Table, _ unsafe.Pointer) { t.SetCell(0, unsafe.Pointer(stranger)) },
		"closed":      func(t *Table, _ unsafe.Pointer) { t.closed = true },
	} {
		t.Run(name, func(t *testing.T) {
			pool := memory.NewPool(memory.NewBudget(1<<20), 4096)
			defer pool.Close()
			table := &Table{op: &Operator{Layout: record.Layout{Size: 8}, Hash: hash}, account: memory.Account{Owner: memory.NewOwner(pool)}}
			table.begin(limits{total: 1 << 20, table: 1 << 20, cells: 1})
			var last unsafe.Pointer
			for key := range uint64(groups) {
				h := hash(unsafe.Pointer(&key))
				last = table.Insert(table.freeSlot(h), h, 8)
				*(*uint64)(last) = key
			}
			if err := table.flaw(); err != nil {
				t.Fatal(err)
			}
			damage(table, last)
			if table.flaw() == nil {
				t.Error("the check passes")
			}
		})
	}
}
