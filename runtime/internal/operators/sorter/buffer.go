// Package sorter orders records within a memory limit. Each worker sorts its
// own, in runs on disk if it must, and one goroutine merges the workers',
// unless they are only to be printed.
// Records that compare equal keep the order in which a worker added them.
package sorter

import (
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/operators/exec"
	"github.com/pgspecialize/specialize/runtime/internal/operators/gather"
	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
	"github.com/pgspecialize/specialize/runtime/internal/operators/spill"
)

// spareBlocks are for rounding the two entry arrays.
const spareBlocks = 2

// preloadCount is how many sorted records have their cache misses overlap.
const preloadCount = 32

// entry stands for a record while it is sorted.
type entry struct {
	prefix uint64
	place  uint64 // block number above offset, which is also the order of arrival
}

const entrySize = int(unsafe.Sizeof(entry{}))

// Buffer holds one worker's records.
type Buffer struct {
	records record.Arena
	count   int
	last    unsafe.Pointer
	top     topN

	op      *Operator
	account memory.Account
	limit   int
	largest int // block
	entries memory.Array[entry]
	file    spill.File
	runs    []spill.Stream

	_ [64]byte // keeps the next worker's counters off this cache line
}

// Add returns room for a record, to be filled before the next call.
func (b *Buffer) Add(size int) unsafe.Pointer {
	if !b.records.Fits(size) {
		b.grow(size)
	}
	b.count++
	b.last = b.records.Bump(size)
	return b.last
}

func (b *Buffer) grow(size int) {
	if b.limit == 0 {
		b.limit = b.op.grant.PerWorker() - spareBlocks*b.account.BlockSize
		b.startTop()
	}
	b.compactTop()
	if b.records.Fits(size) {
		return
	}
	// Sorting takes two entries a record, those of the new block included.
	entries := 2 * entrySize * (b.count + b.account.BlockSize/b.op.Layout.Size)
	block := b.account.Rounded(record.BlockHeader + size)
	b.largest = max(b.largest, block)
	if b.count > 0 && b.account.Held+block+entries+b.largest > b.limit {
		b.spillRun(b.op.run)
	}
	b.records.Grow(&b.account, size)
}

// needToFinish returns the most memory that sorted can hold.
func (b *Buffer) needToFinish() int {
	need := b.account.Held + 2*entrySize*b.count
	if len(b.runs) > 0 {
		need = max(need, b.limit)
	}
	return need + spareBlocks*b.account.BlockSize
}

func recordAt(blocks [][]byte, e entry) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(unsafe.SliceData(blocks[e.place>>32])), uint32(e.place))
}

func placeOf(blocks [][]byte, block int, rec unsafe.Pointer) uint64 {
	return uint64(block)<<32 | uint64(uintptr(rec)-uintptr(unsafe.Pointer(&blocks[block][0])))
}

// sortEntries returns the records in memory, in order.
func (b *Buffer) sortEntries(r *exec.Run) sortedEntries {
	b.top.stop(&b.account)
	b.entries = memory.NewArray[entry](&b.account, b.count)
	entries, blocks := b.entries.Items[:0], b.records.Blocks()
	for i, block := range blocks {
		b.op.Layout.Each(block[record.BlockHeader:], func(rec unsafe.Pointer) {
			entries = append(entries, entry{b.op.Prefix(rec, 0), placeOf(blocks, i, rec)})
		})
	}
	if b.op.LikeServer && b.count <= maxLikeServer {
		quicksort(entries, func(x, y entry) int { return b.op.order(recordAt(blocks, x), recordAt(blocks, y)) })
	} else {
		scratch := memory.NewArray[entry](&b.account, b.count)
		(&radixSort{run: r, op: b.op, blocks: blocks}).sort(entries, scratch.Items, 0)
		scratch.Free(&b.account)
	}
	return sortedEntries{blocks, entries[:min(int64(len(entries)), b.op.bound)]}
}

// sortedEntries is some records in memory, in order.
type sortedEntries struct {
	blocks  [][]byte
	entries []entry
}

func (s sortedEntries) at(i int) unsafe.Pointer { return recordAt(s.blocks, s.entries[i]) }

func (s sortedEntries) cursor(layout *record.Layout) gather.Cursor {
	blocks, entries := s.blocks, s.entries
	var preloaded byte // keeps the early loads from being optimised away
	return func() unsafe.Pointer {
		if len(entries) == 0 {
			return nil
		}
		if len(entries)%preloadCount == 0 {
			for _, e := range entries[:preloadCount] {
				preloaded += *(*byte)(recordAt(blocks, e))
			}
			for _, e := range entries[:preloadCount] {
				rec := recordAt(blocks, e)
				preloaded += *(*byte)(unsafe.Add(rec, layout.SizeOf(rec)-1))
			}
		}
		rec := recordAt(blocks, entries[0])
		entries = entries[1:]
		return rec
	}
}

func (b *Buffer) freeMemory() {
	b.entries.Free(&b.account)
	b.records.Free(&b.account)
	b.count = 0
}

func (b *Buffer) spillRun(r *exec.Run) {
	b.runs = append(b.runs, b.writeRun(&b.file, b.sortEntries(r).cursor(&b.op.Layout)))
	b.freeMemory()
	r.Disk.Batches.Add(1)
}

func (b *Buffer) writeRun(file *spill.File, next gather.Cursor) spill.Stream {
	var run spill.Stream
	writer := spill.Writer{File: file, Stream: &run, Account: &b.account}
	for rec := next(); rec != nil; rec = next() {
		writer.Write(&b.op.Layout, rec)
	}
	writer.Flush()
	return run
}

// sorted returns all of the worker's records, in order.
func (b *Buffer) sorted(r *exec.Run) gather.Cursor {
	if len(b.runs) == 0 {
		return b.sortEntries(r).cursor(&b.op.Layout)
	}
	fanIn := max(b.limit/b.largest-1, 2) // one block is for writing
	for len(b.runs) > fanIn {
		merged := spill.File{Files: b.file.Files}
		var longer []spill.Stream
		for runs := b.runs; len(runs) > 0; runs = runs[min(fanIn, len(runs)):] {
			longer = append(longer, b.writeRun(&merged, b.mergeRuns(r, runs[:min(fanIn, len(runs))])))
		}
		b.file.Close()
		b.file, b.runs = merged, longer
	}
	return b.mergeRuns(r, b.runs)
}

func (b *Buffer) mergeRuns(r *exec.Run, runs []spill.Stream) gather.Cursor {
	cursors := make([]gather.Cursor, len(runs))
	for i, run := range runs {
		reader := b.file.Open(run, &b.account)
		cursors[i] = gather.Records(&b.op.Layout, func() []byte {
			r.Check()
			if block := reader.Next(); block != nil {
				return block[record.BlockHeader:]
			}
			return nil
		})
	}
	return b.op.merge(cursors)
}
