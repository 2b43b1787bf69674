package ranges

import (
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/rowio"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

const emptyWord = "empty"

func cutEmpty(s string) (rest string, found bool) {
	if len(s) >= len(emptyWord) && strings.EqualFold(s[:len(emptyWord)], emptyWord) {
		return s[len(emptyWord):], true
	}
	return s, false
}

func (t *Type[T]) parse(env *eval.Env, literal string, _ int32) string {
	return env.Keep(t.addLiteral(env, env.Buffer(), literal))
}

func (t *Type[T]) addLiteral(env *eval.Env, dst []byte, literal string) []byte {
	rest, isEmpty := cutEmpty(rowio.TrimSpace(literal))
	if isEmpty && rowio.TrimSpace(rest) == "" {
		return dst
	}
	expect := func(marks string) (mark byte) {
		if isEmpty || rest == "" || strings.IndexByte(marks, rest[0]) < 0 {
			panic(errMalformed("range", literal))
		}
		mark, rest = rest[0], rest[1:]
		return mark
	}
	opening := expect("[(")
	lower, hasLower, rest := rowio.Cut(env, rest, rowio.BoundEnds)
	expect(",")
	upper, hasUpper, rest := rowio.Cut(env, rest, rowio.BoundEnds)
	closing := expect("])")
	if rowio.TrimSpace(rest) != "" {
		panic(errMalformed("range", literal))
	}
	s := spanOf[T](flagIf(opening == '[', lowerInclusive) | flagIf(closing == ']', upperInclusive) |
		flagIf(!hasLower, lowerInfinite) | flagIf(!hasUpper, upperInfinite))
	if hasLower {
		s.lower.value = t.subtype.Parse(env, lower, codec.NoModifier)
	}
	if hasUpper {
		s.upper.value = t.subtype.Parse(env, upper, codec.NoModifier)
	}
	return t.addChecked(dst, s)
}

func errMalformed(what, literal string) error {
	return fault.Newf(fault.InvalidText, `malformed %s literal: "%s"`, what, literal)
}

func (t *Type[T]) parseMulti(env *eval.Env, literal string, _ int32) string {
	rest, spans := literal, env.Buffer()
	accept := func(mark string) (found bool) {
		rest, found = strings.CutPrefix(rowio.TrimSpace(rest), mark)
		return found
	}
	require := func(ok bool) {
		if !ok {
			panic(errMalformed("multirange", literal))
		}
	}
	require(accept("{"))
	for first := true; !accept("}"); first = false {
		require(first || accept(","))
		rest = rowio.TrimSpace(rest)
		if after, isEmpty := cutEmpty(rest); isEmpty {
			rest = after
			continue
		}
		size := literalSize(rest)
		require(size > 0)
		spans, rest = t.addLiteral(env, spans, rest[:size]), rest[size:]
	}
	require(rowio.TrimSpace(rest) == "")
	return t.normalize(env, env.Keep(spans))
}

// literalSize returns the length of the bracketed range that s starts with, or zero.
func literalSize(s string) int {
	if s == "" || s[0] != '[' && s[0] != '(' {
		return 0
	}
	quoted, escaped := false, false
	for i := 1; i < len(s); i++ {
		switch c := s[i]; {
		case chars.IsSpace(c): // here the server lets a backslash reach past it
		case escaped, c == '\\':
			escaped = !escaped
		case c == '"':
			quoted = !quoted
		case !quoted && (c == ']' || c == ')'):
			return i + 1
		}
	}
	return 0
}

func (t *Type[T]) append(env *eval.Env, dst []byte, r string) []byte {
	if r == "" {
		return append(dst, emptyWord...)
	}
	return t.appendSpans(env, dst, r)
}

func (t *Type[T]) appendMulti(env *eval.Env, dst []byte, r string) []byte {
	return append(t.appendSpans(env, append(dst, '{'), r), '}')
}

func (t *Type[T]) appendSpans(env *eval.Env, dst []byte, r string) []byte {
	for start := len(dst); r != ""; env.CheckSize(len(dst) - start) {
		var s span[T]
		s, r = t.cut(r)
		dst = t.appendBound(env, append(dst, "(["[flagIf(s.lower.inclusive, 1)]), s.lower)
		dst = t.appendBound(env, append(dst, ','), s.upper)
		dst = append(dst, ")]"[flagIf(s.upper.inclusive, 1)])
		if r != "" {
			dst = append(dst, ',')
		}
	}
	return dst
}

func (t *Type[T]) appendBound(env *eval.Env, dst []byte, b bound[T]) []byte {
	if b.infinite {
		return dst
	}
	return rowio.QuoteBound(t.subtype.Append(env, dst, b.value), len(dst))
}
