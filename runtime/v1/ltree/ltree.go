// Package ltree implements the extension's types. Each is held as its text.
//
// Like everything under runtime/v1, it is for generated code only.
package ltree

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/held"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/internal/values/typeinfo"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

const (
	syntaxError  = "42601"
	maxLabelSize = 1000
	storedAlign  = 8
)

// Type is ltree.
var Type = held.AsText(typeinfo.Of(sqltype.Ltree), codec.Type[string]{
	Parse: func(env *eval.Env, text string, _ int32) string { return parse(env, text) },
	Receive: func(env *eval.Env, field string, _ int32) string {
		return parse(env, held.Versioned(env, field, "ltree"))
	},
	Load:    load,
	Compare: compare,
	Hash:    hashing.String,
})

// parse takes any character beyond ASCII for a letter, which on the server depends on the locale.
func parse(env *eval.Env, text string) string {
	labelStart := 0
	for i, c := range []byte(text) {
		switch {
		case c == '.' && i > labelStart:
			labelStart = i + 1
		case c < utf8.RuneSelf && c != '_' && c != '-' && c-'0' > 9 && (c|0x20)-'a' > 'z'-'a':
			panic(fault.Newf(syntaxError, "ltree syntax error at character %d", chars.Count(env, text[:i+1])))
		case i-labelStart >= maxLabelSize && chars.Count(env, text[labelStart:i+1]) > maxLabelSize:
			panic(fault.Newf("42622", "label string is too long"))
		}
	}
	if strings.HasSuffix(text, ".") {
		panic(fault.Newf(syntaxError, "ltree syntax error"))
	}
	return text
}

// load reads the number of labels, and then each label after its length.
func load(env *eval.Env, datum string) string {
	held.Require(len(datum) >= 2, "ltree")
	b, at := env.Buffer(), storedAlign-stored.HeaderSize
	for i := range held.Uint16(datum, 0) {
		size := int(held.Uint16(part(datum, at, 2), 0))
		if i > 0 {
			b = append(b, '.')
		}
		b, at = append(b, part(datum, at+2, size)...), at+stored.Align(2+size, storedAlign)
	}
	return env.Decode(env.Keep(b))
}

func part(datum string, start, size int) string {
	held.Require(start+size <= len(datum), "value of extension ltree")
	return datum[start : start+size]
}

// compare orders label by label.
func compare(a, b string) int {
	for a != "" && b != "" {
		x, restA, _ := strings.Cut(a, ".")
		y, restB, _ := strings.Cut(b, ".")
		if x != y {
			return strings.Compare(x, y)
		}
		a, b = restA, restB
	}
	return cmp.Compare(len(a), len(b))
}

// Levels is nlevel.
func Levels(path string) int32 { return int32(strings.Count(path, ".") + min(len(path), 1)) }

// IsAncestor is a @> b.
func IsAncestor(a, b string) bool {
	rest, found := strings.CutPrefix(b, a)
	return found && (a == "" || rest == "" || rest[0] == '.')
}

// IsDescendant is a <@ b.
func IsDescendant(a, b string) bool { return IsAncestor(b, a) }

// Concat is a || b.
func Concat(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "." + b
}

// Append is path || text.
func Append(env *eval.Env, path, text string) string { return Concat(path, parse(env, text)) }

// Prepend is text || path.
func Prepend(env *eval.Env, text, path string) string { return Concat(parse(env, text), path) }
