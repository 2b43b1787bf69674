// Package codec describes each SQL type to generated code, in one shape.
//
// Like everything under runtime/v1, it is for generated code only.
package codec

import "github.com/pgspecialize/specialize/runtime/v1/eval"

// Varlena is the Length of a type whose values carry their own.
const Varlena = -1

// NoModifier is the type modifier of a type written without one.
const NoModifier = -1

// Info is the part of a type that does not depend on its Go representation.
type Info struct {
	Name   string   // as in pg_type: "int4", "int4[]"; schema-qualified for an enum
	OID    uint32   // zero for an enum or an array of one
	Length int16    // stored bytes, or Varlena
	Align  uint8    // in bytes
	Labels []string // of an enum or an array of one, in order
}

// Type says how values of one SQL type, held in Go as T, are read, written and
// compared. Its functions raise PostgreSQL's errors, and treat their input as
// untrusted. A result may point into the input; an input is never kept.
type Type[T any] struct {
	Info

	// Parse is the input function, and Append the output function.
	Parse  func(env *eval.Env, text string, modifier int32) T
	Append func(env *eval.Env, dst []byte, v T) []byte

	// AppendJSON writes what to_json gives. Nil means Append's text, quoted.
	AppendJSON func(env *eval.Env, dst []byte, v T) []byte

	// Receive reads a field of binary COPY data.
	Receive func(env *eval.Env, field string, modifier int32) T

	// Load reads the form in heap files: Length bytes, or a varlena's payload
	// without its header, decompressed. Store is its inverse under the zero
	// eval.Settings.
	Load  func(env *eval.Env, datum string) T
	Store func(dst []byte, v T) []byte

	// Fit applies a type modifier, as a cast does. Nil if the type takes none.
	Fit func(env *eval.Env, v T, modifier int32, explicit bool) T

	// Compare orders values, text bytewise. Values that compare equal have
	// equal hashes. Both are nil if the type has no equality.
	Compare func(a, b T) int
	Hash    func(v T) uint64
	// Fold, if set, gives the text that a collation compares in place of v.
	Fold func(v T) T

	// InHeap, if set, gives the Length and Align that values have in heap files,
	// where their form is not the one that Store writes.
	InHeap func(env *eval.Env) (length int16, align uint8)
}

// Erased is a Type whose Go representation does not matter to the caller.
type Erased interface {
	Describe() *Info
	// Validate raises the error that Parse, or Receive if binary, would raise.
	Validate(env *eval.Env, field string, modifier int32, binary bool)
	// ValidateStored raises the error that any use of a stored value would raise.
	ValidateStored(env *eval.Env, datum string)
}

// Describe implements Erased.
func (t *Type[T]) Describe() *Info { return &t.Info }

// Validate implements Erased.
func (t *Type[T]) Validate(env *eval.Env, field string, modifier int32, binary bool) {
	if binary {
		t.Receive(env, field, modifier)
	} else {
		t.Parse(env, field, modifier)
	}
}

// ValidateStored implements Erased. Printing a value reaches every part of it.
func (t *Type[T]) ValidateStored(env *eval.Env, datum string) { t.Text(env, t.Load(env, datum)) }

// Text returns the output function's text for v.
func (t *Type[T]) Text(env *eval.Env, v T) string {
	return env.Keep(t.Append(env, env.Buffer(), v))
}
