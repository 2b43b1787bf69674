package engine

import (
	"fmt"
	"iter"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/supplied"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Builder receives the columns of one supplied row.
type Builder = supplied.Builder

// Supply returns a table of Go values. For each column that is not dropped, in
// order, store calls Store or Builder.AppendNull.
func Supply[R any](t *Table, rows iter.Seq[R], store func(*Builder, *R)) supplied.Table {
	return supplied.Values(t, rows, store)
}

// Store adds the next column of a supplied row.
func Store[T any](b *Builder, t *codec.Type[T], v T) { b.Append(t.Store(b.Scratch(), v)) }

// Param returns what convert makes of a parameter, and names it in any error raised.
func Param[T any](name string, convert func() T) T {
	v, err := fault.Try(convert)
	if err != nil {
		fault.Check(fmt.Errorf("parameter %s: %w", name, err))
	}
	return v
}

// Parse reads a caller's text, which is UTF-8 unless the database declares no encoding.
func Parse[T any, S ~string](env *eval.Env, t *codec.Type[T], text S) T {
	var caller eval.Env
	if env.Encoding == eval.SQLASCII {
		caller.Encoding = eval.SQLASCII
	}
	return t.Parse(env, chars.Receive(&caller, string(text)), codec.NoModifier)
}

// ImportBytes copies a caller's bytea.
func ImportBytes(env *eval.Env, b []byte) string { return env.Clone(chars.View(b)) }

// ExportBytes copies a bytea for a caller. Nothing else refers to the copy, so it may be written to.
func ExportBytes(env *eval.Env, s string) []byte { return chars.Bytes(env.Clone(s)) }
