// Package numtext holds the syntax and the errors that the input functions of
// all number types share.
package numtext

import (
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
)

// Spaces are the characters allowed around a number.
const Spaces = " \t\n\v\f\r"

// Blank reports whether text has nothing but spaces.
func Blank(text string) bool { return strings.TrimLeft(text, Spaces) == "" }

// CutSign removes one leading plus or minus.
func CutSign(text string) (rest string, negative bool) {
	if text != "" && (text[0] == '+' || text[0] == '-') {
		return text[1:], text[0] == '-'
	}
	return text, false
}

// CutBase removes a leading 0x, 0o or 0b.
func CutBase(text string) (rest string, base uint64) {
	if len(text) >= 2 && text[0] == '0' {
		switch text[1] {
		case 'x', 'X':
			return text[2:], 16
		case 'o', 'O':
			return text[2:], 8
		case 'b', 'B':
			return text[2:], 2
		}
	}
	return text, 10
}

// Digit returns the value of a hexadecimal digit, and 16 for any other byte.
func Digit(c byte) uint64 {
	if c-'0' <= 9 {
		return uint64(c - '0')
	}
	if letter := (c | 0x20) - 'a'; letter < 6 {
		return uint64(letter) + 10
	}
	return 16
}

// CutDigits splits text after its leading digits.
func CutDigits(text string, base uint64) (digits, rest string) {
	n := 0
	for n < len(text) && Digit(text[n]) < base {
		n++
	}
	return text[:n], text[n:]
}

// CutGrouped is CutDigits for digits that single underscores may separate, as
// in 1_000 and 0x_ff. It leaves the underscores out.
func CutGrouped(text string, base uint64) (digits, rest string) {
	digits, rest = CutDigits(text, base)
	if digits == "" && base == 10 {
		return "", text
	}
	for len(rest) > 1 && rest[0] == '_' && Digit(rest[1]) < base {
		_, rest = CutDigits(rest[1:], base)
	}
	return strings.ReplaceAll(text[:len(text)-len(rest)], "_", ""), rest
}

// Invalid is the error for text that is no value of the type.
func Invalid(typeName, text string) *fault.Error {
	return fault.Newf(fault.InvalidText, `invalid input syntax for type %s: "%s"`, typeName, text)
}

// OutOfRange is the error for a whole number too large for the type.
func OutOfRange(typeName, text string) *fault.Error {
	return fault.Newf(fault.OutOfRange, `value "%s" is out of range for type %s`, text, typeName)
}
