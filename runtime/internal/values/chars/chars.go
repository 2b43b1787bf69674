// Package chars counts and checks the characters of text in a running query.
// It never fails on damaged UTF-8: a character is a byte and its continuations.
package chars

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

const (
	highBits = 0x8080808080808080

	// notInRepertoire is the SQLSTATE of bytes that are not text.
	notInRepertoire = "22021"
)

// Bytes returns the bytes of s without copying. They must not be written to.
func Bytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// View returns b as a string without copying, valid until b changes.
func View(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// IsContinuation reports whether c is a later byte of a UTF-8 character.
func IsContinuation(c byte) bool { return c&0xC0 == 0x80 }

// IsSpace reports whether input functions take c for white space.
func IsSpace(c byte) bool { return c == ' ' || c-'\t' <= '\r'-'\t' }

// IsASCII reports whether every byte of s is below 128.
func IsASCII(s string) bool {
	var seen uint64
	b := Bytes(s)
	for ; len(b) >= 8; b = b[8:] {
		seen |= binary.LittleEndian.Uint64(b)
	}
	for _, c := range b {
		seen |= uint64(c)
	}
	return seen&highBits == 0
}

// Count returns the number of characters in s.
func Count(env *eval.Env, s string) int {
	n := len(s)
	if env.Encoding == eval.SQLASCII {
		return n
	}
	b := Bytes(s)
	for ; len(b) >= 8; b = b[8:] {
		if w := binary.LittleEndian.Uint64(b); w&highBits != 0 {
			n -= bits.OnesCount64(w &^ (w << 1) & highBits)
		}
	}
	for _, c := range b {
		if IsContinuation(c) {
			n--
		}
	}
	return n
}

// Offset returns the length in bytes of the first n characters of s, or of
// all of them if there are fewer.
func Offset(env *eval.Env, s string, n int) int {
	switch {
	case n <= 0:
		return 0
	case n >= len(s):
		return len(s)
	case env.Encoding == eval.SQLASCII || IsASCII(s[:n]):
		return n
	}
	for i := range len(s) {
		if !IsContinuation(s[i]) {
			n--
			if n < 0 {
				return i
			}
		}
	}
	return len(s)
}

// Width returns the length in bytes of the first character of s, which is not empty.
func Width(env *eval.Env, s string) int {
	n := 1
	for s[0] >= utf8.RuneSelf && env.Encoding != eval.SQLASCII && n < len(s) && IsContinuation(s[n]) {
		n++
	}
	return n
}

// Receive checks bytes that should be text in the database's encoding, and
// converts them for use in a query.
func Receive(env *eval.Env, field string) string {
	if strings.IndexByte(field, 0) >= 0 || env.Encoding == eval.UTF8 && !utf8.ValidString(field) {
		panic(fault.Newf(notInRepertoire, `invalid byte sequence for encoding "%s": % #x`, env.Encoding, firstInvalid(env, field)))
	}
	return env.Decode(field)
}

// firstInvalid returns the first bad character, as long as its first byte claims.
func firstInvalid(env *eval.Env, s string) string {
	for env.Encoding == eval.UTF8 && s[0] != 0 {
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError && size == 1 {
			if claimed := bits.LeadingZeros8(^s[0]); claimed <= utf8.UTFMax {
				size = claimed
			}
			return s[:min(size, len(s))]
		}
		s = s[size:]
	}
	return "\x00"
}

// HexDigit returns the value of a hexadecimal digit.
func HexDigit(c byte) (value byte, ok bool) {
	if c-'0' <= 9 {
		return c - '0', true
	}
	letter := (c | 0x20) - 'a'
	return letter + 10, letter < 6
}

// Span turns substring's arguments into how much to skip and how much to take.
func Span(start, count int32) (skip, take int) {
	if count < 0 {
		panic(errNegativeLength)
	}
	skip = max(int(start)-1, 0)
	return skip, max(int(start)-1+int(count)-skip, 0)
}

var errNegativeLength = &fault.Error{Code: "22011", Message: "negative substring length not allowed"}

// CheckEscape raises an error unless the ESCAPE of a pattern is one character or none.
func CheckEscape(env *eval.Env, escape string) {
	if Count(env, escape) > 1 {
		panic(fault.Newf("22025", "invalid escape string"))
	}
}
