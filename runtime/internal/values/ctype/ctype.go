// Package ctype gives characters their case and class, as each of
// PostgreSQL's locale providers does.
package ctype

import (
	"unicode"

	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Provider says whose rules apply.
type Provider uint8

// The providers.
const (
	ASCII       Provider = iota // the C locale
	Libc                        // as in glibc
	Builtin                     // pg_c_utf8
	UnicodeFast                 // pg_unicode_fast
	ICU
)

// Rules are a collation's rules for single characters. They compare with ==.
type Rules struct {
	Provider Provider
	Encoding eval.Encoding
	Turkic   bool // i and I are not a pair
}

// To maps a character to unicode.UpperCase or unicode.LowerCase.
func (r Rules) To(letterCase int, c rune) rune {
	mapped := unicode.To(letterCase, c)
	switch {
	case r.Provider == ASCII && c > unicode.MaxASCII:
		return c
	case r.Turkic && c == 'i' && letterCase == unicode.UpperCase:
		mapped = 'İ'
	case r.Turkic && c == 'I' && letterCase == unicode.LowerCase:
		mapped = 'ı'
	}
	if r.Encoding.Converted() && !r.Storable(mapped) {
		return c
	}
	return mapped
}

// Storable reports whether a single-byte encoding has c.
func (r Rules) Storable(c rune) bool {
	_, ok := r.Encoding.Byte(c)
	return ok
}

// Is reports whether c is in a class.
func (r Rules) Is(class Class, c rune) bool {
	if r.Provider == ASCII && c > unicode.MaxASCII {
		return false
	}
	switch class {
	case Alnum:
		return r.Is(Alpha, c) || r.Is(Digit, c)
	case Alpha:
		return r.isAlpha(c)
	case Digit:
		return unicode.IsDigit(c) && (c <= '9' || r.Provider == ICU || r.Provider == UnicodeFast)
	case Upper:
		return r.hasCase(c, unicode.Lu, unicode.Other_Uppercase, unicode.LowerCase)
	case Lower:
		return r.hasCase(c, unicode.Ll, unicode.Other_Lowercase, unicode.UpperCase)
	case Space:
		return r.isSpace(c)
	case Graph:
		return r.Is(Print, c) && !r.isSpace(c) || r.Provider == ICU && unicode.Is(unicode.Co, c)
	case Print:
		return r.isPrint(c)
	}
	return r.isPunct(c)
}

// Class is a character class whose members depend on the collation.
type Class uint8

// The classes.
const (
	Alnum Class = iota
	Alpha
	Digit
	Upper
	Lower
	Space
	Punct
	Graph
	Print
)

func (r Rules) isAlpha(c rune) bool {
	if isLetter := unicode.IsLetter(c); isLetter || c <= unicode.MaxASCII || r.Provider == ICU {
		return isLetter
	}
	return unicode.In(c, unicode.Nl, unicode.Other_Alphabetic) || r.Provider == Libc && unicode.IsDigit(c)
}

func (r Rules) hasCase(c rune, letters, others *unicode.RangeTable, opposite int) bool {
	return unicode.Is(letters, c) || r.Provider != ICU && unicode.Is(others, c) ||
		r.Provider == Libc && unicode.To(opposite, c) != c
}

func (r Rules) isSpace(c rune) bool {
	switch {
	case r.Provider == Libc && (c == 0x85 || c == 0xA0 || c == 0x2007 || c == 0x202F):
		return false
	case r.Provider == ICU && c >= 0x1C && c <= 0x1F:
		return true
	}
	return unicode.IsSpace(c)
}

func (r Rules) isPunct(c rune) bool {
	switch r.Provider {
	case ICU, UnicodeFast:
		return unicode.IsPunct(c)
	case Libc:
		return (unicode.IsGraphic(c) || unicode.In(c, unicode.Cf, unicode.Co)) && !r.isSpace(c) && !r.Is(Alnum, c)
	}
	return (unicode.IsPunct(c) || unicode.IsSymbol(c)) && !r.isAlpha(c)
}

func (r Rules) isPrint(c rune) bool {
	if r.Provider == ICU {
		return unicode.IsGraphic(c) || unicode.In(c, unicode.Zl, unicode.Zp)
	}
	return unicode.IsGraphic(c) || unicode.In(c, unicode.Cf, unicode.Co)
}
