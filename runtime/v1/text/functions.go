package text

import (
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/v1/bytea"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Concat is a || b, for text or bytea.
func Concat(env *eval.Env, a, b string) string {
	return env.Keep(append(append(env.Sized(len(a)+len(b)), a...), b...))
}

// Length is length.
func Length(env *eval.Env, s string) int32 { return int32(chars.Count(env, s)) }

// BpcharLength is length of a char(n), which does not count padding.
func BpcharLength(env *eval.Env, s string) int32 { return Length(env, TrimPad(s)) }

// BpcharToName is the cast from char(n) to name.
func BpcharToName(env *eval.Env, s string) string { return TrimPad(ToName(env, s)) }

// OctetLength is octet_length.
func OctetLength(env *eval.Env, s string) int32 { return int32(len(env.Encode(s))) }

// BitLength is bit_length.
func BitLength(env *eval.Env, s string) int32 { return bytea.BitLength(env.Encode(s)) }

// Position is strpos.
func Position(env *eval.Env, s, part string) int32 {
	i := strings.Index(s, part)
	if i < 0 {
		return 0
	}
	return Length(env, s[:i]) + 1
}

// StartsWith is starts_with.
func StartsWith(s, prefix string) bool { return strings.HasPrefix(s, prefix) }

// Replace is replace.
func Replace(env *eval.Env, s, from, to string) string {
	before, after, found := strings.Cut(s, from)
	if from == "" || !found {
		return s
	}
	b := env.Sized(len(s) + strings.Count(s, from)*(len(to)-len(from)))
	for ; found; before, after, found = strings.Cut(after, from) {
		b = append(append(b, before...), to...)
	}
	return env.Keep(append(b, before...))
}

// Translate is translate.
func Translate(env *eval.Env, s, from, to string) string {
	b := env.Buffer()
	for s != "" {
		width := chars.Width(env, s)
		if i := strings.Index(from, s[:width]); i < 0 {
			b = append(b, s[:width]...)
		} else {
			b = append(b, Substring(env, to, Length(env, from[:i])+1, 1)...)
		}
		s = s[width:]
	}
	return env.Keep(b)
}

// Repeat is repeat.
func Repeat(env *eval.Env, s string, count int32) string {
	size := len(s) * int(max(count, 0))
	b := env.Sized(size)
	for len(b) < size {
		b = append(b, s...)
	}
	return env.Keep(b)
}

// Reverse is reverse.
func Reverse(env *eval.Env, s string) string {
	b := env.Sized(len(s))[:len(s)]
	for s != "" {
		width := chars.Width(env, s)
		copy(b[len(s)-width:], s[:width])
		s = s[width:]
	}
	return env.Keep(b)
}

// ASCII is ascii.
func ASCII(env *eval.Env, s string) int32 {
	switch {
	case s == "":
		return 0
	case env.Encoding != eval.UTF8:
		return int32(env.Encode(s[:chars.Width(env, s)])[0])
	}
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

// Chr is chr.
func Chr(env *eval.Env, code int32) string {
	switch {
	case code < 0:
		panic(fault.Newf(fault.InvalidParameter, "character number must be positive"))
	case code == 0:
		panic(fault.Newf(fault.LimitExceeded, "null character not permitted"))
	case code > utf8.MaxRune || code > 0xFF && env.Encoding != eval.UTF8:
		panic(fault.Newf(fault.LimitExceeded, "requested character too large for encoding: %d", code))
	case !utf8.ValidRune(code):
		panic(fault.Newf(fault.LimitExceeded, "requested character not valid for encoding: %d", code))
	case env.Encoding != eval.UTF8:
		return env.Decode(env.Keep(append(env.Buffer(), byte(code))))
	}
	return env.Keep(utf8.AppendRune(env.Buffer(), code))
}

// ToHex4 is to_hex of an integer.
func ToHex4(env *eval.Env, n int32) string { return ToHex8(env, int64(uint32(n))) }

// ToHex8 is to_hex of a bigint.
func ToHex8(env *eval.Env, n int64) string {
	return inBase(env, n, 16)
}

// ToBinary is to_bin.
func ToBinary[T int32 | int64](env *eval.Env, n T) string { return inBase(env, n, 2) }

// ToOctal is to_oct.
func ToOctal[T int32 | int64](env *eval.Env, n T) string { return inBase(env, n, 8) }

func inBase[T int32 | int64](env *eval.Env, n T, base int) string {
	unused := 64 - 8*unsafe.Sizeof(n)
	return env.Keep(strconv.AppendUint(env.Buffer(), uint64(n)<<unused>>unused, base))
}

// QuoteLiteral is quote_literal.
func QuoteLiteral(env *eval.Env, s string) string {
	b := env.Buffer()
	if strings.Contains(s, `\`) {
		b = append(b, 'E')
	}
	b = append(b, '\'')
	for _, c := range []byte(s) {
		b = append(b, c)
		if c == '\'' || c == '\\' {
			b = append(b, c)
		}
	}
	return env.Keep(append(b, '\''))
}
