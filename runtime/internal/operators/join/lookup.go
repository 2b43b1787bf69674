// Package join is a hash join within a memory limit.
//
// Workers add the build side's records to arenas, and then link them into one
// shared directory. If they do not fit, both sides are partitioned to disk and
// joined a partition at a time. A partition that is still too large is divided
// again, or if its keys are all alike, joined in several passes.
package join

import (
	"math/bits"
	"sync/atomic"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
)

const (
	tagBits    = 16
	tagShift   = 24
	matchedBit = 1 << 63
	// overhead is the most directory and filter bytes for one record.
	overhead = 20
)

// Link is the first field, after any header, of the records of both sides.
type Link struct {
	// next is the address of the next build record in the chain, with
	// matchedBit, or until that is known, the leading key. In a probe record it is the Outcome of earlier passes.
	next uint64
	hash uint64
}

// LinkOf returns the link of a record.
func LinkOf(layout *record.Layout, rec unsafe.Pointer) *Link {
	if layout.Variable {
		rec = unsafe.Add(rec, 8)
	}
	return (*Link)(rec)
}

// SetHash readies a new record.
func (l *Link) SetHash(hash uint64) { l.hash = hash }

// Next returns the next record in the chain, or nil.
func (l *Link) Next() unsafe.Pointer {
	return memory.Address(atomic.LoadUint64(&l.next) &^ matchedBit).Pointer()
}

// NextUnmatched is Next, but takes matched records out of the chain, so that no
// later probe passes them. offset is that of a link in its record. No shortcut
// leads past a record that is unmatched, whichever worker makes it.
func NextUnmatched(l *Link, offset uintptr) unsafe.Pointer {
	for {
		old := atomic.LoadUint64(&l.next)
		rec := memory.Address(old &^ matchedBit).Pointer()
		if rec == nil {
			return nil
		}
		after := atomic.LoadUint64(&(*Link)(unsafe.Add(rec, offset)).next)
		if after&matchedBit == 0 {
			return rec
		}
		atomic.CompareAndSwapUint64(&l.next, old, old&matchedBit|after&^matchedBit)
	}
}

// Matched reports whether Match was called.
func (l *Link) Matched() bool { return atomic.LoadUint64(&l.next)&matchedBit != 0 }

// Match notes that a probe row has matched this build record.
func (l *Link) Match() {
	if !l.Matched() {
		atomic.OrUint64(&l.next, matchedBit)
	}
}

// lookup finds build records by hash. A bucket is the address of its chain
// above 16 bits in which each record has set one, so that most probes that
// would find nothing read no record.
type lookup struct {
	buckets memory.Array[uint64]
	shift   uint
	// filter is a Bloom filter, a quarter the size of the buckets, for a scan
	// to drop rows by before it deforms them.
	filter memory.Array[uint64]
}

func newLookup(account *memory.Account, records int, filtered bool) lookup {
	size := max(bits.Len(uint(records)), 3)
	l := lookup{buckets: memory.NewArray[uint64](account, 1<<size), shift: uint(64 - size)}
	if filtered {
		l.filter = memory.NewArray[uint64](account, 1<<size/4)
	}
	return l
}

func (l *lookup) free(account *memory.Account) {
	l.buckets.Free(account)
	l.filter.Free(account)
}

func tag(hash uint64) uint64 { return 1 << (hash >> tagShift % tagBits) }

func filterBits(hash uint64) uint64 { return 1<<(hash&63) | 1<<(hash>>6&63) | 1<<(hash>>12&63) }

// insert may be called from several goroutines at once.
func (l *lookup) insert(link *Link, rec unsafe.Pointer) {
	at := link.hash >> (l.shift & 63)
	if l.filter.Items != nil {
		atomic.OrUint64(&l.filter.Items[at/4], filterBits(link.hash))
	}
	bucket := &l.buckets.Items[at]
	for {
		old := atomic.LoadUint64(bucket)
		link.next = old >> tagBits
		if atomic.CompareAndSwapUint64(bucket, old, uint64(memory.AddressOf(rec))<<tagBits|uint64(uint16(old))|tag(link.hash)) {
			return
		}
	}
}

// reverseKeyless has a join without keys meet its build rows in the order of their arrival, as a server's nested loop does.
func (l *lookup) reverseKeyless(layout *record.Layout) {
	var previous uint64
	for rec := l.First(0); rec != nil; {
		link := LinkOf(layout, rec)
		next := link.Next()
		link.next, previous, rec = previous, uint64(memory.AddressOf(rec)), next
	}
	if bucket := &l.buckets.Items[0]; previous != 0 {
		*bucket = previous<<tagBits | uint64(uint16(*bucket))
	}
}

// First returns the first build record that may have this hash, or nil.
func (l *lookup) First(hash uint64) unsafe.Pointer {
	bucket := l.buckets.Items[hash>>(l.shift&63)]
	if bucket&tag(hash) == 0 {
		return nil
	}
	return memory.Address(bucket >> tagBits).Pointer()
}

// Excludes reports whether no build record can have this hash.
func (l *lookup) Excludes(hash uint64) bool {
	at := hash >> (l.shift & 63) / 4
	return at < uint64(len(l.filter.Items)) && filterBits(hash)&^l.filter.Items[at] != 0
}
