// Package numberpattern compiles and applies the patterns of to_char and to_number
// for numbers. It works on their decimal text, and keeps the server's oddities.
package numberpattern

import (
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
)

type kind uint8

const (
	literal  kind = iota
	nine          // a digit that may be left out
	zero          // one that may not
	point         // . and D
	comma         // , and G
	currency      // L
	minus         // MI
	plus          // PL
	sign          // SG
	ordinal       // TH
	roman         // RN

	// These change the whole pattern, and print nothing where they stand.

	anchoredSign // S, which touches the digits
	brackets     // PR
	compact      // FM
	shift        // V
	exponent     // EEEE
	blank        // B
	ignored
)

type step struct {
	text string // as it was spelled
	kind kind
}

// keywords also match in lower case. Of two that start alike, the longer is first.
var keywords = [...]step{
	{"9", nine}, {"0", zero}, {",", comma}, {".", point}, {"G", comma}, {"D", point}, {"FM", compact}, {"L", currency},
	{"MI", minus}, {"PL", plus}, {"PR", brackets}, {"SG", sign}, {"SP", ignored}, {"S", anchoredSign}, {"TH", ordinal},
	{"RN", roman}, {"V", shift}, {"EEEE", exponent}, {"B", blank}, {"C", ignored},
}

// kinds is a set.
type kinds uint32

const (
	fixedSigns kinds = 1<<minus | 1<<plus | 1<<sign
	// layoutKinds cannot go with RN.
	layoutKinds = fixedSigns | 1<<zero | 1<<point | 1<<anchoredSign | 1<<brackets | 1<<shift | 1<<exponent | 1<<blank
)

// Pattern is a compiled pattern.
type Pattern struct {
	// Whole and Places count the digits before and after the point, and Shift the nines after V.
	Whole, Places, Shift int

	steps []step
	seen  kinds
	// The whole digits from zerosFrom are padded with zeros, and all digits before zerosTo are kept under FM.
	zerosFrom, zerosTo int
	signAt             int // how many whole digits stand before S; -1 if it follows the point
}

func (p *Pattern) has(k kind) bool { return p.seen&(1<<k) != 0 }

// IsRoman reports whether the pattern has RN.
func (p *Pattern) IsRoman() bool { return p.has(roman) }

// IsScientific reports whether the pattern has EEEE.
func (p *Pattern) IsScientific() bool { return p.has(exponent) }

// Shifts reports whether the pattern has V.
func (p *Pattern) Shifts() bool { return p.has(shift) }

// Compile reads a pattern, or raises an error.
func Compile(pattern string) Pattern {
	p := Pattern{steps: make([]step, 0, len(pattern))}
	for pattern != "" {
		s := keywordAt(pattern)
		if s.kind == literal {
			pattern = chars.CutLiteral(pattern, func(character string, _ bool) { p.steps = append(p.steps, step{character, literal}) })
			continue
		}
		p.check(s.kind)
		p.count(s.kind)
		forbid(p.has(roman) && p.seen&layoutKinds != 0, `"RN" is incompatible with other formats`)
		p.steps, pattern = append(p.steps, s), pattern[len(s.text):]
	}
	return p
}

func keywordAt(pattern string) step {
	for _, k := range &keywords {
		if spelled, _ := chars.CutKeyword(pattern, k.text); spelled != "" {
			return step{spelled, k.kind}
		}
	}
	return step{}
}

func forbid(wrong bool, message string, keyword ...any) {
	const syntaxError = "42601"
	if wrong {
		panic(fault.Newf(syntaxError, message, keyword...))
	}
}

// check raises an error if a keyword conflicts with those before it.
func (p *Pattern) check(k kind) {
	forbid(p.has(exponent) && k != exponent, `"EEEE" must be the last pattern used`)
	switch k {
	case nine:
		forbid(p.has(brackets), `"9" must be ahead of "PR"`)
	case zero:
		forbid(p.has(brackets), `"0" must be ahead of "PR"`)
	case point, shift:
		forbid(k == point && p.has(point), "multiple decimal points")
		forbid(p.has(point) || k == point && p.has(shift), `cannot use "V" and decimal point together`)
	case anchoredSign:
		forbid(p.has(k), `cannot use "S" twice`)
		forbid(p.seen&fixedSigns != 0 || p.has(brackets), `cannot use "S" and "PL"/"MI"/"SG"/"PR" together`)
	case minus, plus, sign:
		forbid(p.has(anchoredSign), `cannot use "S" and "%s" together`, strings.Fields("MI PL SG")[k-minus])
	case brackets:
		forbid(p.seen&fixedSigns != 0 || p.has(anchoredSign), `cannot use "PR" and "S"/"PL"/"MI"/"SG" together`)
	case roman:
		forbid(p.has(k), `cannot use "RN" twice`)
	case exponent:
		forbid(p.has(k), `cannot use "EEEE" twice`)
		forbid(p.seen&(layoutKinds&^(1<<zero|1<<point)|1<<compact|1<<roman) != 0, `"EEEE" is incompatible with other formats`)
	case literal, comma, currency, ordinal, compact, blank, ignored:
	}
}

func (p *Pattern) count(k kind) {
	switch {
	case k == nine && p.has(shift):
		p.Shift++
	case (k == nine || k == zero) && p.has(point):
		p.Places++
		if k == zero {
			p.zerosTo = p.Whole + p.Places
		}
		return // only a whole digit asks for padding with zeros
	case k == zero:
		if !p.has(zero) {
			p.zerosFrom = p.Whole
		}
		p.Whole++
		p.zerosTo = p.Whole
	case k == nine:
		p.Whole++
	case k == anchoredSign:
		p.signAt = p.Whole
		if p.has(point) {
			p.signAt = -1
		}
	case k == blank && p.Whole+p.Places > 0:
		return
	}
	p.seen |= 1 << k
}
