package materialize

import (
	"fmt"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/operators/exec"
	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
)

const (
	tagBits    = 16
	firstSlots = 256
)

// seenRows is the rows that a recursive UNION has returned. It never spills:
// outgrowing the budget is what ends a recursion that nothing else does.
type seenRows struct {
	of      *Recursion
	grant   *exec.Grant
	account memory.Account
	records record.Arena
	slots   memory.Array[uint64] // a record's address, above some bits of its hash
	count   int
}

func newSeenRows(r *exec.Run, of *Recursion) *seenRows {
	grant := r.NewGrant()
	return &seenRows{of: of, grant: grant, account: grant.NewAccount()}
}

// add keeps a copy of a record, and reports whether it is new.
func (s *seenRows) add(rec unsafe.Pointer) bool {
	if s.count >= len(s.slots.Items)/4*3 {
		s.grow()
	}
	slot, tag := s.find(rec)
	if *slot != 0 {
		return false
	}
	bytes := s.of.Layout.Bytes(rec)
	if !s.records.Fits(len(bytes)) {
		s.require(record.BlockHeader + len(bytes))
	}
	*slot = uint64(memory.AddressOf(s.records.Append(&s.account, bytes)))<<tagBits | tag
	s.count++
	return true
}

// find returns the slot that has a record's equal, or else the empty one where it belongs.
func (s *seenRows) find(rec unsafe.Pointer) (slot *uint64, tag uint64) {
	hash, mask := s.of.Hash(rec), uint64(len(s.slots.Items)-1)
	tag = hash >> (64 - tagBits)
	for at := hash & mask; ; at = (at + 1) & mask {
		slot = &s.slots.Items[at]
		if *slot == 0 || *slot%(1<<tagBits) == tag && s.of.Same(memory.Address(*slot>>tagBits).Pointer(), rec) {
			return slot, tag
		}
	}
}

func (s *seenRows) grow() {
	size := max(2*len(s.slots.Items), firstSlots)
	s.slots.Free(&s.account)
	s.require(8 * size)
	s.slots = memory.NewArray[uint64](&s.account, size)
	s.records.Each(&s.of.Layout, func(rec unsafe.Pointer) {
		slot, tag := s.find(rec)
		*slot = uint64(memory.AddressOf(rec))<<tagBits | tag
	})
}

func (s *seenRows) require(size int) {
	if !s.grant.Extend(s.account.Held + s.account.Rounded(size)) {
		fault.Check(fmt.Errorf("recursive query %q has made %d different rows, and the next does not fit in the memory budget: "+
			"check that it ends, and then raise --memory or use UNION ALL", s.of.Step, s.count))
	}
}
