package spill

import (
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
)

// Writer appends single records to a stream through one block.
type Writer struct {
	File    *File
	Stream  *Stream
	Account *memory.Account
	buffer  record.Arena
}

// Reserve returns room for a record, to be filled before the next call.
func (w *Writer) Reserve(size int) []byte {
	if !w.buffer.Fits(size) {
		w.Flush()
	}
	return record.Bytes(w.buffer.Alloc(w.Account, size), size)
}

// Write appends a copy of a record.
func (w *Writer) Write(layout *record.Layout, rec unsafe.Pointer) {
	bytes := layout.Bytes(rec)
	copy(w.Reserve(len(bytes)), bytes)
}

// Flush writes what is buffered and frees the block.
func (w *Writer) Flush() {
	w.buffer.Drain(w.Account, func(block []byte) { w.File.Append(w.Stream, block, w.Account.BlockSize) })
}
