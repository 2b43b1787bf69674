// Package arrayio has the external forms of arrays: binary, and literals such as [0:1]={a,"b c"}.
package arrayio

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

const unknownLength = -1

type parser struct {
	env       *eval.Env
	literal   string
	rest      string
	delimiter byte
	shape     Shape
	fixed     bool // the number of dimensions is known
}

// Parse passes each element of a literal to add, and returns the shape.
func Parse(env *eval.Env, literal string, delimiter byte, add func(text string, null bool)) Shape {
	p := parser{env: env, literal: literal, rest: literal, delimiter: delimiter}
	for i := range MaxDims {
		p.shape.Lengths[i], p.shape.Lower[i] = unknownLength, 1
	}
	for p.accept('[') {
		p.bounds()
	}
	p.require((!p.fixed || p.accept('=')) && p.accept('{'))
	p.level(0, add)
	p.skipSpace()
	p.require(p.rest == "")
	if p.shape.Count() == 0 {
		return Shape{}
	}
	return p.shape
}

func (p *parser) require(ok bool) {
	if !ok {
		panic(fault.Newf(fault.InvalidText, `malformed array literal: "%s"`, p.literal))
	}
}

func (p *parser) skipSpace() {
	for p.rest != "" && chars.IsSpace(p.rest[0]) {
		p.rest = p.rest[1:]
	}
}

// accept consumes c if it is next, white space aside.
func (p *parser) accept(c byte) bool {
	p.skipSpace()
	return p.acceptHere(c)
}

func (p *parser) acceptHere(c byte) bool {
	if p.rest == "" || p.rest[0] != c {
		return false
	}
	p.rest = p.rest[1:]
	return true
}

func checkDepth(depth int) {
	if depth >= MaxDims {
		panic(fault.Newf(fault.LimitExceeded, "number of array dimensions exceeds the maximum allowed (%d)", MaxDims))
	}
}

// bounds reads the rest of [upper] or [lower:upper].
func (p *parser) bounds() {
	checkDepth(p.shape.Dims)
	lower, upper := int64(1), p.bound()
	if p.acceptHere(':') {
		lower, upper = upper, p.bound()
	}
	p.require(p.acceptHere(']'))
	switch {
	case upper < lower:
		panic(fault.Newf("2202E", "upper bound cannot be less than lower bound"))
	case upper == math.MaxInt32:
		panic(fault.Newf(fault.LimitExceeded, "array upper bound is too large: %d", upper))
	case upper-lower >= math.MaxInt32:
		panic(ErrTooLarge)
	}
	p.shape.Lengths[p.shape.Dims], p.shape.Lower[p.shape.Dims] = int32(upper-lower+1), int32(lower)
	p.shape.Dims++
	p.fixed = true
}

func (p *parser) bound() int64 {
	rest := strings.TrimLeft(strings.TrimLeft(p.rest, "+-"), "0123456789")
	n, err := strconv.ParseInt(p.rest[:len(p.rest)-len(rest)], 10, 32)
	if errors.Is(err, strconv.ErrRange) {
		panic(fault.Newf(fault.LimitExceeded, "array bound is out of integer range"))
	}
	p.require(err == nil)
	p.rest = rest
	return n
}

// level reads what follows an opening brace, through its closing brace.
func (p *parser) level(depth int, add func(string, bool)) {
	checkDepth(depth)
	if depth >= p.shape.Dims {
		p.require(!p.fixed)
		p.shape.Dims = depth + 1
	}
	var length int32
	for ; !p.accept('}'); length++ {
		p.require(length == 0 || p.accept(p.delimiter))
		if p.accept('{') {
			p.level(depth+1, add)
			continue
		}
		add(p.element())
		p.fixed = true
		p.require(depth+1 == p.shape.Dims)
	}
	p.require(p.shape.Lengths[depth] == unknownLength || p.shape.Lengths[depth] == length)
	p.shape.Lengths[depth] = length
}

func (p *parser) element() (text string, null bool) {
	quoted := p.acceptHere('"')
	end, kept, escaped := 0, 0, false // kept leaves out bare trailing space
	for ; ; end++ {
		p.require(end < len(p.rest))
		c := p.rest[end]
		if c == '"' || !quoted && (c == p.delimiter || c == '}' || c == '{') {
			break
		}
		if c == '\\' {
			end, escaped = end+1, true
		}
		if quoted || !chars.IsSpace(c) {
			kept = end + 1
		}
	}
	text, p.rest = p.rest[:kept], p.rest[end:]
	if quoted {
		p.rest = p.rest[1:]
		p.skipSpace()
		p.require(p.rest != "" && (p.rest[0] == p.delimiter || p.rest[0] == '{' || p.rest[0] == '}'))
	} else {
		p.require(text != "" && (p.rest[0] == p.delimiter || p.rest[0] == '}'))
	}
	if escaped {
		return p.unescape(text), false
	}
	return text, !quoted && isNullWord(text)
}

func (p *parser) unescape(s string) string {
	b := p.env.Sized(len(s))
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' {
			i++
		}
		b = append(b, s[i])
	}
	return p.env.Keep(b)
}

func isNullWord(s string) bool { return len(s) == 4 && strings.EqualFold(s, "NULL") }
