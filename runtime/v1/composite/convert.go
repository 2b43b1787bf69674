package composite

import (
	"github.com/pgspecialize/specialize/runtime/internal/values/rowio"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/pg"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
)

// Export converts a field for a caller. convert must copy what it keeps of a string.
func Export[T, U any](t *codec.Type[T], r string, index int32, convert func(T) U) pg.Null[U] {
	if v, null := Get(t, r, index); !null {
		return pg.Some(convert(v))
	}
	return pg.Null[U]{}
}

// Import adds a caller's field to a row that is being built.
func Import[T, U any](dst []byte, t *codec.Type[T], field pg.Null[U], convert func(U) T) []byte {
	if !field.Valid {
		return append(dst, stored.NullField)
	}
	return Append(dst, t, convert(field.V), false)
}

// Show returns a caller's field as it stands in the text of a row.
func Show[T any](field pg.Null[T]) string {
	if !field.Valid {
		return ""
	}
	return string(rowio.QuoteField([]byte(field.String()), 0))
}
