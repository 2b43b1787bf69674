package window

import (
	"slices"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
	"github.com/pgspecialize/specialize/runtime/internal/operators/spill"
)

// A page has records from its front, and a slot for each from its back. A slot is
// the record's offset, plus firstPeer if the record before it is no peer of it.
const (
	slotSize  = 4
	firstPeer = 1
)

func slotAt(page []byte, i int64) *uint32 {
	return (*uint32)(unsafe.Pointer(&page[int64(len(page))-slotSize*(i+1)]))
}

// store is a list of records that can be read by position. Its first pages stay
// in memory, as many as fit, and so does the one being filled.
type store struct {
	op      *Operator
	account memory.Account
	limit   int

	count    int64
	firsts   []int64 // the position of each page's first record
	resident [][]byte
	spilled  spill.Pages

	tail       []byte
	used, room int // the ends of the tail's free space
	last       unsafe.Pointer
}

func (s *store) add(flag uint32, size int) unsafe.Pointer {
	if s.used+size+slotSize > s.room {
		s.turnPage(size)
	}
	s.room -= slotSize
	*(*uint32)(unsafe.Pointer(&s.tail[s.room])) = uint32(s.used) | flag
	s.last = unsafe.Pointer(&s.tail[s.used])
	s.used += size
	s.count++
	return s.last
}

func (s *store) turnPage(size int) {
	if s.limit == 0 {
		s.limit = s.op.limit()
	}
	need := record.BlockHeader + size + slotSize
	switch {
	case s.count == 0:
		s.account.Free(s.tail)
		s.firsts = s.firsts[:0]
	case len(s.resident) == len(s.firsts)-1 && s.account.Held+s.account.Rounded(need) <= s.limit:
		s.resident = append(s.resident, s.tail)
	default:
		s.spilled.Append(s.tail)
		s.account.Free(s.tail)
	}
	s.firsts = append(s.firsts, s.count)
	s.tail = s.account.Alloc(need)
	s.used, s.room = record.BlockHeader, len(s.tail)
}

// dropBefore frees the pages before that of a position, unless any is on disk.
func (s *store) dropBefore(position int64) {
	for len(s.resident) > 0 && len(s.resident) == len(s.firsts)-1 && s.firsts[1] <= position {
		s.account.Free(s.resident[0])
		s.resident, s.firsts = s.resident[1:], s.firsts[1:]
	}
}

// reset empties the store, and keeps one page for the next partition.
func (s *store) reset() {
	if len(s.firsts) > 1 || len(s.firsts) == 1 && s.firsts[0] > 0 {
		for _, page := range s.resident {
			s.account.Free(page)
		}
		s.spilled.Reset()
		s.resident, s.firsts = s.resident[:0], append(s.firsts[:0], 0)
	}
	s.count, s.last = 0, nil
	s.used, s.room = record.BlockHeader, len(s.tail)
}

// reader finds records in a store. Each stays valid until the reader's next use.
type reader struct {
	rows         *store
	page, buffer []byte
	first, count int64 // the records that page has
}

func (r *reader) slot(position int64) uint32 {
	if uint64(position-r.first) >= uint64(r.count) {
		r.load(position)
	}
	return *slotAt(r.page, position-r.first)
}

func (r *reader) record(position int64) unsafe.Pointer {
	offset := r.slot(position) &^ firstPeer
	return unsafe.Pointer(&r.page[offset])
}

func (r *reader) load(position int64) {
	s := r.rows
	i := len(s.firsts) - 1
	if position >= s.firsts[i] {
		r.page, r.first, r.count = s.tail, s.firsts[i], s.count-s.firsts[i]
		return
	}
	s.op.run.Check()
	i, _ = slices.BinarySearch(s.firsts, position+1)
	r.first, r.count = s.firsts[i-1], s.firsts[i]-s.firsts[i-1]
	if i <= len(s.resident) {
		r.page = s.resident[i-1]
		return
	}
	r.buffer = s.spilled.Read(i-1-len(s.resident), &s.account, r.buffer)
	r.page = r.buffer
}

// peersEnd returns the position after the last peer of a record.
func (r *reader) peersEnd(position int64) int64 {
	for position++; position < r.rows.count && r.slot(position)&firstPeer == 0; {
		position++
	}
	return position
}
