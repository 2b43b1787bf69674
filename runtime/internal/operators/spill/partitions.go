package spill

import (
	"math/bits"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
)

const (
	// maxFanout keeps the cache line that each partition is filling in the first-level cache.
	maxFanout = 256
	// UsableBits is how many of a hash's low bits may choose partitions.
	UsableBits = 48
)

// Fanout returns how many partitions suit limit bytes of buffers: a power of two.
func Fanout(limit, blockSize int) int {
	return 1 << (bits.Len(uint(min(max(limit/blockSize, 2), maxFanout))) - 1)
}

// Partitions divides one goroutine's records by some bits of their hashes.
// Each partition keeps its order, with its older records on disk.
type Partitions struct {
	layout  *record.Layout
	account *memory.Account
	file    File
	shift   uint
	arenas  []record.Arena
	streams []Stream
}

// NewPartitions returns fanout partitions that use the hash bits from shift up.
func NewPartitions(layout *record.Layout, account *memory.Account, files *Files, shift uint, fanout int) *Partitions {
	return &Partitions{layout, account, File{Files: files}, shift, make([]record.Arena, fanout), make([]Stream, fanout)}
}

// Len returns the number of partitions.
func (p *Partitions) Len() int { return len(p.arenas) }

// NextShift returns the first hash bit that can divide one of these partitions.
func (p *Partitions) NextShift() uint { return p.shift + uint(bits.Len(uint(p.Len()-1))) }

// Spilled reports whether anything is on disk.
func (p *Partitions) Spilled() bool { return p.file.storage != nil }

// BytesOnDisk returns the size of all that has been spilled and not drained.
func (p *Partitions) BytesOnDisk() (bytes int) {
	for _, stream := range p.streams {
		bytes += int(stream.Bytes)
	}
	return bytes
}

// OnDisk describes what a partition has spilled.
func (p *Partitions) OnDisk(i int) Stream { return p.streams[i] }

// Index returns the partition of a hash.
func (p *Partitions) Index(hash uint64) int { return int(hash>>(p.shift&63)) & (len(p.arenas) - 1) }

// Arena returns where a record with this hash goes.
func (p *Partitions) Arena(hash uint64) *record.Arena { return &p.arenas[p.Index(hash)] }

// Alloc returns room for a record, in memory.
func (p *Partitions) Alloc(hash uint64, size int) unsafe.Pointer {
	arena := p.Arena(hash)
	if !arena.Fits(size) {
		first := arena.Empty()
		arena.Grow(p.account, size)
		if first {
			// Partitions fill at one pace. Staggering them keeps their current
			// cache lines out of each other's cache sets.
			arena.Shorten(p.Index(hash)*p.account.BlockSize/p.Len()/2, size)
		}
	}
	return arena.Bump(size)
}

// Append copies a record to the memory of a partition.
func (p *Partitions) Append(i int, rec []byte) unsafe.Pointer {
	return p.arenas[i].Append(p.account, rec)
}

// AllocWithin is Alloc, but spills first if the account would pass limit.
func (p *Partitions) AllocWithin(limit int, hash uint64, size int) unsafe.Pointer {
	if !p.Arena(hash).Fits(size) && p.account.Held+p.account.Rounded(record.BlockHeader+size) > limit {
		p.Spill()
	}
	return p.Alloc(hash, size)
}

// Spill moves every record in memory to disk. None may have bytes in a blob.
func (p *Partitions) Spill() {
	before := p.file.size
	for i := range p.arenas {
		p.arenas[i].Drain(p.account, func(block []byte) { p.file.Append(&p.streams[i], block, p.account.BlockSize) })
	}
	p.countBatch(before)
}

// SpillFlat is Spill for records with blobs. After each partition's records
// come those that more passes to write.
func (p *Partitions) SpillFlat(more func(i int, write func(unsafe.Pointer))) {
	before := p.file.size
	for i := range p.arenas {
		flat := Writer{File: &p.file, Stream: &p.streams[i], Account: p.account}
		write := func(rec unsafe.Pointer) { p.layout.Flatten(flat.Reserve(p.layout.FlatSize(rec)), rec) }
		p.DrainMemory(i, p.account, func(block []byte, _ bool) { p.layout.Each(block[record.BlockHeader:], write) })
		more(i, write)
		flat.Flush()
	}
	p.countBatch(before)
}

func (p *Partitions) countBatch(sizeBefore int64) {
	if p.file.size > sizeBefore {
		p.file.Files.Batches.Add(1)
	}
}

// BlockVisitor takes a block of records, which are flat if they come from disk.
type BlockVisitor func(block []byte, flat bool)

// DrainBlocks visits a partition's blocks in order, and empties it. Goroutines
// may drain different partitions at once, so the account that wrote it is left
// as it was; reader is charged for the buffer.
func (p *Partitions) DrainBlocks(i int, reader *memory.Account, visit BlockVisitor) {
	p.EachOnDisk(i, reader, func(block []byte) { visit(block, true) })
	p.streams[i] = Stream{}
	p.DrainMemory(i, &memory.Account{Owner: reader.Owner}, visit)
}

// Drain is DrainBlocks a record at a time, for records without blobs.
func (p *Partitions) Drain(i int, reader *memory.Account, visit func(unsafe.Pointer)) {
	p.DrainBlocks(i, reader, func(block []byte, _ bool) { p.layout.Each(block[record.BlockHeader:], visit) })
}

// EachOnDisk is File.Each for a partition.
func (p *Partitions) EachOnDisk(i int, reader *memory.Account, visit func(block []byte)) {
	p.file.Each(p.streams[i], reader, visit)
}

// DrainMemory is DrainBlocks for those that are not on disk, credited to owner.
func (p *Partitions) DrainMemory(i int, owner *memory.Account, visit BlockVisitor) {
	p.arenas[i].Drain(owner, func(block []byte) { visit(block, false) })
}

// Close frees whatever was not drained.
func (p *Partitions) Close() {
	for i := range p.arenas {
		p.arenas[i].Free(p.account)
	}
	p.file.Close()
}
