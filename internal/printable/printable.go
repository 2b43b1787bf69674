// Package printable escapes the characters with which names and data could
// steer a terminal, or reorder what it shows.
package printable

import (
	"fmt"
	"io"
	"unicode"
	"unicode/utf8"
)

// Append appends text with those characters escaped, and likewise bytes that are not UTF-8.
func Append(dst, text []byte) []byte { return appendExcept(dst, text, false) }

func appendExcept(dst, text []byte, keepsLayout bool) []byte {
	const letters = "btnvfr"
	for len(text) > 0 {
		c, size := utf8.DecodeRune(text)
		switch invalid := c == utf8.RuneError && size == 1; {
		case !invalid && !steers(c), keepsLayout && (c == '\n' || c == '\t'):
			dst = append(dst, text[:size]...)
		case '\b' <= c && c <= '\r':
			dst = append(dst, '\\', letters[c-'\b'])
		case size == 1:
			dst = fmt.Appendf(dst, `\x%02x`, text[0])
		default:
			dst = fmt.Appendf(dst, `\u%04X`, c)
		}
		text = text[size:]
	}
	return dst
}

func steers(c rune) bool {
	if c <= unicode.MaxLatin1 {
		return unicode.IsControl(c)
	}
	return unicode.In(c, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Lines returns a writer that escapes as Append does, but for newlines and tabs.
// Each write must hold whole characters.
func Lines(w io.Writer) io.Writer { return lines{w} }

type lines struct{ io.Writer }

func (w lines) Write(text []byte) (int, error) {
	if _, err := w.Writer.Write(appendExcept(nil, text, true)); err != nil {
		return 0, err
	}
	return len(text), nil
}
