package hstore

import (
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/numtext"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/jsonb"
)

const syntaxError = "42601"

type parser struct {
	env        *eval.Env
	text, rest string
}

func parse(env *eval.Env, text string, _ int32) string {
	p := parser{env, text, text}
	var pairs []pair
	for p.more() {
		key, _ := p.word('=')
		p.more()
		p.expect("=")
		p.expect(">")
		p.require(p.more())
		value, quoted := p.word(',')
		pairs = append(pairs, newPair(env, key, value, !quoted && len(value) == 4 && strings.EqualFold(value, "null")))
		if p.more() {
			p.expect(",")
		}
	}
	return build(env, pairs)
}

// more passes over white space, and reports whether anything is left.
func (p *parser) more() bool {
	p.rest = strings.TrimLeft(p.rest, numtext.Spaces)
	return p.rest != ""
}

func (p *parser) require(ok bool) {
	switch {
	case ok:
	case p.rest == "":
		panic(fault.Newf(syntaxError, "syntax error in hstore: unexpected end of string"))
	default:
		panic(fault.Newf(syntaxError, `syntax error in hstore, near "%s" at position %d`, p.rest[:chars.Width(p.env, p.rest)], len(p.text)-len(p.rest)))
	}
}

func (p *parser) expect(mark string) {
	p.require(strings.HasPrefix(p.rest, mark))
	p.rest = p.rest[1:]
}

// word reads a key or value: in quotes, or else up to white space or a mark. A value may start with its mark.
func (p *parser) word(mark byte) (word string, quoted bool) {
	p.require(mark != '=' || p.rest[0] != '=')
	p.rest, quoted = strings.CutPrefix(p.rest, `"`)
	b := p.env.Buffer()
	for ; p.rest != ""; b, p.rest = append(b, p.rest[0]), p.rest[1:] {
		c := p.rest[0]
		if quoted && c == '"' || !quoted && len(b) > 0 && (c == mark || chars.IsSpace(c)) {
			break
		}
		if c == '\\' {
			p.rest = p.rest[1:]
			p.require(p.rest != "")
		}
	}
	if quoted {
		p.expect(`"`)
	}
	return p.env.Keep(b), quoted
}

func appendText(env *eval.Env, dst []byte, h string) []byte {
	for i := range count(h) {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		p := pairAt(h, i)
		dst = append(appendQuoted(dst, env.Decode(p.key)), "=>"...)
		if p.null {
			dst = append(dst, "NULL"...)
		} else {
			dst = appendQuoted(dst, env.Decode(p.value))
		}
	}
	return dst
}

func appendQuoted(dst []byte, s string) []byte {
	dst = append(dst, '"')
	for _, c := range []byte(s) {
		if c == '"' || c == '\\' {
			dst = append(dst, '\\')
		}
		dst = append(dst, c)
	}
	return append(dst, '"')
}

func appendJSON(env *eval.Env, dst []byte, h string, appendValue func([]byte, string) []byte) []byte {
	dst = append(dst, '{')
	for i := range count(h) {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		p := pairAt(h, i)
		dst = append(chars.AppendJSON(dst, env.Decode(p.key)), ": "...)
		if p.null {
			dst = append(dst, "null"...)
		} else {
			dst = appendValue(dst, env.Decode(p.value))
		}
	}
	return append(dst, '}')
}

// ToJSON is hstore_to_json.
func ToJSON(env *eval.Env, h string) string { return env.Keep(Type.AppendJSON(env, env.Buffer(), h)) }

// ToJSONB is hstore_to_jsonb.
func ToJSONB(env *eval.Env, h string) string { return jsonb.FromText(env, ToJSON(env, h)) }

// ToLooseJSON is hstore_to_json_loose.
func ToLooseJSON(env *eval.Env, h string) string {
	return env.Keep(appendJSON(env, env.Buffer(), h, func(dst []byte, value string) []byte {
		switch {
		case value == "t" || value == "f":
			return strconv.AppendBool(dst, value == "t")
		case value != "" && strings.Trim(value, "0123456789+-.eE") == "" && fault.Catch(func() { jsonb.TextType.Parse(env, value, codec.NoModifier) }) == nil:
			return append(dst, value...)
		}
		return chars.AppendJSON(dst, value)
	}))
}

// ToLooseJSONB is hstore_to_jsonb_loose.
func ToLooseJSONB(env *eval.Env, h string) string { return jsonb.FromText(env, ToLooseJSON(env, h)) }
