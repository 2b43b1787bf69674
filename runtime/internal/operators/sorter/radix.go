package sorter

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/operators/exec"
)

// insertionLimit is the most entries that are quicker to sort by insertion.
const insertionLimit = 32

// radixSort orders entries by prefix, a byte at a time from the first bit in
// which they differ, and only then looks at the records of equal prefixes. It is stable.
type radixSort struct {
	run    *exec.Run
	op     *Operator
	blocks [][]byte

	preloaded byte // keeps the early loads from being optimised away
}

func (s *radixSort) compare(a, b entry) int {
	if a.prefix != b.prefix {
		return cmp.Compare(a.prefix, b.prefix)
	}
	if order := s.op.order(recordAt(s.blocks, a), recordAt(s.blocks, b)); order != 0 {
		return order
	}
	return cmp.Compare(a.place, b.place)
}

// sort takes entries that have the prefixes of one key, and agree on the keys before it.
func (s *radixSort) sort(entries, scratch []entry, key int) {
	if len(entries) <= insertionLimit {
		s.insert(entries)
		return
	}
	s.run.Check()
	var differing, previous, falls uint64
	for _, e := range entries {
		differing |= e.prefix ^ entries[0].prefix
		_, fell := bits.Sub64(e.prefix, previous, 0)
		previous, falls = e.prefix, falls|fell
	}
	switch {
	case differing == 0:
		s.breakTies(entries, scratch, key)
	case falls == 0: // as are rows by their time of arrival
		s.sortTies(entries, scratch, key)
	default:
		s.distribute(entries, scratch, key, differing)
	}
}

// sortTies takes entries whose prefixes are in order.
func (s *radixSort) sortTies(entries, scratch []entry, key int) {
	for start, end := 0, 1; start < len(entries); start, end = end, end+1 {
		for end < len(entries) && entries[end].prefix == entries[start].prefix {
			end++
		}
		if end-start > 1 {
			s.sort(entries[start:end], scratch[start:end], key)
		}
	}
}

// distribute sorts by the highest bits in which prefixes differ, and then by the rest.
func (s *radixSort) distribute(entries, scratch []entry, key int, differing uint64) {
	width := min(bits.Len(uint(len(entries))), 8) // more buckets than entries would mostly be empty
	shift, mask := uint(max(bits.Len64(differing)-width, 0))&63, uint8(1<<width-1)
	var ends [256]int
	for _, e := range entries {
		ends[uint8(e.prefix>>shift)&mask]++
	}
	total := 0
	for i, count := range ends[:1<<width] {
		ends[i], total = total, total+count
	}
	for _, e := range entries {
		bucket := &ends[uint8(e.prefix>>shift)&mask]
		scratch[*bucket] = e
		*bucket++
	}
	copy(entries, scratch)
	start := 0
	for _, end := range ends[:1<<width] {
		if end-start > 1 {
			s.sort(entries[start:end], scratch[start:end], key)
		}
		start = end
	}
}

// breakTies goes on to the first key on which the entries differ. If that is
// the one whose prefixes are equal, only comparing can tell them apart.
func (s *radixSort) breakTies(entries, scratch []entry, key int) {
	first, next := recordAt(s.blocks, entries[0]), math.MaxInt
	for _, e := range entries[1:] {
		if order, deciding := s.op.Compare(first, recordAt(s.blocks, e)); order != 0 {
			next = min(next, deciding)
		}
		if next == key {
			slices.SortFunc(entries, s.compare)
			return
		}
	}
	if next == math.MaxInt {
		return
	}
	for i, e := range entries {
		entries[i].prefix = s.op.Prefix(recordAt(s.blocks, e), next)
	}
	s.sort(entries, scratch, next)
}

// insert sorts a few entries, first by their prefixes alone.
func (s *radixSort) insert(entries []entry) {
	tied := false
	for i := 1; i < len(entries); i++ {
		e, at := entries[i], i
		for ; at > 0 && entries[at-1].prefix > e.prefix; at-- {
			entries[at] = entries[at-1]
		}
		entries[at], tied = e, tied || at > 0 && entries[at-1].prefix == e.prefix
	}
	if tied {
		s.insertTies(entries)
	}
}

func (s *radixSort) insertTies(entries []entry) {
	// Comparing would wait for one cache miss after another.
	for i := 1; i < len(entries); i++ {
		if entries[i-1].prefix == entries[i].prefix {
			s.preloaded += *(*byte)(recordAt(s.blocks, entries[i-1])) + *(*byte)(recordAt(s.blocks, entries[i]))
		}
	}
	for i := 1; i < len(entries); i++ {
		e, at := entries[i], i
		for ; at > 0 && entries[at-1].prefix == e.prefix && s.compare(entries[at-1], e) > 0; at-- {
			entries[at] = entries[at-1]
		}
		entries[at] = e
	}
}
