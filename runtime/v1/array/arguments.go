package array

import (
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

// Arguments returns the elements of a text array that is passed as VARIADIC.
func Arguments(a string) []eval.Argument {
	it := Elements(text.Type, a)
	args := make([]eval.Argument, it.count)
	for i := 0; it.Next(); i++ {
		args[i].Text, args[i].Null = it.Value()
	}
	return args
}

// Join is array_to_string. It leaves out NULL elements if the text for them is NULL.
func Join[T any](env *eval.Env, element *codec.Type[T], a, delimiter, forNull string, skipNulls bool) string {
	if skipNulls {
		return ToString(env, element, a, delimiter)
	}
	return ToStringOr(env, element, a, delimiter, forNull)
}

// Split is string_to_array. A NULL delimiter splits s into characters, and fields equal to forNull are NULL.
func Split(env *eval.Env, s, delimiter string, noDelimiter bool, forNull string, noNulls bool) string {
	b, fields := NewBuilder(env, text.Type), text.Split(env, s, delimiter, noDelimiter, forNull, noNulls)
	for fields.Next() {
		b.Add(fields.Value())
	}
	return b.Finish()
}
