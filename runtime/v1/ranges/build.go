package ranges

import (
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/array"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Make is a range's constructor. A NULL bound is infinite.
func Make[T any](env *eval.Env, t *Type[T], lower T, noLower bool, upper T, noUpper bool, brackets string, noBrackets bool) string {
	switch {
	case noBrackets:
		panic(fault.Newf("22000", "range constructor flags argument must not be null"))
	case brackets != "[)" && brackets != "[]" && brackets != "(]" && brackets != "()":
		panic(fault.Newf("42601", "invalid range bound flags"))
	}
	s := span[T]{
		bound[T]{value: lower, infinite: noLower, inclusive: !noLower && brackets[0] == '['},
		bound[T]{value: upper, infinite: noUpper, inclusive: !noUpper && brackets[1] == ']', isUpper: true},
	}
	return env.Keep(t.addChecked(env.Buffer(), s))
}

// Collect is a multirange's constructor, given an array of ranges.
func Collect[T any](env *eval.Env, t *Type[T], ranges string) string {
	if dims, _ := array.NDims(ranges); dims > 1 {
		panic(fault.Newf("21000", "multiranges cannot be constructed from multidimensional arrays"))
	}
	spans := env.Buffer()
	for it := array.Elements(t.Range, ranges); it.Next(); {
		r, null := it.Value()
		if null {
			panic(fault.Newf("22004", "multirange values cannot contain null members"))
		}
		spans = append(spans, r...)
	}
	return t.normalize(env, env.Keep(spans))
}

// Accumulate is the step of range_agg and range_intersect_agg.
func Accumulate(_ *eval.Env, dst []byte, t *codec.Type[string], r string, null bool) []byte {
	if null {
		return dst
	}
	return stored.AppendField(dst, t.Store, r)
}

// UnionOf finishes range_agg, given what Accumulate wrote.
func UnionOf[T any](env *eval.Env, t *Type[T], inputs string) string {
	spans := env.Sized(len(inputs))
	for inputs != "" {
		r, _, rest := stored.CutField(inputs)
		spans, inputs = append(spans, r...), rest
	}
	return t.normalize(env, env.Keep(spans))
}

// IntersectionOf finishes range_intersect_agg.
func IntersectionOf[T any](env *eval.Env, t *Type[T], inputs string) string {
	common, _, inputs := stored.CutField(inputs)
	for inputs != "" && common != "" {
		r, _, rest := stored.CutField(inputs)
		common, inputs = Intersect(env, t, common, r), rest
	}
	return common
}

// Iterator yields the ranges of a multirange.
type Iterator struct{ current, rest string }

// Unnest is unnest.
func Unnest(r string) Iterator { return Iterator{rest: r} }

// Next moves to the next range, and reports whether there is one.
func (it *Iterator) Next() bool {
	if it.rest == "" {
		return false
	}
	_, _, rest := stored.CutField(it.rest[1:])
	_, _, rest = stored.CutField(rest)
	it.current, it.rest = it.rest[:len(it.rest)-len(rest)], rest
	return true
}

// Value returns the current range.
func (it *Iterator) Value() string { return it.current }
