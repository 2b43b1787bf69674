package eval

import (
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
)

const untranslatable = "22P05"

var encodingNames = [...]string{UTF8: "UTF8", SQLASCII: "SQL_ASCII", Latin1: "LATIN1", Win1252: "WIN1252"}

// String returns PostgreSQL's name for the encoding.
func (e Encoding) String() string { return encodingNames[e] }

// Converted reports whether stored text differs from text in a running query.
func (e Encoding) Converted() bool { return e >= Latin1 }

func (e Encoding) charmap() *charmap.Charmap {
	if e == Latin1 {
		return charmap.ISO8859_1
	}
	return charmap.Windows1252
}

// Decode converts text in the database's encoding for use in a query.
func (e *Env) Decode(stored string) string {
	if !e.Encoding.Converted() {
		return stored
	}
	return e.decode(stored)
}

func (e *Env) decode(stored string) string {
	b, table := e.Buffer(), e.Encoding.charmap()
	for _, c := range []byte(stored) {
		r := table.DecodeByte(c)
		if r == utf8.RuneError {
			panic(fault.Newf(untranslatable,
				`character with byte sequence 0x%02x in encoding "%s" has no equivalent in encoding "UTF8"`, c, e.Encoding))
		}
		b = utf8.AppendRune(b, r)
	}
	return e.Keep(b)
}

// Encode is the inverse of Decode, for functions that see stored bytes.
func (e *Env) Encode(text string) string {
	if !e.Encoding.Converted() {
		return text
	}
	b, table := e.Buffer(), e.Encoding.charmap()
	for _, r := range text {
		c, ok := table.EncodeRune(r)
		if !ok {
			panic(fault.Newf(untranslatable,
				`character with byte sequence % #02x in encoding "UTF8" has no equivalent in encoding "%s"`, string(r), e.Encoding))
		}
		b = append(b, c)
	}
	return e.Keep(b)
}
