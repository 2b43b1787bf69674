package heap

import (
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Batch holds rows that are built in memory, to be read through Rows.
// Each row gets one Append or AppendNull for each field, then EndRow.
type Batch struct {
	data   []byte
	fields []field
	count  int
	rows   Rows
}

// NewBatch returns an empty batch whose rows are read with env.
func NewBatch(env *eval.Env) *Batch { return &Batch{rows: Rows{env: env}} }

// Append copies a field, in the form that codec.Type.Store writes, to the row being built.
func (b *Batch) Append(datum []byte) {
	start := len(b.data)
	b.data = append(b.data, datum...) // growing leaves earlier fields intact in the old array
	b.fields = append(b.fields, field{bytes: unsafe.String(unsafe.SliceData(b.data[start:]), len(datum))})
}

// AppendNull adds a NULL to the row being built.
func (b *Batch) AppendNull() { b.fields = append(b.fields, field{null: true}) }

// EndRow finishes the row being built.
func (b *Batch) EndRow() { b.count++ }

// Len returns the number of finished rows.
func (b *Batch) Len() int { return b.count }

// Size returns the bytes that the rows take.
func (b *Batch) Size() int { return len(b.data) + len(b.fields)*int(unsafe.Sizeof(field{})) }

// Rows returns a cursor over the rows, valid until the batch changes.
func (b *Batch) Rows() *Rows {
	b.rows.batched, b.rows.batchedRows = b.fields, b.count
	b.rows.fields = b.fields[:len(b.fields)/max(1, b.count)]
	return &b.rows
}

// Reset empties the batch and keeps its memory.
func (b *Batch) Reset() { b.data, b.fields, b.count = b.data[:0], b.fields[:0], 0 }

func (r *Rows) nextBatched() bool {
	if r.batchedRows == 0 {
		return false
	}
	width := len(r.fields)
	r.fields, r.batched = r.batched[:width], r.batched[width:]
	r.batchedRows--
	return true
}
