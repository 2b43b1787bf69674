package sqltext

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// malformed stands for an escape that the server refuses. It is not UTF-8, and so no valid value.
const malformed = "\xff"

// unescape returns what the inside of an E'...' string spells.
func unescape(text string) string {
	var value spelling
	for {
		i := strings.IndexAny(text, `\'`)
		if i < 0 || i == len(text)-1 {
			value.text(text)
			return value.String()
		}
		value.text(text[:i])
		c, rest := text[i+1], text[i+2:]
		switch letter := strings.IndexByte("bfnrt", c); {
		case letter >= 0:
			value.text("\b\f\n\r\t"[letter : letter+1])
		case c == 'u':
			rest = value.codePoint(rest, 4)
		case c == 'U':
			rest = value.codePoint(rest, 8)
		case c == 'x' && digits(rest, 16, 1) > 0:
			rest = value.byte(rest, 16, 2)
		case '0' <= c && c <= '7':
			rest = value.byte(text[i+1:], 8, 3)
		default:
			value.text(text[i+1 : i+2])
		}
		text = rest
	}
}

// UnescapeUnicode returns what the value of a string spells when U& comes before it.
func UnescapeUnicode(text, escape string) string {
	var value spelling
	for {
		plain, rest, found := strings.Cut(text, escape)
		value.text(plain)
		switch {
		case !found:
			return value.String()
		case strings.HasPrefix(rest, escape):
			value.text(escape)
			text = rest[len(escape):]
		case strings.HasPrefix(rest, "+"):
			text = value.codePoint(rest[1:], 6)
		default:
			text = value.codePoint(rest, 4)
		}
	}
}

// spelling is a string being unescaped.
type spelling struct {
	bytes []byte
	high  rune // the first half of a surrogate pair
}

func (s *spelling) String() string {
	if s.high != 0 {
		return malformed
	}
	return string(s.bytes)
}

func (s *spelling) text(text string) {
	if s.high != 0 && text != "" {
		s.bytes = append(s.bytes, malformed...)
	}
	s.bytes = append(s.bytes, text...)
}

func digits(text string, base, most int) (n int) {
	for n < min(len(text), most) && strings.Contains("0123456789abcdefABCDEF"[:base+max(0, base-10)], text[n:n+1]) {
		n++
	}
	return n
}

func (s *spelling) byte(text string, base, most int) (rest string) {
	n := digits(text, base, most)
	value, _ := strconv.ParseUint(text[:n], base, 16) // they are digits, and few
	s.text(string([]byte{byte(value)}))
	return text[n:]
}

func (s *spelling) codePoint(text string, length int) (rest string) {
	n := digits(text, 16, length)
	value, _ := strconv.ParseInt(text[:n], 16, 32) // too large a value is no rune either
	switch r := rune(value); {
	case n < length:
		s.text(malformed)
	case s.high == 0 && utf16.IsSurrogate(r):
		s.high = r
	case s.high != 0 && utf16.DecodeRune(s.high, r) != utf8.RuneError:
		s.bytes, s.high = utf8.AppendRune(s.bytes, utf16.DecodeRune(s.high, r)), 0
	case utf8.ValidRune(r):
		s.text(string(r))
	default:
		s.text(malformed)
	}
	return text[n:]
}
