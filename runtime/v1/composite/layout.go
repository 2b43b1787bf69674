// Package composite implements composite types and anonymous records.
//
// A row is a string of its fields, as stored.AppendField writes them.
//
// Like everything under runtime/v1, it is for generated code only.
package composite

import (
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
)

var errDamaged = &fault.Error{Code: fault.DataCorrupted, Message: "stored row is damaged"}

// Append adds a field to a row that is being built.
func Append[T any](dst []byte, t *codec.Type[T], v T, null bool) []byte {
	if null {
		return append(dst, stored.NullField)
	}
	return stored.AppendField(dst, t.Store, v)
}

// Get returns a field, counting from zero.
func Get[T any](t *codec.Type[T], r string, index int32) (v T, null bool) {
	var datum string
	for range index + 1 {
		datum, null, r = stored.CutField(r)
	}
	if null {
		return v, true
	}
	return t.Load(stored.Env, datum), false
}
