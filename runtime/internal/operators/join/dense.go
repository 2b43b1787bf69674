package join

import (
	"math"
	"math/bits"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/operators/exec"
)

// Keys get a bitmap if it takes at most bitsPerRow for each record, or if it
// stays in the cache and takes less time to clear than the records did to make.
const (
	bitsPerRow       = 64
	cachedBits       = 8 << 20
	cachedBitsPerRow = 1 << 14
)

// keyRange is the least and the greatest of the leading keys.
type keyRange struct{ low, high int64 }

var noKeys = keyRange{math.MaxInt64, math.MinInt64}

// dense finds build records by an integer key, their leading one, whose values lie close together. A
// key's rank among the bits that are set is its slot, so keys that are probed in order are read in order.
type dense struct {
	low     int64
	present memory.Array[uint64]
	ranks   memory.Array[uint32] // how many bits are set before each word
	slots   memory.Array[memory.Address]

	// Mapped is set if Lacks is exact.
	Mapped bool
	// Dense is set if records are found by At, and not by First.
	Dense bool
	// Unique is set if Dense is, and no two records have one key.
	Unique bool
}

// Lead notes the leading key of the record that was just added.
func (p *Part) Lead(link *Link, key int64) {
	link.next = uint64(key)
	p.keys = keyRange{min(p.keys.low, key), max(p.keys.high, key)}
}

// Lacks reports whether no build record can have this leading key.
func (d *dense) Lacks(key int64) bool {
	bit := uint64(key - d.low)
	if words := d.present.Items; bit/64 < uint64(len(words)) {
		return words[bit/64]>>(bit%64)&1 == 0
	}
	return d.Mapped
}

// At returns the first build record that has a leading key which Lacks has passed.
func (d *dense) At(key int64) unsafe.Pointer { return d.slot(key).Pointer() }

func (d *dense) slot(key int64) *memory.Address {
	bit := uint64(key - d.low)
	return &d.slots.Items[int(d.ranks.Items[bit/64])+bits.OnesCount64(d.present.Items[bit/64]&(1<<(bit%64)-1))]
}

// mapKeys makes the bitmap if the keys suit one, and the slots if they are then better than hashing.
func (o *Operator) mapKeys(r *exec.Run, rows int) (d dense) {
	keys, room := noKeys, 0
	for _, p := range o.parts {
		p.setLimit()
		keys, room = keyRange{min(keys.low, p.keys.low), max(keys.high, p.keys.high)}, room+p.limit-p.account.Held
	}
	if keys == noKeys {
		return dense{Mapped: rows == 0, Dense: rows == 0, Unique: rows == 0}
	}
	span := uint64(keys.high - keys.low)
	if span > uint64(max(rows*bitsPerRow, min(rows*cachedBitsPerRow, cachedBits))) || rows > math.MaxInt32 {
		return d
	}
	words := int(span/64 + 1)
	if words*12+rows*overhead > room {
		return d
	}
	account := &o.parts[0].account
	d.low, d.present, d.ranks, d.Mapped = keys.low, memory.NewArray[uint64](account, words), memory.NewArray[uint32](account, words), true
	o.eachBuildLink(r, func(link *Link, _ unsafe.Pointer) {
		bit := link.next - uint64(d.low)
		if word := &d.present.Items[bit/64]; atomic.LoadUint64(word)>>(bit%64)&1 == 0 {
			atomic.OrUint64(word, 1<<(bit%64))
		}
	})
	distinct := 0
	for i, word := range d.present.Items {
		d.ranks.Items[i] = uint32(distinct)
		distinct += bits.OnesCount64(word)
	}
	// Records that differ only in another key would make long chains.
	if distinct < rows && o.Lead == LeadsOthers {
		return d
	}
	d.slots, d.Dense, d.Unique = memory.NewArray[memory.Address](account, distinct), true, distinct == rows
	o.eachBuildLink(r, d.place)
	return d
}

func (d *dense) place(link *Link, rec unsafe.Pointer) {
	slot := d.slot(int64(link.next))
	if d.Unique {
		link.next, *slot = 0, memory.AddressOf(rec)
	} else {
		link.next = atomic.SwapUint64((*uint64)(slot), uint64(memory.AddressOf(rec)))
	}
}

// expected is the leading keys that are about to be looked up: at most a page's worth.
type expected struct {
	keys  [512]uint64
	count uint
}

// Expect notes a leading key of a Dense join for Preload.
func (p *Part) Expect(key int64) {
	e := &p.expected
	e.keys[e.count%uint(len(e.keys))] = uint64(key)
	e.count++
}

// Preload brings the records of the expected keys into the cache, with their misses overlapped.
func (p *Part) Preload() {
	e := &p.expected
	for keys := range slices.Chunk(e.keys[:min(e.count, uint(len(e.keys)))], batchRows) {
		p.batch.loaded += p.preloadDense(keys)
	}
	e.count = 0
}

// preloadDense is preload for a Dense join.
func (p *Part) preloadDense(keys []uint64) (sum uint64) {
	var found [batchRows]unsafe.Pointer
	for i, key := range keys {
		if !p.Lacks(int64(key)) {
			found[i] = p.At(int64(key))
		}
	}
	for _, rec := range found[:len(keys)] {
		if rec != nil {
			sum += uint64(*(*byte)(rec)) + uint64(*(*byte)(unsafe.Add(rec, p.op.Build.Size-1)))
		}
	}
	return sum
}
