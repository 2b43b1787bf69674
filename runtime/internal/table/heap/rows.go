package heap

import (
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/base/invariants"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Detoaster expands values that are compressed or stored out of line.
type Detoaster interface {
	// Detoast returns the payload of a whole varlena, in buffer if it fits.
	// It raises its errors.
	Detoast(env *eval.Env, buffer []byte, varlena string) []byte
}

// field is one wanted value of the current row.
type field struct {
	bytes   string
	null    bool
	toasted bool // bytes is a whole varlena, yet to be expanded
}

// keptBufferSize bounds the buffer that a field keeps between toasted values.
const keptBufferSize = 32 << 10

// Rows is the generic deformer: a cursor over tuples of any layout, or over a
// Batch. Fields are numbered in the order that they were asked for.
type Rows struct {
	fields []field
	env    *eval.Env

	base      unsafe.Pointer
	items     []Item // yet to be read
	layout    *Layout
	place     place
	detoaster Detoaster
	buffers   [][]byte // by field

	batched     []field // of a Batch's rows, yet to be read
	batchedRows int
}

func (r *Rows) setLayout(layout *Layout) {
	r.layout = layout
	if len(r.fields) != len(layout.wanted) {
		r.fields = make([]field, len(layout.wanted))
		r.buffers = make([][]byte, len(layout.wanted))
	}
}

func (r *Rows) over(base unsafe.Pointer, items []Item) *Rows {
	if invariants.Enabled {
		r.layout.verify()
	}
	r.base, r.items = base, items
	return r
}

// Env returns the environment of the worker that reads the rows.
func (r *Rows) Env() *eval.Env { return r.env }

// Null reports whether a field of the current row is NULL.
func (r *Rows) Null(i int) bool { return r.fields[i].null }

// Field returns a field that is not NULL, as codec.Type.Load takes it. The
// string is valid until the next call of Next.
func (r *Rows) Field(i int) string {
	if r.fields[i].toasted {
		r.expand(i)
	}
	return r.fields[i].bytes
}

func (r *Rows) expand(i int) {
	payload := r.detoaster.Detoast(r.env, r.buffers[i], r.fields[i].bytes)
	if cap(payload) <= keptBufferSize {
		r.buffers[i] = payload
	}
	r.fields[i] = field{bytes: unsafe.String(unsafe.SliceData(payload), len(payload))}
}

// Next moves to the next row, and reports whether there is one.
func (r *Rows) Next() bool {
	if len(r.items) == 0 {
		return r.nextBatched()
	}
	item := r.items[0]
	r.items = r.items[1:]
	t, l := Tuple{unsafe.Add(r.base, item.offset()), item.length()}, r.layout

	at, from, stored := t.Start(), uint(0), min(t.Attributes(), uint(len(l.descriptors)))
	if stored >= l.prefix && at+l.prefixSize <= t.end && t.startsWithValues(l.prefix) {
		fields := r.fields
		for i := range l.prefixWanted {
			d := &l.prefixWanted[i]
			start := at + uint(d.offset)
			fields[d.field] = field{bytes: t.Bytes(start, start+uint(d.length))}
		}
		at, from = at+l.prefixSize, l.prefix
	}
	if from < stored {
		r.walk(t, from, stored, at)
	}
	if stored < uint(len(l.descriptors)) {
		r.fillMissing(stored)
	}
	if l.system != nil {
		r.fillSystem(t, item)
	}
	return true
}
