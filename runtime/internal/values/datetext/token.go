// Package datetext reads dates, times and intervals as people write them.
//
// It reads a subset of what PostgreSQL does, and gives the same meaning to all
// that it reads.
package datetext

import (
	"errors"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
)

// The ways in which text can be wrong. Callers word them for their type.
var (
	ErrSyntax    = errors.New("invalid syntax")
	ErrRange     = errors.New("field out of range")
	ErrOffset    = errors.New("time zone displacement out of range")
	ErrAmbiguous = errors.New("field order unknown")
)

type tokenKind uint8

const (
	number   tokenKind = iota // 20240131, 1.5
	clock                     // 10:30:00.5
	compound                  // 2024-01-31, 31-jan-2024, europe/paris, utc+3
	word                      // january, -infinity
	signed                    // +05:30, -1.5, -1-2
)

type token struct {
	kind tokenKind
	text string // in lower case
}

// PostgreSQL's limits, the second as it is for the type that allows least.
const (
	maxTokens     = 25
	maxDateLength = 128
)

// ignored has what may lie between tokens: spaces, and the punctuation that starts none.
const ignored = " \t\n\v\f\r!\"#$%&'()*,/:;<=>?@[\\]^_`{|}~"

func isDigit(c byte) bool  { return c-'0' <= 9 }
func isLetter(c byte) bool { return c-'a' <= 'z'-'a' }

// Classes of character that skip can pass over.
const (
	digits = 1 << iota
	letters
)

// skip returns the first position from i whose byte is in none of the classes, nor in extra.
func skip(s string, i, classes int, extra string) int {
	for ; i < len(s); i++ {
		c := s[i]
		if (classes&digits == 0 || !isDigit(c)) && (classes&letters == 0 || !isLetter(c)) && strings.IndexByte(extra, c) < 0 {
			break
		}
	}
	return i
}

func at(s string, i int) byte {
	if i < len(s) {
		return s[i]
	}
	return 0
}

func allDigits(s string) bool { return s != "" && skip(s, 0, digits, "") == len(s) }

// tokenize appends the tokens of s. With a byte more for each, they must fit in room.
func tokenize(tokens []token, s string, room int) ([]token, error) {
	for i := range len(s) {
		if s[i] >= 0x80 {
			return nil, ErrSyntax
		}
	}
	for s = strings.ToLower(s); ; {
		s = s[skip(s, 0, 0, ignored):]
		if s == "" {
			return tokens, nil
		}
		if (s[0] == '+' || s[0] == '-') && chars.IsSpace(at(s, 1)) {
			s = s[:1] + strings.TrimLeft(s[1:], " \t\n\v\f\r")
		}
		kind, end := nextToken(s)
		room -= end + 1
		if end == 0 || room < 0 || len(tokens) == maxTokens-1 {
			return nil, ErrSyntax
		}
		tokens, s = append(tokens, token{kind, s[:end]}), s[end:]
	}
}

// nextToken measures the token that s starts with. Its length is zero if there is none.
func nextToken(s string) (kind tokenKind, length int) {
	switch c := s[0]; {
	case isDigit(c):
		return numericToken(s)
	case c == '.':
		return number, skip(s, 1, digits, "")
	case isLetter(c):
		end := skip(s, 0, letters, "")
		next := at(s, end)
		if next == '-' || next == '/' || next == '.' || (next == '+' || isDigit(next)) && !isKeyword(s[:end]) {
			return compound, skip(s, end, digits|letters, "+-/_.:")
		}
		return word, end
	case c != '+' && c != '-':
	case isDigit(at(s, 1)):
		return signed, skip(s, 1, digits, ":.-")
	case isLetter(at(s, 1)):
		return word, skip(s, 1, letters, "")
	}
	return word, 0
}

func numericToken(s string) (kind tokenKind, length int) {
	end := skip(s, 0, digits, "")
	switch at(s, end) {
	case ':':
		return clock, skip(s, end, digits, ":.")
	case '-', '/', '.':
	default:
		return number, end
	}
	separator := s[end : end+1]
	if !isDigit(at(s, end+1)) {
		return compound, skip(s, end, digits|letters, separator)
	}
	end = skip(s, end+1, digits, "")
	switch {
	case at(s, end) == separator[0]:
		return compound, skip(s, end, digits, separator)
	case separator == ".":
		return number, end
	}
	return compound, end
}

// natural reads digits as a number that fits in a signed integer of the given size.
func natural(s string, bits int) (int64, error) {
	if !allDigits(s) {
		return 0, ErrSyntax
	}
	n, err := strconv.ParseInt(s, 10, bits)
	if err != nil {
		return 0, ErrRange
	}
	return n, nil
}

// cutFraction splits "12.5" into "12" and 0.5.
func cutFraction(s string) (whole string, fraction float64, err error) {
	whole, decimals, found := strings.Cut(s, ".")
	if !found {
		return s, 0, nil
	}
	if !allDigits(decimals) {
		return "", 0, ErrSyntax
	}
	fraction, err = strconv.ParseFloat(s[len(whole):], 64)
	return whole, fraction, err
}
