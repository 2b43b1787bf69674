// Package citext implements the extension's type: text that compares without regard to case.
//
// What lower case means depends on the database, but comparing has no Env to ask. So a value
// whose lower case is not that of ASCII carries it along, after a zero byte.
//
// Like everything under runtime/v1, it is for generated code only.
package citext

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/typeinfo"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

const separator = "\x00"

// Type is citext.
var Type = &codec.Type[string]{
	Info:    typeinfo.Of(sqltype.Citext),
	Parse:   func(env *eval.Env, s string, _ int32) string { return FromText(env, s) },
	Append:  func(_ *eval.Env, dst []byte, v string) []byte { return append(dst, ToText(v)...) },
	Receive: func(env *eval.Env, field string, _ int32) string { return FromText(env, chars.Receive(env, field)) },
	Load:    func(env *eval.Env, datum string) string { return FromText(env, env.Decode(datum)) },
	Store:   text.Type.Store,
	Compare: compare,
	Hash:    hash,
	Fold:    Fold,
}

// FromText is the cast from text.
func FromText(env *eval.Env, s string) string {
	if env.Collation == "" || text.HasPlainCase(env, s) || strings.Contains(s, separator) {
		return s
	}
	lower := text.Lower(text.NewCollator(env, ""), s)
	if compare(s, separator+lower) == 0 {
		return s
	}
	return env.Keep(append(append(append(env.Sized(len(s)+1+len(lower)), s...), separator...), lower...))
}

// FromBpchar is the cast from char(n).
func FromBpchar(env *eval.Env, s string) string { return FromText(env, text.TrimPad(s)) }

// FromBool is the cast from boolean.
func FromBool(b bool) string { return strconv.FormatBool(b) }

// ToText is the cast to text.
func ToText(v string) string {
	s, _, _ := strings.Cut(v, separator)
	return s
}

// Fold returns the text that v is compared by.
func Fold(v string) string {
	s, table := significant(v)
	for i := range len(s) {
		if table[s[i]] != s[i] {
			return chars.View(table.append(make([]byte, 0, len(s)), s))
		}
	}
	return s
}

// SortKey returns a value whose order is that of v under a collation.
func SortKey(c *text.Collator, v string) string { return separator + c.Key(Fold(v)) }

// byteMap replaces each byte by another.
type byteMap [256]byte

var unchanged, lowered = byteMaps()

func byteMaps() (same, lower byteMap) {
	for c := range same {
		same[c], lower[c] = byte(c), byte(c)
		if 'A' <= c && c <= 'Z' {
			lower[c] += 'a' - 'A'
		}
	}
	return same, lower
}

func (m *byteMap) append(dst []byte, s string) []byte {
	for i := range len(s) {
		dst = append(dst, m[s[i]])
	}
	return dst
}

// significant returns the part of v that counts, and how to make lower case of it.
func significant(v string) (string, *byteMap) {
	if at := strings.IndexByte(v, 0); at >= 0 {
		return v[at+1:], &unchanged
	}
	return v, &lowered
}

func compare(a, b string) int {
	a, inA := significant(a)
	b, inB := significant(b)
	for i := range min(len(a), len(b)) {
		if x, y := inA[a[i]], inB[b[i]]; x != y {
			return cmp.Compare(x, y)
		}
	}
	return cmp.Compare(len(a), len(b))
}

func hash(v string) uint64 {
	var room [128]byte
	s, table := significant(v)
	return hashing.String(chars.View(table.append(room[:0], s)))
}
