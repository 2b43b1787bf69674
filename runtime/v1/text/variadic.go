package text

import (
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Printed is what a type's output function gives, which for a boolean or an inet is not what a cast does.
func Printed[T any](env *eval.Env, t *codec.Type[T], v T) string { return t.Text(env, v) }

// Blank stands for a value of which it only matters that it is not NULL.
func Blank[T any](T) string { return "" }

// CountNulls is num_nulls.
func CountNulls(args ...eval.Argument) (n int32) {
	for _, arg := range args {
		if arg.Null {
			n++
		}
	}
	return n
}

// CountValues is num_nonnulls.
func CountValues(args ...eval.Argument) int32 { return int32(len(args)) - CountNulls(args...) }

// ConcatAll is concat.
func ConcatAll(env *eval.Env, args ...eval.Argument) string { return ConcatWith(env, "", args...) }

// ConcatWith is concat_ws.
func ConcatWith(env *eval.Env, separator string, args ...eval.Argument) string {
	size := 0
	for _, arg := range args {
		if !arg.Null {
			size += len(separator) + len(arg.Text)
		}
	}
	b, before := env.Sized(max(size-len(separator), 0)), ""
	for _, arg := range args {
		if !arg.Null {
			b, before = append(append(b, before...), arg.Text...), separator
		}
	}
	return env.Keep(b)
}
