package ranges

import (
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Hull is range_merge of a multirange.
func Hull[T any](env *eval.Env, t *Type[T], r string) string {
	if r == "" {
		return r
	}
	return env.Keep(t.put(env.Buffer(), t.hull(r)))
}

// Merge is range_merge of two ranges.
func Merge[T any](env *eval.Env, t *Type[T], a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return env.Keep(t.put(env.Buffer(), t.merged(t.hull(a), t.hull(b))))
}

// Union is a + b, for ranges.
func Union[T any](env *eval.Env, t *Type[T], a, b string) string {
	if a != "" && b != "" && !Overlaps(t, a, b) && !Adjacent(t, a, b) {
		panic(fault.Newf("22000", "result of range union would not be contiguous"))
	}
	return Merge(env, t, a, b)
}

// MultiUnion is a + b, for multiranges.
func MultiUnion[T any](env *eval.Env, t *Type[T], a, b string) string {
	return t.normalize(env, env.Keep(append(append(env.Sized(len(a)+len(b)), a...), b...)))
}

// Intersect is a * b.
func Intersect[T any](env *eval.Env, t *Type[T], a, b string) string {
	spans := env.Buffer()
	for a != "" && b != "" {
		x, aRest := t.cut(a)
		y, bRest := t.cut(b)
		if t.order(x.lower, y.lower) < 0 {
			x.lower = y.lower
		}
		if t.order(x.upper, y.upper) <= 0 {
			a = aRest
		} else {
			x.upper, b = y.upper, bRest
		}
		spans = t.add(spans, x)
	}
	return env.Keep(spans)
}

// Minus is a - b, for ranges.
func Minus[T any](env *eval.Env, t *Type[T], a, b string) string {
	if a != "" && b != "" {
		if x, y := t.hull(a), t.hull(b); t.order(x.lower, y.lower) < 0 && t.order(x.upper, y.upper) > 0 {
			panic(fault.Newf("22000", "result of range difference would not be contiguous"))
		}
	}
	return MultiMinus(env, t, a, b)
}

// MultiMinus is a - b, for multiranges.
func MultiMinus[T any](env *eval.Env, t *Type[T], a, b string) string {
	spans := env.Buffer()
	for a != "" {
		var x span[T]
		x, a = t.cut(a)
		spans, b = t.subtract(spans, x, b)
	}
	return env.Keep(spans)
}

// subtract appends what is left of x without holes, and returns the holes that may reach past x.
func (t *Type[T]) subtract(dst []byte, x span[T], holes string) (_ []byte, later string) {
	for holes != "" {
		hole, rest := t.cut(holes)
		if t.order(x.upper, hole.lower) < 0 {
			break
		}
		if t.order(x.lower, hole.lower) < 0 {
			dst = t.add(dst, span[T]{x.lower, hole.lower.flipped()})
		}
		if t.order(x.upper, hole.upper) <= 0 {
			return dst, holes
		}
		holes = rest
		if t.order(x.lower, hole.upper) <= 0 {
			x.lower = hole.upper.flipped()
		}
	}
	return t.add(dst, x), holes
}
