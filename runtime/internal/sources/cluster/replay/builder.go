package replay

import (
	"io"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/blocks"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/redo"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/wal"
)

// chunkSize trades the size of directories against reading changes that are not wanted.
const chunkSize = 8 << 10

// builder writes a volume. It raises its errors.
type builder struct {
	summary
	out     io.Writer
	written int64
	runSize int

	// The run so far.
	previous  wal.LSN
	events    []byte
	changes   []byte
	places    []place
	spare     []place
	relations []blocks.Locator
	numbers   map[blocks.Locator]uint32 // in relations
	recent    uint32
}

// place finds a change among those of a run.
type place struct {
	key          uint64 // the relation's number, and the block's
	offset, size uint32
}

const placeSize = 16

// start begins a volume after the record from last to end, and reuses the memory of the one before.
func (b *builder) start(out io.Writer, last, end wal.LSN) {
	b.summary = summary{last: last, end: end, directories: map[blocks.Locator][]directory{}}
	b.out, b.written, b.previous, b.numbers = out, 0, last, map[blocks.Locator]uint32{}
}

func (b *builder) add(r *wal.Record, isEvent bool) {
	if isEvent {
		b.events = appendEvent(b.events, &r.Header, r.Main)
	}
	for i := range r.Blocks {
		if fork := r.Blocks[i].Fork; !r.Manager.IsIndex() && (fork == wal.MainFork || fork == wal.InitFork) {
			change, offset := redo.Of(r, i), len(b.changes)
			b.changes = appendChange(b.changes, &change)
			b.places = append(b.places, place{uint64(b.number(change.Locator))<<32 | uint64(change.Number), uint32(offset), uint32(len(b.changes) - offset)})
		}
	}
	b.last, b.end = r.Start, r.End
	if size := len(b.events) + len(b.changes) + 2*placeSize*len(b.places); size >= b.runSize {
		b.writeRun()
	} else if len(b.changes) > 1<<20 && cap(b.changes) < b.runSize { // so that a long log does not grow it step by step
		b.changes = append(make([]byte, 0, b.runSize+b.runSize/16), b.changes...)
	}
}

func (b *builder) number(locator blocks.Locator) uint32 {
	if len(b.relations) > 0 && b.relations[b.recent] == locator {
		return b.recent
	}
	number, known := b.numbers[locator]
	if !known {
		number = uint32(len(b.relations))
		b.numbers[locator], b.relations = number, append(b.relations, locator)
	}
	b.recent = number
	return number
}

func (b *builder) write(data []byte) span {
	_, err := b.out.Write(data)
	fault.Check(err)
	b.written += int64(len(data))
	return span{b.written - int64(len(data)), uint32(len(data))}
}

func (b *builder) writeRun() {
	b.summary.events = append(b.summary.events, b.write(b.events))
	b.sort()
	var entries []byte
	current := chunk{}
	for i, p := range b.places {
		const lead = 8
		memory.Prefetch(b.changes[b.places[min(i+lead, len(b.places)-1)].offset:])
		written := b.write(b.changes[p.offset:][:p.size])
		if current.size == 0 {
			current.offset, current.first = written.offset, uint32(p.key)
		}
		current.size, current.last = current.size+p.size, uint32(p.key)
		endsRelation := i+1 == len(b.places) || b.places[i+1].key>>32 != p.key>>32
		if endsRelation || current.size >= chunkSize {
			entries, current = current.append(entries), chunk{}
		}
		if endsRelation {
			locator := b.relations[p.key>>32]
			b.directories[locator] = append(b.directories[locator], directory{b.write(entries), b.previous})
			entries = entries[:0]
		}
	}
	b.previous, b.events, b.changes, b.places, b.relations = b.last, b.events[:0], b.changes[:0], b.places[:0], b.relations[:0]
	clear(b.numbers)
}

// sort orders the places by key, a byte at a time, which keeps each block's changes in the log's order.
func (b *builder) sort() {
	var varying uint64
	for _, p := range b.places {
		varying |= p.key ^ b.places[0].key
	}
	b.spare = append(b.spare[:0], b.places...)
	for shift := 0; varying>>shift != 0; shift += 8 {
		if byte(varying>>shift) == 0 {
			continue
		}
		var next [257]int
		for _, p := range b.places {
			next[int(byte(p.key>>shift))+1]++
		}
		for digit := range 256 {
			next[digit+1] += next[digit]
		}
		for _, p := range b.places {
			digit := byte(p.key >> shift)
			b.spare[next[digit]] = p
			next[digit]++
		}
		b.places, b.spare = b.spare, b.places
	}
}

func (b *builder) finish() {
	b.writeRun()
	b.write(b.encode())
}
