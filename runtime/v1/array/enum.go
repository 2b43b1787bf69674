package array

import (
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// OfEnum is enum_range of one argument, which only gives the type.
func OfEnum(env *eval.Env, enum *codec.Type[int32], _ int32, _ bool) string {
	return OfEnumBetween(env, enum, 0, true, 0, true)
}

// OfEnumBetween is enum_range, in which NULL stands for that end of the enum.
func OfEnumBetween(env *eval.Env, enum *codec.Type[int32], first int32, fromStart bool, last int32, toEnd bool) string {
	values := NewBuilder(env, enum)
	for v := range int32(len(enum.Labels)) {
		if (fromStart || v >= first) && (toEnd || v <= last) {
			values.Add(v, false)
		}
	}
	return values.Finish()
}
