package toast

import (
	"encoding/binary"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/blocks"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/btree"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/control"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Table is the files of a TOAST table.
type Table struct {
	Chunks, Index blocks.Relation
	// Surveys is set if the index may be stale.
	Surveys *Surveys
}

// Reader is one goroutine's heap.Detoaster. It finds chunks through their
// table's index, so it holds a few pages and two files whatever the table's size.
type Reader struct {
	locate func(oid uint32) Table

	oid        uint32
	table      Table
	chunkFile  blocks.Reader
	chunkPage  blocks.Page
	index      btree.Cursor
	compressed []byte
	arrived    []bool
}

// keptSize bounds the buffer that is kept for compressed bytes.
const keptSize = 32 << 10

// NewReader returns a reader that finds TOAST tables with locate, which raises
// its errors. If locate is nil, no value may be out of line.
func NewReader(locate func(oid uint32) Table) *Reader { return &Reader{locate: locate} }

// Close closes any file that is open.
func (r *Reader) Close() {
	r.chunkFile.Close()
	r.index.Close()
}

// Detoast implements heap.Detoaster.
func (r *Reader) Detoast(env *eval.Env, buffer []byte, varlena string) []byte {
	if varlena[0] != 1 {
		return decompress(env, buffer, varlena[stored.HeaderSize:])
	}
	p := parsePointer(varlena)
	if r.locate == nil {
		panic(fault.Corruptf("damaged tuple: unexpected TOAST pointer"))
	}
	if r.table.Chunks == nil || r.oid != p.table {
		r.table, r.oid = r.locate(p.table), p.table
	}
	if p.storedSize/heap.PageSize > int(r.table.Chunks.Blocks()) {
		fault.Check(r.table.Chunks.At(r.table.Chunks.Blocks(), fault.Corruptf("the file ends before toast value %d can", p.value)))
	}
	if p.storedSize == p.size {
		return r.fetch(sized(env, buffer, p.size), p.value)
	}
	data := r.fetch(sized(env, r.compressed, p.storedSize), p.value)
	if cap(data) <= keptSize {
		r.compressed = data
	}
	if len(data) < 4 || int(binary.LittleEndian.Uint32(data)&sizeMask) != p.size {
		panic(fault.Corruptf("toast value %d and its pointer disagree on its size", p.value))
	}
	return decompress(env, buffer, chars.View(data))
}

// fetch fills into with the chunks of a value, which the index lists in order.
func (r *Reader) fetch(into []byte, value uint32) []byte {
	if r.table.Surveys != nil {
		return r.gather(into, value)
	}
	rest, sequence := into, uint32(0)
	for r.seek(value); len(rest) > 0; {
		at, ok := r.index.Next()
		if !ok {
			fault.Check(r.index.Damaged("missing chunk number %d for toast value %d", sequence, value))
		}
		r.chunkPage.Load(&r.chunkFile, r.table.Chunks, at.Block)
		c, ok := chunkAt(&r.chunkPage, at.Item)
		if !ok || c.value != value { // the index may outlive a dead chunk
			continue
		}
		if want := min(len(rest), control.ToastChunkSize); c.sequence != sequence || len(c.data) != want {
			fault.Check(r.chunkPage.Damaged("unexpected chunk number %d of size %d (expected %d of size %d) for toast value %d",
				c.sequence, len(c.data), sequence, want, value))
		}
		rest, sequence = rest[copy(rest, c.data):], sequence+1
	}
	return into
}

// seek puts the index's cursor before the first chunk of a value. Its key is (value, sequence).
func (r *Reader) seek(value uint32) {
	key := table.IntegerKey(int64(value))
	r.index.Seek(btree.Tree{Blocks: r.table.Index, Column: btree.Column{Length: 4, Unsigned: true}}, table.KeyRange{First: key, Last: key})
}

type chunk struct {
	value, sequence uint32
	data            string
}

// chunkAt reads a row of a TOAST table. The row that points to it is visible, so
// only an insertion that is marked as undone hides it.
func chunkAt(p *blocks.Page, item int) (c chunk, visible bool) {
	const infomaskOffset, startOffset, keySize = 20, 22, 8
	const xminCommitted, xminInvalid = 0x0100, 0x0200
	tuple, normal := p.Entry(item)
	if !normal {
		return chunk{}, false
	}
	if len(tuple) > startOffset && int(tuple[startOffset])+keySize < len(tuple) {
		hints, row := binary.LittleEndian.Uint16(tuple[infomaskOffset:]), chars.View(tuple[tuple[startOffset]:])
		if hints&xminCommitted == 0 && (hints&xminInvalid != 0 || binary.LittleEndian.Uint32(tuple) == 0) {
			return chunk{}, false
		}
		if data, size := stored.Varlena(row[keySize:]); size > 0 {
			return chunk{stored.Word(row, 0), stored.Word(row, 4), data}, true
		}
	}
	fault.Check(p.Damaged("damaged tuple: item %d is not a TOAST chunk", item))
	return chunk{}, false
}
