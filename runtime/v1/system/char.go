package system

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/held"
	"github.com/pgspecialize/specialize/runtime/internal/values/typeinfo"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// CharType is "char", a single byte.
var CharType = held.AsBytes(sqltype.Char, codec.Type[string]{
	Parse:   func(env *eval.Env, text string, _ int32) string { return ToChar(env, text) },
	Append:  func(_ *eval.Env, dst []byte, v string) []byte { return append(dst, CharText(v)...) },
	Receive: func(_ *eval.Env, field string, _ int32) string { return held.Exactly(field, 1) },
	Compare: strings.Compare,
})

// ToChar is the cast from text.
func ToChar(env *eval.Env, text string) string {
	if len(text) == 4 && text[0] == '\\' {
		if n, err := strconv.ParseUint(text[1:], 8, 16); err == nil {
			return string([]byte{byte(n)})
		}
	}
	return cmp.Or(env.Encode(text), "\x00")[:1]
}

// CharText is the cast to text.
func CharText(v string) string {
	switch {
	case v[0] == 0:
		return ""
	case v[0] >= utf8.RuneSelf:
		return fmt.Sprintf(`\%o`, v[0])
	}
	return v
}

// CharCode is the cast to integer.
func CharCode(v string) int32 { return int32(int8(v[0])) }

// CharOf is the cast from integer.
func CharOf(code int32) string {
	if code != int32(int8(code)) {
		panic(fault.Newf(fault.OutOfRange, `"char" out of range`))
	}
	return string([]byte{byte(code)})
}

// RefcursorType is refcursor, the name of a cursor.
var RefcursorType = held.AsText(typeinfo.Of(sqltype.Refcursor), codec.Type[string]{
	Receive: func(env *eval.Env, field string, _ int32) string { return chars.Receive(env, field) },
	Load:    (*eval.Env).Decode,
})
