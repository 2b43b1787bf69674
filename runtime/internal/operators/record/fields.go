package record

import (
	"math"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
)

var errTooLarge = fault.Newf(fault.LimitExceeded, "a row is larger than 4 GB")

// Header starts every record that has Text or Numeric fields.
type Header struct{ size uint32 }

// Begin readies a record that starts with a Header for Put.
func Begin[R any](record *R) { (*Header)(unsafe.Pointer(record)).size = uint32(unsafe.Sizeof(*record)) }

// Put sets a field of this record, in room that was reserved with it.
func (h *Header) Put(field *Text, value string) {
	if uint64(h.size)+uint64(len(value)) > math.MaxUint32 {
		panic(errTooLarge)
	}
	if value == "" {
		*field = Text{} // a pointer past the record's end could upset the collector
		return
	}
	fromField := h.size - uint32(uintptr(unsafe.Pointer(field))-uintptr(unsafe.Pointer(h)))
	*field = Text{fromField, uint32(len(value))}
	copy(Bytes(unsafe.Add(unsafe.Pointer(h), h.size), len(value)), value)
	h.size += uint32(len(value))
}

// Text is a string field. Its bytes follow the struct that holds it.
type Text struct {
	offset uint32 // from this field
	length uint32
}

// Get borrows the string from its record.
func (t *Text) Get() string {
	s := struct {
		data   unsafe.Pointer
		length int
	}{unsafe.Add(unsafe.Pointer(t), t.offset), int(t.length)}
	return *(*string)(unsafe.Pointer(&s))
}

// Numeric is a numeric field: a 64-bit coefficient, or else a Text of its stored form.
type Numeric struct {
	coefficient int64
	scale       int32
	wide        bool
}

// WideForm returns the bytes that v needs after the struct: mostly none.
func WideForm(env *eval.Env, v numeric.Value) string {
	if hi, lo, _, ok := numeric.Wide(v); ok && hi == int64(lo)>>63 {
		return ""
	}
	return env.Keep(numeric.Type.Store(env.Buffer(), v))
}

// PutNumeric is Put for a numeric and its WideForm.
func (h *Header) PutNumeric(field *Numeric, v numeric.Value, wideForm string) {
	_, lo, scale, _ := numeric.Wide(v)
	*field = Numeric{int64(lo), scale, wideForm != ""}
	if field.wide {
		h.Put((*Text)(unsafe.Pointer(field)), wideForm)
	}
}

// SetScaled stores coefficient / 10^scale.
func (n *Numeric) SetScaled(coefficient int64, scale int32) {
	*n = Numeric{coefficient: coefficient, scale: scale}
}

// IsScaled reports whether the value has a scale, and a coefficient within ±2^size.
func (n *Numeric) IsScaled(scale int32, size uint) bool {
	return !n.wide && n.scale == scale && numeric.Small(n.coefficient, size)
}

// Coefficient is for a value that IsScaled.
func (n *Numeric) Coefficient() int64 { return n.coefficient }

// Get returns the value.
func (n *Numeric) Get() numeric.Value {
	if n.wide {
		return LoadNumeric((*Text)(unsafe.Pointer(n)).Get())
	}
	return numeric.FromScaled(n.coefficient, n.scale)
}

// plain is never written to: reading a numeric needs no buffer.
var plain eval.Env

// LoadNumeric reads what numeric.Type.Store wrote.
func LoadNumeric(stored string) numeric.Value { return numeric.Type.Load(&plain, stored) }
