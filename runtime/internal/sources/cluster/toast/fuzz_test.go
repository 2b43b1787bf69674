package toast

import (
	"encoding/binary"
	"os"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/blocks"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/control"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/relfile"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

const maxValue = 1 << 20

func detoast(r *Reader, varlena string) ([]byte, error) {
	defer r.Close()
	return fault.Try(func() []byte { return r.Detoast(&eval.Env{Settings: eval.Settings{MaxValue: maxValue}}, nil, varlena) })
}

func FuzzCompressed(f *testing.F) {
	f.Add("\x19\x00\x00\x00\x04ab\x0f\x02\x05")
	f.Add("\x03\x00\x00\x40\x30abc")
	f.Fuzz(func(t *testing.T, data string) {
		if payload, err := detoast(NewReader(nil), "\x02\x00\x00\x00"+data); err == nil && len(payload) != int(stored.Word(data, 0)&sizeMask) {
			t.Errorf("got %d bytes", len(payload))
		}
	})
}

// page returns one with a single entry, and the given bytes at its very end.
func page(entry, end string) []byte {
	b, put := make([]byte, heap.PageSize), binary.LittleEndian.PutUint16
	const at = 32
	put(b[12:], 28)
	put(b[14:], at)
	put(b[16:], uint16(heap.PageSize-len(end)))
	put(b[18:], heap.PageSize|4)
	binary.LittleEndian.PutUint32(b[24:], at|1<<15|uint32(len(entry))<<17)
	copy(b[at:], entry)
	copy(b[heap.PageSize-len(end):], end)
	return b
}

// FuzzPointer varies a pointer and the ends of the pages that it leads to.
func FuzzPointer(f *testing.F) {
	const pointer, ends = "\x07\x00\x00\x00\x03\x00\x00\x00\x09\x00\x00\x00\x01\x00\x00\x00", 64
	const metaMagic, metaMagicOffset, special = 0x053162, 24, heap.PageSize - 16
	meta := page("\x01", string(make([]byte, 16)))
	binary.LittleEndian.PutUint32(meta[metaMagicOffset:], metaMagic)
	leaf := page("\x00\x00\x00\x00\x01\x00\x10\x00\x09\x00\x00\x00\x00\x00\x00\x00", string(make([]byte, 12))+"\x01\x00\x00\x00")
	chunks := page("\x02"+string(make([]byte, 21))+"\x18\x00\x09\x00\x00\x00\x00\x00\x00\x00\x09abc", "")
	store := relfile.Store{Dir: files.Local(f.TempDir()), Control: control.File{SegmentBlocks: 16}}
	fault.Check(os.Mkdir(store.Folder(blocks.Shared).String(), 0o700))
	read := func(pointer string, index, chunks []byte) ([]byte, error) {
		file := func(number uint32, data []byte) blocks.Relation {
			locator := blocks.Locator{Folder: blocks.Shared, Number: number}
			fault.Check(os.WriteFile(store.Path(locator).String(), data, 0o600))
			relation, err := store.Index(locator)
			fault.Check(err)
			return relation
		}
		table := Table{Chunks: file(1, chunks), Index: file(2, index)}
		locate := func(uint32) Table { return table }
		payload, err := detoast(NewReader(locate), "\x01\x12"+pointer)
		table.Surveys = new(Surveys)
		if surveyed, surveyErr := detoast(NewReader(locate), "\x01\x12"+pointer); err != nil {
			return surveyed, surveyErr
		}
		return payload, nil
	}
	if payload, err := read(pointer, append(meta, leaf...), chunks); string(payload) != "abc" {
		f.Fatalf("the seed gives %q and error %v", payload, err)
	}
	f.Add(pointer, leaf[:ends], leaf[special:], chunks[:2*ends])
	f.Fuzz(func(t *testing.T, pointer string, leafStart, leafEnd, chunksStart []byte) {
		index, chunks := make([]byte, 2*heap.PageSize), make([]byte, heap.PageSize)
		copy(index, meta)
		copy(index[heap.PageSize:], leafStart)
		copy(index[heap.PageSize+special:], leafEnd)
		copy(chunks, chunksStart)
		if payload, err := read(pointer, index, chunks); err == nil && len(payload) != int(stored.Word(pointer, 0))-stored.HeaderSize {
			t.Errorf("got %d bytes", len(payload))
		}
	})
}
