// Package text implements text, varchar, char(n) and name: their codecs,
// collations, functions and patterns.
//
// Like everything under runtime/v1, it is for generated code only.
package text

import (
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/typeinfo"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

const (
	nameSize = 64

	rightTruncation = "22001"
	nameTooLong     = "42622"
)

// Type is text.
var Type = &codec.Type[string]{
	Info:    typeinfo.Of(sqltype.Text),
	Parse:   parseText,
	Append:  appendText,
	Receive: receiveText,
	Load:    (*eval.Env).Decode,
	Store:   storeText,
	Compare: strings.Compare,
	Hash:    hashing.String,
}

// VarcharType is character varying.
var VarcharType = &codec.Type[string]{
	Info:    typeinfo.Of(sqltype.Varchar),
	Parse:   parseVarchar,
	Append:  appendText,
	Receive: receiveVarchar,
	Load:    (*eval.Env).Decode,
	Store:   storeText,
	Fit:     fitVarchar,
	Compare: strings.Compare,
	Hash:    hashing.String,
}

// BpcharType is character. Its values keep their padding.
var BpcharType = &codec.Type[string]{
	Info:    typeinfo.Of(sqltype.Bpchar),
	Parse:   parseBpchar,
	Append:  appendText,
	Receive: receiveBpchar,
	Load:    (*eval.Env).Decode,
	Store:   storeText,
	Fit:     fitBpchar,
	Compare: compareBpchar,
	Hash:    hashBpchar,
}

// NameType is name.
var NameType = &codec.Type[string]{
	Info:    typeinfo.Of(sqltype.Name),
	Parse:   parseName,
	Append:  appendText,
	Receive: receiveName,
	Load:    loadName,
	Store:   storeName,
	Compare: strings.Compare,
	Hash:    hashing.String,
}

// TrimPad drops trailing spaces, which mean nothing in a char(n).
func TrimPad(s string) string {
	n := len(s)
	for n >= 8 && s[n-8:n] == "        " {
		n -= 8
	}
	for n > 0 && s[n-1] == ' ' {
		n--
	}
	return s[:n]
}

func parseText(_ *eval.Env, s string, _ int32) string     { return s }
func appendText(_ *eval.Env, dst []byte, s string) []byte { return append(dst, s...) }
func storeText(dst []byte, s string) []byte               { return append(dst, s...) }

func receiveText(env *eval.Env, field string, _ int32) string { return chars.Receive(env, field) }

func parseVarchar(env *eval.Env, s string, modifier int32) string {
	return fitVarchar(env, s, modifier, false)
}

func receiveVarchar(env *eval.Env, field string, modifier int32) string {
	return fitVarchar(env, chars.Receive(env, field), modifier, false)
}

func fitVarchar(env *eval.Env, s string, modifier int32, explicit bool) string {
	limit := sqltype.Characters(modifier)
	if limit < 0 || len(s) <= limit {
		return s
	}
	return clip(env, s, limit, explicit, "character varying")
}

// clip cuts s to limit characters. Only an explicit cast may cut more than spaces.
func clip(env *eval.Env, s string, limit int, explicit bool, typeName string) string {
	end := chars.Offset(env, s, limit)
	if !explicit && TrimPad(s[end:]) != "" {
		panic(fault.Newf(rightTruncation, "value too long for type %s(%d)", typeName, limit))
	}
	return s[:end]
}

func parseBpchar(env *eval.Env, s string, modifier int32) string {
	if len(s) == 1 && sqltype.Characters(modifier) == 1 { // a flag, which needs no counting
		return s
	}
	return fitBpchar(env, s, modifier, false)
}

func receiveBpchar(env *eval.Env, field string, modifier int32) string {
	return fitBpchar(env, chars.Receive(env, field), modifier, false)
}

func fitBpchar(env *eval.Env, s string, modifier int32, explicit bool) string {
	width := sqltype.Characters(modifier)
	if width < 0 {
		return s
	}
	missing := width - chars.Count(env, s)
	switch {
	case missing == 0:
		return s
	case missing < 0:
		return clip(env, s, width, explicit, "character")
	}
	b := append(env.Sized(len(s)+missing), s...)
	for range missing {
		b = append(b, ' ')
	}
	return env.Keep(b)
}

func compareBpchar(a, b string) int { return strings.Compare(TrimPad(a), TrimPad(b)) }
func hashBpchar(s string) uint64    { return hashing.String(TrimPad(s)) }

func parseName(env *eval.Env, s string, _ int32) string { return ToName(env, s) }

// ToName casts to name, which holds the whole characters within 63 stored bytes.
func ToName(env *eval.Env, s string) string {
	switch {
	case len(s) < nameSize:
		return s
	case env.Encoding != eval.UTF8:
		return s[:chars.Offset(env, s, nameSize-1)]
	}
	end := nameSize - 1
	for end > 0 && chars.IsContinuation(s[end]) {
		end--
	}
	return s[:end]
}

func receiveName(env *eval.Env, field string, _ int32) string {
	if len(field) >= nameSize {
		panic(fault.Newf(nameTooLong, "identifier too long"))
	}
	return chars.Receive(env, field)
}

func loadName(env *eval.Env, datum string) string {
	end := strings.IndexByte(datum, 0)
	if end < 0 {
		panic(fault.Newf(fault.DataCorrupted, "stored name has no terminator"))
	}
	return env.Decode(datum[:end])
}

func storeName(dst []byte, s string) []byte {
	if len(s) >= nameSize {
		panic(fault.Newf(fault.FeatureNotSupported, "name %q is too long once converted to UTF-8: cast it to text", s))
	}
	return append(append(dst, s...), make([]byte, nameSize-len(s))...)
}
