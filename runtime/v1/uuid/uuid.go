// Package uuid implements the uuid type.
//
// Like everything under runtime/v1, it is for generated code only.
package uuid

import (
	"bytes"
	"database/sql/driver"
	"encoding/binary"
	"encoding/hex"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/typeinfo"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

const size = 16

// Value is a uuid. It converts directly to the types of the common UUID packages.
type Value [size]byte

// Type is uuid.
var Type = &codec.Type[Value]{
	Info:    typeinfo.Of(sqltype.UUID),
	Parse:   func(_ *eval.Env, text string, _ int32) Value { return parse(text) },
	Append:  func(_ *eval.Env, dst []byte, v Value) []byte { return v.append(dst) },
	Receive: func(_ *eval.Env, field string, _ int32) Value { return fromBytes(field, fault.InvalidBinary) },
	Load:    func(_ *eval.Env, datum string) Value { return fromBytes(datum, fault.DataCorrupted) },
	Store:   func(dst []byte, v Value) []byte { return append(dst, v[:]...) },
	Compare: func(a, b Value) int { return bytes.Compare(a[:], b[:]) },
	Hash:    hash,
}

func fromBytes(s, errorCode string) Value {
	if len(s) != size {
		panic(fault.Newf(errorCode, "a uuid has %d bytes, not %d", size, len(s)))
	}
	return Value(chars.Bytes(s))
}

func hash(v Value) uint64 {
	return hashing.Combine(hashing.Word(binary.LittleEndian.Uint64(v[:])), binary.LittleEndian.Uint64(v[8:]))
}

// parse reads 32 digits, perhaps in braces, with a hyphen allowed after every fourth.
func parse(text string) (v Value) {
	s, braced := strings.CutPrefix(text, "{")
	valid := true
	if braced {
		s, valid = strings.CutSuffix(s, "}")
	}
	for i := range v {
		if i > 0 && i%2 == 0 && s != "" && s[0] == '-' {
			s = s[1:]
		}
		if len(s) < 2 {
			valid = false
			break
		}
		high, highOK := chars.HexDigit(s[0])
		low, lowOK := chars.HexDigit(s[1])
		v[i], s, valid = high<<4|low, s[2:], valid && highOK && lowOK
	}
	if !valid || s != "" {
		panic(fault.Newf(fault.InvalidText, `invalid input syntax for type uuid: "%s"`, text))
	}
	return v
}

func (v Value) append(dst []byte) []byte {
	for _, group := range [...][]byte{v[:4], v[4:6], v[6:8], v[8:10]} {
		dst = append(hex.AppendEncode(dst, group), '-')
	}
	return hex.AppendEncode(dst, v[10:])
}

// String returns the standard form, in lower case.
func (v Value) String() string { return string(v.append(nil)) }

// MarshalText implements encoding.TextMarshaler, and so gives a JSON string.
func (v Value) MarshalText() ([]byte, error) { return v.append(nil), nil }

// UnmarshalText accepts every form that PostgreSQL does.
func (v *Value) UnmarshalText(text []byte) error {
	return fault.Catch(func() { *v = parse(string(text)) })
}

// Scan implements sql.Scanner.
func (v *Value) Scan(src any) error { return chars.Scan(v, src) }

// Value implements driver.Valuer.
func (v Value) Value() (driver.Value, error) { return v.String(), nil }
