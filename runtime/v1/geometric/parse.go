package geometric

import (
	"errors"
	"math"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/numtext"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
)

// parser collects the numbers in a value's text.
type parser struct {
	typeName, text string
	rest           string
	numbers        []float64
}

func parse(kind sqltype.Kind, text string, read func(*parser)) []float64 {
	p := parser{typeName: kind.Describe().Name, text: text, rest: text}
	read(&p)
	p.require(numtext.Blank(p.rest))
	return p.numbers
}

func (p *parser) require(ok bool) {
	if !ok {
		panic(numtext.Invalid(p.typeName, p.text))
	}
}

// accept consumes a mark if it is next, white space aside.
func (p *parser) accept(mark string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimLeft(p.rest, numtext.Spaces), mark)
	return found
}

func (p *parser) number() {
	p.accept("")
	end := strings.IndexAny(p.rest, ",()[]<>{}"+numtext.Spaces)
	if end < 0 {
		end = len(p.rest)
	}
	n, err := fault.Try(func() float64 { return arith.Float8Type.Parse(stored.Env, p.rest[:end], codec.NoModifier) })
	if cause, failed := errors.AsType[*fault.Error](err); failed {
		p.require(cause.Code == fault.OutOfRange)
		panic(cause)
	}
	p.numbers, p.rest = append(p.numbers, n), p.rest[end:]
}

func (p *parser) point() {
	enclosed := p.accept("(")
	p.number()
	p.require(p.accept(","))
	p.number()
	p.require(!enclosed || p.accept(")"))
}

// count returns how many points the text has.
func (p *parser) count() int {
	commas := strings.Count(p.text, ",")
	p.require(commas%2 == 1)
	return (commas + 1) / 2
}

// acceptOuter consumes a parenthesis that another follows.
func (p *parser) acceptOuter() bool {
	ahead := *p
	first := ahead.accept("(")
	return first && ahead.accept("(") && p.accept("(")
}

// acceptOnly consumes a parenthesis if there is no later one.
func (p *parser) acceptOnly() bool { return strings.Count(p.rest, "(") == 1 && p.accept("(") }

// points reads a list of points, and reports whether it is in square brackets.
func (p *parser) points(count int, mayBeOpen bool) (open bool) {
	open = mayBeOpen && p.accept("[")
	enclosed := open || p.acceptOuter() || p.acceptOnly()
	for range count {
		p.point()
		p.accept(",")
	}
	p.require(!enclosed || p.accept(")") || open && p.accept("]"))
	return open
}

func (p *parser) path() (open bool) {
	enclosed := p.acceptOnly()
	open = p.points(p.count(), true)
	p.require(!enclosed || p.accept(")"))
	return open
}

func (p *parser) circle() {
	enclosed := p.accept("<") || p.acceptOuter()
	p.point()
	p.accept(",")
	p.number()
	p.require(!(p.numbers[2] < 0) && (!enclosed || p.accept(")") || p.accept(">"))) // NaN is allowed
}

// line reads the A, B and C of Ax + By + C = 0, or two points on the line.
func (p *parser) line() {
	if p.accept("{") {
		for _, after := range [...]string{",", ",", "}"} {
			p.number()
			p.require(p.accept(after))
		}
		return
	}
	p.points(2, true)
	p.require(numtext.Blank(p.rest))
	x1, y1, x2, y2 := p.numbers[0], p.numbers[1], p.numbers[2], p.numbers[3]
	if near(x1, x2) && near(y1, y2) || arith.EqualFloat(x1, x2) && arith.EqualFloat(y1, y2) {
		panic(fault.Newf(fault.InvalidText, "invalid line specification: must be two distinct points"))
	}
	switch slope := (y1 - y2) / (x1 - x2); {
	case near(x1, x2) || !near(y1, y2) && math.IsInf(slope, 0):
		p.numbers = []float64{-1, 0, x1}
	case near(y1, y2) || slope == 0:
		p.numbers = []float64{0, -1, y1}
	default:
		p.numbers = []float64{slope, -1, y1 - float64(slope*x1) + 0} // the conversion forbids fusing, and -0 + 0 is 0
	}
}

// near is the server's equality of coordinates.
func near(a, b float64) bool { return a == b || math.Abs(a-b) <= 1e-6 }
