package jsontree

import (
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

const maxPooledTokens = 1 << 14

var (
	errSyntax = &fault.Error{Code: fault.InvalidText, Message: "invalid input syntax for type json"}
	errEscape = &fault.Error{Code: "22P05", Message: "unsupported Unicode escape sequence"}

	documents = sync.Pool{New: func() any { return new(Document) }}
)

// Token is a value or a key. A container's children follow it.
type Token struct {
	Kind  Kind
	Raw   string // as written
	Text  string // of a string, unescaped
	After int    // the index of the next token that is not inside this one
}

// Document is parsed JSON text. Its first token is the whole value.
type Document struct {
	Tokens []Token
	order  []int // scratch space for writing jsonb

	env    *eval.Env // nil if escapes are only checked
	source string
	at     int
}

// Parse reads JSON text, and unescapes its strings unless env is nil. The
// caller releases the result. encoding/json is no use here: it differs on
// surrogates and on text that is not UTF-8, and it allocates.
func Parse(env *eval.Env, source string) *Document {
	d := documents.Get().(*Document)
	d.env, d.source, d.at = env, source, 0
	d.value(0)
	d.skipSpace()
	require(d.at == len(source))
	return d
}

// Release gives up d for reuse.
func (d *Document) Release() {
	if len(d.Tokens) <= maxPooledTokens {
		clear(d.Tokens)
		*d = Document{Tokens: d.Tokens[:0], order: d.order[:0]}
		documents.Put(d)
	}
}

func require(ok bool) {
	if !ok {
		panic(errSyntax)
	}
}

// peek returns the next byte, or at the end NUL, which is valid nowhere.
func (d *Document) peek() byte {
	if d.at < len(d.source) {
		return d.source[d.at]
	}
	return 0
}

func (d *Document) skipSpace() {
	for c := d.peek(); c == ' ' || c == '\n' || c == '\t' || c == '\r'; c = d.peek() {
		d.at++
	}
}

func (d *Document) accept(c byte) bool {
	if d.peek() != c {
		return false
	}
	d.at++
	return true
}

func (d *Document) punctuation(c byte) bool {
	d.skipSpace()
	return d.accept(c)
}

func (d *Document) value(depth int) Kind {
	CheckDepth(depth)
	d.skipSpace()
	index, start := len(d.Tokens), d.at
	d.Tokens = append(d.Tokens, Token{})
	var t Token
	switch c := d.peek(); c {
	case '{':
		t.Kind = Object
		d.children(depth, '}')
	case '[':
		t.Kind = Array
		d.children(depth, ']')
	case '"':
		t.Kind, t.Text = String, d.string()
	case 'f', 't', 'n':
		t.Kind = False + Kind(strings.IndexByte("ftn", c))
		require(strings.HasPrefix(d.source[start:], literals[t.Kind]))
		d.at += len(literals[t.Kind])
	default:
		t.Kind = Number
		d.number()
	}
	t.Raw, t.After = d.source[start:d.at], len(d.Tokens)
	d.Tokens[index] = t
	return t.Kind
}

func (d *Document) children(depth int, closer byte) {
	d.at++
	for first := true; !d.punctuation(closer); first = false {
		require(first || d.accept(','))
		if closer == '}' {
			require(d.value(depth+1) == String && d.punctuation(':'))
		}
		d.value(depth + 1)
	}
}

func (d *Document) number() {
	d.accept('-')
	if !d.accept('0') {
		d.digits()
	}
	if d.accept('.') {
		d.digits()
	}
	if d.accept('e') || d.accept('E') {
		_ = d.accept('+') || d.accept('-')
		d.digits()
	}
}

func (d *Document) digits() {
	start := d.at
	for d.peek()-'0' <= 9 {
		d.at++
	}
	require(d.at > start)
}

const escapeLetters, escapedBytes = `"\/bfnrt`, "\"\\/\b\f\n\r\t"

func (d *Document) string() string {
	d.at++
	start, escaped := d.at, false
	for c := d.peek(); c != '"'; c = d.peek() {
		require(c >= ' ')
		d.at++
		if c != '\\' {
			continue
		}
		escaped = true
		if d.accept('u') {
			codeUnit(d.source[d.at:])
		} else {
			require(strings.IndexByte(escapeLetters, d.peek()) >= 0)
			d.at++
		}
	}
	d.at++
	text := d.source[start : d.at-1]
	if escaped && d.env != nil {
		return unescape(d.env, text)
	}
	return text
}

// codeUnit reads the four digits that s starts with.
func codeUnit(s string) rune {
	require(len(s) >= 4)
	unit, err := strconv.ParseUint(s[:4], 16, 16)
	require(err == nil)
	return rune(unit)
}

// unescape takes the inside of a string whose syntax has been checked.
func unescape(env *eval.Env, s string) string {
	b := env.Sized(len(s))
	for {
		plain, rest, found := strings.Cut(s, `\`)
		b = append(b, plain...)
		if !found {
			return env.Keep(b)
		}
		if rest[0] != 'u' {
			b, s = append(b, escapedBytes[strings.IndexByte(escapeLetters, rest[0])]), rest[1:]
			continue
		}
		r := codeUnit(rest[1:])
		s = rest[5:]
		if utf16.IsSurrogate(r) {
			require(strings.HasPrefix(s, `\u`))
			r, s = utf16.DecodeRune(r, codeUnit(s[2:])), s[6:]
			require(r != utf8.RuneError)
		}
		start := len(b)
		b = utf8.AppendRune(b, r)
		if r == 0 || r >= utf8.RuneSelf && !storable(env, chars.View(b[start:])) {
			panic(errEscape)
		}
	}
}

// storable reports whether the database's encoding has a character beyond ASCII.
func storable(env *eval.Env, character string) bool {
	return env.Encoding == eval.UTF8 || env.Encoding.Converted() && fault.Catch(func() { env.Encode(character) }) == nil
}
