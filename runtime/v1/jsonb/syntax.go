package jsonb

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

	documents = sync.Pool{New: func() any { return new(document) }}
)

// token is a value or a key. A container's children follow it.
type token struct {
	kind  kind
	raw   string // as written
	text  string // of a string, unescaped
	after int    // the index of the next token that is not inside this one
}

// document is parsed JSON text. Its first token is the whole value.
type document struct {
	tokens []token
	order  []int // scratch space for writing jsonb

	env    *eval.Env // nil if escapes are only checked
	source string
	at     int
}

// parse reads JSON text, and unescapes its strings unless env is nil. The
// caller releases the result. encoding/json is no use here: it differs on
// surrogates and on text that is not UTF-8, and it allocates.
func parse(env *eval.Env, source string) *document {
	d := documents.Get().(*document)
	d.env, d.source, d.at = env, source, 0
	d.value(0)
	d.skipSpace()
	require(d.at == len(source))
	return d
}

func (d *document) release() {
	if len(d.tokens) <= maxPooledTokens {
		clear(d.tokens)
		*d = document{tokens: d.tokens[:0], order: d.order[:0]}
		documents.Put(d)
	}
}

func require(ok bool) {
	if !ok {
		panic(errSyntax)
	}
}

// peek returns the next byte, or at the end NUL, which is valid nowhere.
func (d *document) peek() byte {
	if d.at < len(d.source) {
		return d.source[d.at]
	}
	return 0
}

func (d *document) skipSpace() {
	for c := d.peek(); c == ' ' || c == '\n' || c == '\t' || c == '\r'; c = d.peek() {
		d.at++
	}
}

func (d *document) accept(c byte) bool {
	if d.peek() != c {
		return false
	}
	d.at++
	return true
}

func (d *document) punctuation(c byte) bool {
	d.skipSpace()
	return d.accept(c)
}

func (d *document) value(depth int) kind {
	checkDepth(depth)
	d.skipSpace()
	index, start := len(d.tokens), d.at
	d.tokens = append(d.tokens, token{})
	var t token
	switch c := d.peek(); c {
	case '{':
		t.kind = objectKind
		d.children(depth, '}')
	case '[':
		t.kind = arrayKind
		d.children(depth, ']')
	case '"':
		t.kind, t.text = stringKind, d.string()
	case 'f', 't', 'n':
		t.kind = falseKind + kind(strings.IndexByte("ftn", c))
		require(strings.HasPrefix(d.source[start:], literals[t.kind]))
		d.at += len(literals[t.kind])
	default:
		t.kind = numberKind
		d.number()
	}
	t.raw, t.after = d.source[start:d.at], len(d.tokens)
	d.tokens[index] = t
	return t.kind
}

func (d *document) children(depth int, closer byte) {
	d.at++
	for first := true; !d.punctuation(closer); first = false {
		require(first || d.accept(','))
		if closer == '}' {
			require(d.value(depth+1) == stringKind && d.punctuation(':'))
		}
		d.value(depth + 1)
	}
}

func (d *document) number() {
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

func (d *document) digits() {
	start := d.at
	for d.peek()-'0' <= 9 {
		d.at++
	}
	require(d.at > start)
}

const escapeLetters, escapedBytes = `"\/bfnrt`, "\"\\/\b\f\n\r\t"

func (d *document) string() string {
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
		if s = rest[5:]; utf16.IsSurrogate(r) {
			require(strings.HasPrefix(s, `\u`))
			r, s = utf16.DecodeRune(r, codeUnit(s[2:])), s[6:]
			require(r != utf8.RuneError)
		}
		start := len(b)
		if b = utf8.AppendRune(b, r); r == 0 || r >= utf8.RuneSelf && !storable(env, chars.View(b[start:])) {
			panic(errEscape)
		}
	}
}

// storable reports whether the database's encoding has a character beyond ASCII.
func storable(env *eval.Env, character string) bool {
	return env.Encoding == eval.UTF8 || env.Encoding.Converted() && fault.Catch(func() { env.Encode(character) }) == nil
}
