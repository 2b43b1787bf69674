package selection

import (
	"math/bits"
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
)

const (
	// fanout is how many chains one pass may divide keys among, each through a block of scratch.
	fanout = 8
	// selectorBlocks are the scratch, a block to read and two to write.
	selectorBlocks = fanout + 3
	bucketBits     = 11
)

// Selector is one worker's part.
type Selector struct {
	op       *Operator
	account  memory.Account
	scratch  []int64
	incoming []byte // the block that a chunk on disk is read into
	counts   *[1 << bucketBits]int64
}

// keySet is a chain on its shelf, and some more keys.
type keySet struct {
	chain
	shelf *shelf
	loose []int64
}

// Select replaces each of some ranks, which count from zero and ascend, by the key that has it.
func (s *Selector) Select(v *Values, ranks []int64) {
	if s.scratch == nil {
		s.scratch = memory.NewArray[int64](&s.account, fanout*s.account.BlockSize/keySize).Items
		s.incoming, s.counts = s.account.Alloc(s.account.BlockSize), new([1 << bucketBits]int64)
	}
	set := keySet{v.shelved, &s.op.shelf, v.latestKeys()}
	if set.count == 0 && len(set.loose) <= len(s.scratch) { // as for most of many groups
		quickselect(append(s.scratch[:0], set.loose...), 0, ranks)
		return
	}
	if len(set.loose) > 0 {
		set.includeKeys(set.loose)
	}
	found := slices.Clone(ranks) // so that the caller's stay on its stack
	s.selectIn(set, found)
	copy(ranks, found)
}

func (s *Selector) each(set keySet, visit func(keys []int64)) {
	visit(set.loose)
	set.shelf.each(set.chain, s.incoming, visit)
}

func (s *Selector) selectIn(set keySet, ranks []int64) {
	switch {
	case len(ranks) == 0:
	case set.least == set.greatest:
		for i := range ranks {
			ranks[i] = set.least
		}
	case set.count <= int64(len(s.scratch)):
		keys := s.scratch[:0]
		s.each(set, func(more []int64) { keys = append(keys, more...) })
		quickselect(keys, 0, ranks)
	default:
		var narrower shelf
		narrower.open(s.op)
		for _, p := range s.narrow(set, ranks, &narrower) {
			s.selectIn(keySet{chain: p.chain, shelf: &narrower}, p.ranks)
		}
		narrower.close()
	}
}

// part is some of a set's keys, and the wanted ranks among those.
type part struct {
	chain
	ranks   []int64
	pending []int64 // keys yet to be shelved
}

// narrow counts the keys in equal ranges, its buckets, and copies only those of
// the buckets that have a wanted rank. Each part spans less than the set did.
func (s *Selector) narrow(set keySet, ranks []int64, to *shelf) []part {
	least, counts := set.least, s.counts
	shift := uint(max(bits.Len64(uint64(set.greatest-least))-bucketBits, 0)) & 63
	clear(counts[:])
	s.each(set, func(keys []int64) { count(keys, least, shift, counts) })
	parts, partOf := s.divide(ranks)
	s.each(set, func(keys []int64) {
		for {
			keys = skipUnwanted(keys, least, shift, partOf)
			if len(keys) == 0 {
				return
			}
			p := &parts[partOf[bucketOf(keys[0], least, shift)]-1]
			p.pending, keys = append(p.pending, keys[0]), keys[1:]
			if len(p.pending) == cap(p.pending) {
				to.add(&p.chain, p.pending)
				p.pending = p.pending[:0]
			}
		}
	})
	for i := range parts {
		to.add(&parts[i].chain, parts[i].pending)
	}
	return parts
}

func bucketOf(key, least int64, shift uint) uint64 {
	return uint64(key-least) >> (shift & 63) % (1 << bucketBits)
}

func count(keys []int64, least int64, shift uint, counts *[1 << bucketBits]int64) {
	for _, key := range keys {
		counts[bucketOf(key, least, shift)]++
	}
}

func skipUnwanted(keys []int64, least int64, shift uint, partOf *[1 << bucketBits]uint8) []int64 {
	for i, key := range keys {
		if partOf[bucketOf(key, least, shift)] != 0 {
			return keys[i:]
		}
	}
	return nil
}

// divide shares the counted buckets that have a wanted rank among parts, and makes each
// rank count within its part. partOf numbers the parts from 1, and is 0 for the other buckets.
func (s *Selector) divide(ranks []int64) (parts []part, partOf *[1 << bucketBits]uint8) {
	type wantedBucket struct {
		index, ranks int
		before       int64 // keys
	}
	var wanted []wantedBucket
	before, rest := int64(0), ranks
	for i, count := range s.counts {
		if within, _ := slices.BinarySearch(rest, before+count); within > 0 {
			wanted, rest = append(wanted, wantedBucket{i, within, before}), rest[within:]
		}
		before += count
	}
	partOf = new([1 << bucketBits]uint8)
	for buckets := range slices.Chunk(wanted, (len(wanted)+fanout-1)/fanout) {
		found, kept := 0, int64(0)
		for _, bucket := range buckets {
			for i := range bucket.ranks {
				ranks[found+i] -= bucket.before - kept
			}
			found, kept = found+bucket.ranks, kept+s.counts[bucket.index]
			partOf[bucket.index] = uint8(len(parts) + 1)
		}
		parts = append(parts, part{ranks: ranks[:found], pending: s.scratch[len(parts)*s.op.chunkKeys:][:0:s.op.chunkKeys]})
		ranks = ranks[found:]
	}
	return parts, partOf
}
