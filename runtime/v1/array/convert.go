package array

import (
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/arrayio"
	"github.com/pgspecialize/specialize/runtime/pg"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Export converts an array for a caller. convert must copy what it keeps of a string.
func Export[T, U any](element *codec.Type[T], a string, convert func(T) U) pg.Array[U] {
	shape, it := shapeOf(a), Elements(element, a)
	result := pg.Array[U]{Elements: make([]pg.Null[U], it.count), Dims: shape.Export()}
	for i := 0; it.Next(); i++ {
		if v, null := it.Value(); !null {
			result.Elements[i] = pg.Null[U]{V: convert(v), Valid: true}
		}
	}
	return result
}

// Import converts a caller's array.
func Import[T, U any](env *eval.Env, element *codec.Type[T], a pg.Array[U], convert func(U) T) string {
	shape, err := arrayio.Import(a.Dims, len(a.Elements))
	fault.Check(err)
	b := NewBuilder(env, element)
	for _, e := range a.Elements {
		var v T
		if e.Valid {
			v = convert(e.V)
		}
		b.Add(v, !e.Valid)
	}
	return b.finish(&shape)
}
