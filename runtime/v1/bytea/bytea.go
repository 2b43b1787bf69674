// Package bytea implements binary strings.
//
// Like everything under runtime/v1, it is for generated code only.
package bytea

import (
	"encoding/hex"
	"strings"
	"unicode/utf8"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/typeinfo"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

const hexPrefix = `\x`

// Type is bytea.
var Type = &codec.Type[string]{
	Info:    typeinfo.Of(sqltype.Bytea),
	Parse:   parse,
	Append:  appendText,
	Receive: func(_ *eval.Env, field string, _ int32) string { return field },
	Load:    func(_ *eval.Env, datum string) string { return datum },
	Store:   func(dst []byte, v string) []byte { return append(dst, v...) },
	Compare: strings.Compare,
	Hash:    hashing.String,
}

func parse(env *eval.Env, text string, _ int32) string {
	if digits, ok := strings.CutPrefix(text, hexPrefix); ok {
		return decodeHex(env, digits)
	}
	return decodeEscape(env, text)
}

func appendText(_ *eval.Env, dst []byte, v string) []byte {
	return hex.AppendEncode(append(dst, hexPrefix...), chars.Bytes(v))
}

// Length is length and octet_length.
func Length(v string) int32 { return int32(len(v)) }

// BitLength is bit_length.
func BitLength(v string) int32 {
	if len(v) >= 1<<28 {
		panic(fault.Newf(fault.OutOfRange, "integer out of range"))
	}
	return 8 * int32(len(v))
}

// Position is position(part IN v).
func Position(v, part string) int32 { return int32(strings.Index(v, part) + 1) }

// Substring is substring(v FROM start FOR count).
func Substring(v string, start, count int32) string {
	skip, take := chars.Span(start, count)
	v = v[min(skip, len(v)):]
	return v[:min(take, len(v))]
}

// SubstringFrom is substring(v FROM start).
func SubstringFrom(v string, start int32) string { return v[min(max(int(start)-1, 0), len(v)):] }

// GetByte is get_byte.
func GetByte(v string, index int32) int32 {
	checkIndex(int64(index), len(v))
	return int32(v[index])
}

// ConvertFrom is convert_from.
func ConvertFrom(env *eval.Env, v, encoding string) string {
	text := inEncoding(env, encoding, func() string { return chars.Receive(env, v) })
	env.Encode(text) // raises an error if the database could not hold it
	return text
}

// Convert is convert.
func Convert(env *eval.Env, v, from, to string) string {
	return ConvertTo(env, inEncoding(env, from, func() string { return chars.Receive(env, v) }), to)
}

// LengthIn is the length in characters of text in an encoding.
func LengthIn(env *eval.Env, v, encoding string) int32 {
	return int32(utf8.RuneCountInString(inEncoding(env, encoding, func() string { return chars.Receive(env, v) })))
}

// ConvertTo is convert_to.
func ConvertTo(env *eval.Env, text, encoding string) string {
	return inEncoding(env, encoding, func() string { return env.Encode(text) })
}

// inEncoding runs convert as if the database had the named encoding.
func inEncoding(env *eval.Env, name string, convert func() string) string {
	defer func(original eval.Encoding) { env.Encoding = original }(env.Encoding)
	name = strings.ToUpper(name)
	switch {
	case env.Encoding == eval.SQLASCII:
		panic(fault.Newf(fault.FeatureNotSupported, "encoding conversion is not supported in a SQL_ASCII database"))
	case name == "UTF8" || name == "UTF-8":
		env.Encoding = eval.UTF8
	case name == env.Encoding.String():
	case name == "LATIN1" && env.Encoding == eval.UTF8:
		env.Encoding = eval.Latin1
	case name == "WIN1252" && env.Encoding == eval.UTF8:
		env.Encoding = eval.Win1252
	default:
		panic(fault.Newf(fault.FeatureNotSupported, `conversion between "%s" and "%s" is not supported`, name, env.Encoding))
	}
	return convert()
}
