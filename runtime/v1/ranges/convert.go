package ranges

import (
	"github.com/pgspecialize/specialize/runtime/pg"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Export converts a range for a caller. convert must copy what it keeps of a string.
func Export[T, U any](t *Type[T], r string, convert func(T) U) pg.Range[U] {
	if r == "" {
		return pg.Range[U]{Empty: true}
	}
	s, _ := t.cut(r)
	export := func(b bound[T]) pg.Null[U] {
		if b.infinite {
			return pg.Null[U]{}
		}
		return pg.Some(convert(b.value))
	}
	return pg.Range[U]{Lower: export(s.lower), Upper: export(s.upper), LowerInclusive: s.lower.inclusive, UpperInclusive: s.upper.inclusive}
}

// ExportMulti is Export for a multirange.
func ExportMulti[T, U any](t *Type[T], r string, convert func(T) U) pg.Multirange[U] {
	result := pg.Multirange[U]{}
	for it := Unnest(r); it.Next(); {
		result = append(result, Export(t, it.Value(), convert))
	}
	return result
}

// Import converts a caller's range.
func Import[T, U any](env *eval.Env, t *Type[T], r pg.Range[U], convert func(U) T) string {
	if r.Empty {
		return ""
	}
	side := func(v pg.Null[U], inclusive, isUpper bool) bound[T] {
		if !v.Valid {
			return bound[T]{infinite: true, isUpper: isUpper}
		}
		return bound[T]{value: convert(v.V), inclusive: inclusive, isUpper: isUpper}
	}
	s := span[T]{side(r.Lower, r.LowerInclusive, false), side(r.Upper, r.UpperInclusive, true)}
	return env.Keep(t.addChecked(env.Buffer(), s))
}

// ImportMulti converts a caller's multirange, whose ranges may overlap and be in any order.
func ImportMulti[T, U any](env *eval.Env, t *Type[T], ranges pg.Multirange[U], convert func(U) T) string {
	spans := env.Buffer()
	for _, r := range ranges {
		spans = append(spans, Import(env, t, r, convert)...)
	}
	return t.normalize(env, env.Keep(spans))
}
