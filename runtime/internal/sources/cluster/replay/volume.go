package replay

import (
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cache"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/blocks"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/wal"
)

// volume is the index of a stretch of the log, and one entry of the cache. It serves any target.
//
// It is a sequence of runs, each of as many records as memory held, and then a summary.
// A run has its events in order, and then for each relation its changes, by block and then
// in order, cut into chunks and followed by a directory of those.
type volume struct {
	file *cache.File
	summary
}

type summary struct {
	last, end wal.LSN // the start and the end of its last record
	// madeOf is the fingerprint of the segments that it has read.
	madeOf string
	// beyond is that of all the segments from end on, if the log ended there.
	beyond string
	torn   bool

	events      []span
	directories map[blocks.Locator][]directory
}

type span struct {
	offset int64
	size   uint32
}

// directory lists the chunks of one relation in one run.
type directory struct {
	span
	previous wal.LSN // the record before the run
}

// chunk is a few kilobytes of changes, to the blocks from first to last.
type chunk struct {
	span
	first, last uint32
}

const chunkEntrySize = 20

func (s span) append(to []byte) []byte {
	return order.AppendUint32(order.AppendUint64(to, uint64(s.offset)), s.size)
}
func readSpan(from *wal.Fields) span { return span{int64(from.Long()), from.Word()} }

func (c chunk) append(to []byte) []byte {
	return order.AppendUint32(order.AppendUint32(c.span.append(to), c.first), c.last)
}

// read fills a reused buffer. It raises its errors.
func (v *volume) read(s span, buffer *[]byte) wal.Fields {
	if cap(*buffer) < int(s.size) {
		*buffer = make([]byte, s.size, s.size+s.size/4)
	}
	_, err := v.file.ReadAt((*buffer)[:s.size], s.offset)
	fault.Check(err)
	return (*buffer)[:s.size]
}

func (v *volume) chunks(d directory) []chunk {
	entries := v.read(d.span, new([]byte))
	chunks := make([]chunk, len(entries)/chunkEntrySize)
	for i := range chunks {
		chunks[i] = chunk{readSpan(&entries), entries.Word(), entries.Word()}
	}
	return chunks
}

func (s *summary) encode() (b []byte) {
	b = append(order.AppendUint64(order.AppendUint64(b, uint64(s.last)), uint64(s.end)), flag(1, s.torn))
	for _, fingerprint := range []string{s.madeOf, s.beyond} {
		b = append(order.AppendUint32(b, uint32(len(fingerprint))), fingerprint...)
	}
	b = order.AppendUint32(b, uint32(len(s.events)))
	for _, events := range s.events {
		b = events.append(b)
	}
	for locator, directories := range s.directories {
		for _, word := range []uint32{locator.Tablespace, locator.Database, locator.Number, uint32(flag(1, locator.Init)), uint32(len(directories))} {
			b = order.AppendUint32(b, word)
		}
		for _, d := range directories {
			b = order.AppendUint64(d.append(b), uint64(d.previous))
		}
	}
	return order.AppendUint32(b, uint32(len(b)))
}

// openVolume returns nil if there is no file, or it is damaged.
func openVolume(file *cache.File) *volume {
	if file == nil {
		return nil
	}
	v := &volume{file: file}
	if fault.Catch(v.readSummary) != nil {
		return nil
	}
	return v
}

func (v *volume) readSummary() {
	b := v.read(span{max(0, v.file.Size()-4), 4}, new([]byte))
	size := b.Word()
	b = v.read(span{max(0, v.file.Size()-4-int64(size)), size}, new([]byte))
	v.summary = summary{
		last: wal.LSN(b.Long()), end: wal.LSN(b.Long()), torn: b.Byte() != 0, madeOf: string(b.Array(1)), beyond: string(b.Array(1)),
		directories: map[blocks.Locator][]directory{},
	}
	for range b.Word() {
		v.events = append(v.events, readSpan(&b))
	}
	for len(b) > 0 {
		locator := b.Locator()
		locator.Init = b.Word() != 0
		for range b.Word() {
			v.directories[locator] = append(v.directories[locator], directory{readSpan(&b), wal.LSN(b.Long())})
		}
	}
}
