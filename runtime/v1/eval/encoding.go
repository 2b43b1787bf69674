package eval

import (
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
)

const untranslatable = "22P05"

// encodings has the named constants first, and then PostgreSQL's other single-byte encodings.
var encodings = [...]struct {
	name  string
	table *charmap.Charmap
}{
	UTF8: {name: "UTF8"}, SQLASCII: {name: "SQL_ASCII"},
	Latin1: {"LATIN1", charmap.ISO8859_1}, Win1252: {"WIN1252", charmap.Windows1252},
	{"LATIN2", charmap.ISO8859_2}, {"LATIN3", charmap.ISO8859_3}, {"LATIN4", charmap.ISO8859_4},
	{"LATIN5", charmap.ISO8859_9}, {"LATIN6", charmap.ISO8859_10}, {"LATIN7", charmap.ISO8859_13},
	{"LATIN8", charmap.ISO8859_14}, {"LATIN9", charmap.ISO8859_15}, {"LATIN10", charmap.ISO8859_16},
	{"ISO_8859_5", charmap.ISO8859_5}, {"ISO_8859_6", charmap.ISO8859_6},
	{"ISO_8859_7", charmap.ISO8859_7}, {"ISO_8859_8", charmap.ISO8859_8},
	{"WIN866", charmap.CodePage866}, {"WIN874", charmap.Windows874},
	{"WIN1250", charmap.Windows1250}, {"WIN1251", charmap.Windows1251}, {"WIN1253", charmap.Windows1253},
	{"WIN1254", charmap.Windows1254}, {"WIN1255", charmap.Windows1255}, {"WIN1256", charmap.Windows1256},
	{"WIN1257", charmap.Windows1257}, {"WIN1258", charmap.Windows1258},
	{"KOI8R", charmap.KOI8R}, {"KOI8U", charmap.KOI8U},
}

// String returns PostgreSQL's name for the encoding, or "" past the last one.
func (e Encoding) String() string {
	if int(e) >= len(encodings) {
		return ""
	}
	return encodings[e].name
}

// Converted reports whether stored text differs from text in a running query.
func (e Encoding) Converted() bool { return e >= Latin1 }

// Reordered reports whether the order of stored bytes is not that of their code points.
func (e Encoding) Reordered() bool { return e > Latin1 }

// Rune returns what a byte of a converted encoding stands for, or utf8.RuneError.
// The tables are the web's, and differ from PostgreSQL's in a few places.
func (e Encoding) Rune(c byte) rune {
	switch known := &encodings[e]; {
	case c < firstPrintable && (known.name[0] == 'L' || known.name[0] == 'I'): // ISO 8859 has control characters there
		return rune(c)
	case known.table == charmap.KOI8U && (c == 0xae || c == 0xbe):
		return charmap.KOI8R.DecodeByte(c)
	case known.table == charmap.Windows1255 && c == 0xca:
		return utf8.RuneError
	default:
		return known.table.DecodeByte(c)
	}
}

const firstPrintable = 0xa0 // after ASCII

// Byte is the inverse of Rune.
func (e Encoding) Byte(r rune) (c byte, ok bool) {
	c, ok = encodings[e].table.EncodeRune(r)
	if !ok && r < firstPrintable {
		c = byte(r)
	} else if !ok {
		c, _ = charmap.KOI8R.EncodeRune(r)
	}
	return c, e.Rune(c) == r
}

// Decode converts text in the database's encoding for use in a query.
func (e *Env) Decode(stored string) string {
	if !e.Encoding.Converted() {
		return stored
	}
	return e.decode(stored)
}

func (e *Env) decode(stored string) string {
	b := e.Buffer()
	for _, c := range []byte(stored) {
		r := e.Encoding.Rune(c)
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
	b := e.Buffer()
	for _, r := range text {
		c, ok := e.Encoding.Byte(r)
		if !ok {
			panic(fault.Newf(untranslatable,
				`character with byte sequence % #02x in encoding "UTF8" has no equivalent in encoding "%s"`, string(r), e.Encoding))
		}
		b = append(b, c)
	}
	return e.Keep(b)
}
