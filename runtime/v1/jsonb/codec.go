package jsonb

import (
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/typeinfo"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
)

// Type is jsonb.
var Type = &codec.Type[string]{
	Info:       typeinfo.Of(sqltype.JSONB),
	Parse:      func(env *eval.Env, text string, _ int32) string { return FromText(env, text) },
	Append:     appendValue,
	AppendJSON: appendValue,
	Receive:    receive,
	Load:       func(_ *eval.Env, datum string) string { return outer(datum).data },
	Store:      store,
	Compare:    func(a, b string) int { return compare(strings.Compare, outer(a), outer(b), 0) },
	Hash:       func(v string) uint64 { return root(v).hash(0) },
}

// TextType is json.
var TextType = &codec.Type[string]{
	Info:       typeinfo.Of(sqltype.JSON),
	Parse:      func(_ *eval.Env, text string, _ int32) string { return validated(text) },
	Append:     appendVerbatim,
	AppendJSON: appendVerbatim,
	Receive:    func(env *eval.Env, field string, _ int32) string { return validated(chars.Receive(env, field)) },
	Load:       (*eval.Env).Decode,
	Store:      store,
}

func store(dst []byte, v string) []byte                       { return append(dst, v...) }
func appendVerbatim(_ *eval.Env, dst []byte, v string) []byte { return append(dst, v...) }
func appendValue(env *eval.Env, dst []byte, v string) []byte  { return root(v).append(env, dst, 0) }

func validated(text string) string {
	parse(nil, text).release()
	return text
}

func receive(env *eval.Env, field string, _ int32) string {
	const version = 1
	if field == "" {
		panic(fault.ErrShortField)
	}
	if field[0] != version {
		panic(fault.Newf(fault.InvalidBinary, "unsupported jsonb version number %d", field[0]))
	}
	return FromText(env, chars.Receive(env, field[1:]))
}

// ToText is the cast to json.
func ToText(env *eval.Env, v string) string { return env.Keep(appendValue(env, env.Buffer(), v)) }

func (n node) append(env *eval.Env, dst []byte, depth int) []byte {
	switch n.kind {
	case stringKind:
		return chars.AppendJSON(dst, env.Decode(n.data))
	case numberKind:
		dst = numeric.Type.Append(env, dst, n.number())
		env.CheckSize(len(dst)) // a few stored bytes can print as thousands of zeros
		return dst
	case falseKind, trueKind, nullKind:
		return append(dst, literals[n.kind]...)
	}
	checkDepth(depth)
	c, brackets := n.open(), "[]"
	keys, values := c.from(0), c.from(0)
	if n.kind == objectKind {
		values, brackets = c.from(c.count), "{}"
	}
	dst = append(dst, brackets[0])
	for i := range c.count {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		if n.kind == objectKind {
			dst = append(chars.AppendJSON(dst, env.Decode(keys.next().data)), ": "...)
		}
		dst = values.next().append(env, dst, depth+1)
	}
	return append(dst, brackets[1])
}
