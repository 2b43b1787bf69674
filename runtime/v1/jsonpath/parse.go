package jsonpath

import (
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/internal/jsontree"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
)

// regexFlags are those of like_regex, in the order in which they are stored and printed.
const regexFlags = "ismxq"

type parser struct {
	scanner
	token
	env   *eval.Env
	depth int
}

func parse(env *eval.Env, text string) *Path {
	p := &parser{scanner: scanner{text}, env: env}
	p.advance()
	if p.kind == endToken {
		panic(fault.Newf(errSyntax.Code, `%s: "%s"`, errSyntax.Message, text))
	}
	path := &Path{strict: p.skip("strict")}
	if !path.strict {
		p.skip("lax")
	}
	path.first = p.operation(orRank, true)
	p.require(p.kind == endToken)
	checkPlaces(path.first, false, false, 0)
	return path
}

func checkPlaces(n *item, inFilter, inSubscript bool, depth int) {
	for ; n != nil; n, depth = n.next, depth+1 {
		jsontree.CheckDepth(depth)
		switch {
		case n.op == opCurrent && !inFilter:
			panic(fault.Newf(syntaxError, "@ is not allowed in root expressions"))
		case n.op == opLast && !inSubscript:
			panic(fault.Newf(syntaxError, "LAST is allowed only in array subscripts"))
		}
		for _, arg := range n.args {
			checkPlaces(arg, inFilter || n.op == opFilter, inSubscript || n.op == opRange, depth+1)
		}
	}
}

// advance returns the text of the token that it passes.
func (p *parser) advance() string {
	text := p.text
	p.token = p.scan()
	return text
}

// at reports whether the token is a symbol or a keyword.
func (p *parser) at(text string) bool {
	if !isLetter(rune(text[0])) {
		return p.kind == symbolToken && p.text == text
	}
	return p.kind == wordToken && strings.EqualFold(p.text, text) && len(p.text) == len(text)
}

func (p *parser) skip(text string) bool {
	found := p.at(text)
	if found {
		p.advance()
	}
	return found
}

func (p *parser) require(ok bool) {
	if !ok {
		panic(failNear("syntax error", p.near))
	}
}

func (p *parser) expect(text string) { p.require(p.skip(text)) }

func (p *parser) literal(kind tokenKind) string {
	p.require(p.kind == kind)
	return p.advance()
}

func apply(o op, args ...*item) *item { return &item{op: o, args: args} }

func (n *item) isPredicate() bool { return n.op.isPredicate() && n.next == nil }

func (p *parser) expression() *item { return p.operation(sumRank, false) }

func (p *parser) predicate(rank int) *item {
	n := p.operation(rank, true)
	p.require(n.isPredicate())
	return n
}

// operation reads operators of at least some rank. The result is a predicate only if it may be.
func (p *parser) operation(rank int, mayBePredicate bool) *item {
	left := p.operand(mayBePredicate)
	for {
		o := p.infix()
		if o == opNull || o.rank() < rank || o == opLikeRegex && rank > comparisonRank {
			return left
		}
		p.require(left.isPredicate() == (o == opAnd || o == opOr))
		p.advance()
		switch o {
		case opLikeRegex:
			left = p.likeRegex(left)
		case opStartsWith:
			p.expect("with")
			p.require(p.kind == stringToken || p.kind == variableToken)
			left = apply(o, left, p.primary())
		case opAnd, opOr:
			left = apply(o, left, p.predicate(o.rank()+1))
		default:
			left = apply(o, left, p.operation(o.rank()+1, false))
		}
	}
}

// infix returns the operator that the token starts, or opNull.
func (p *parser) infix() op {
	switch {
	case p.at("starts"):
		return opStartsWith
	case p.at("like_regex"):
		return opLikeRegex
	case p.kind == symbolToken:
		return op(max(slices.Index(names[:opPlus], p.text), 0))
	}
	return opNull
}

func (p *parser) likeRegex(subject *item) *item {
	n := &item{op: opLikeRegex, args: []*item{subject}, text: p.literal(stringToken)}
	if p.skip("flag") {
		written := p.literal(stringToken)
		if strings.Trim(written, regexFlags) != "" {
			panic(errSyntax)
		}
		for _, flag := range regexFlags {
			if strings.ContainsRune(written, flag) {
				n.flags += string(flag)
			}
		}
	}
	if strings.HasSuffix(n.flags, "x") {
		panic(fault.Newf(fault.FeatureNotSupported, `XQuery "x" flag (expanded regular expressions) is not implemented`))
	}
	return n
}

func (p *parser) operand(mayBePredicate bool) *item {
	p.depth++
	jsontree.CheckDepth(p.depth)
	defer func() { p.depth-- }()
	switch {
	case p.skip("+"):
		return p.signed(opPlus, p.operand(false))
	case p.skip("-"):
		return p.signed(opMinus, p.operand(false))
	case mayBePredicate && p.skip("!"):
		return apply(opNot, p.delimited())
	case mayBePredicate && p.at("exists"):
		return p.delimited()
	case !p.skip("("):
		return p.accessors(p.primary())
	}
	n := p.operation(orRank, true)
	p.expect(")")
	if mayBePredicate && n.isPredicate() && p.skip("is") {
		p.expect("unknown")
		return apply(opIsUnknown, n)
	}
	n = p.accessors(n)
	p.require(mayBePredicate || !n.isPredicate())
	return n
}

func (p *parser) delimited() (n *item) {
	exists := p.skip("exists")
	p.expect("(")
	if exists {
		n = apply(opExists, p.expression())
	} else {
		n = p.predicate(orRank)
	}
	p.expect(")")
	return n
}

func (p *parser) signed(sign op, n *item) *item {
	switch {
	case n.op != opNumber || n.next != nil:
		return apply(sign, n)
	case sign == opMinus:
		return p.numberItem("-" + n.text)
	}
	return n
}

func (p *parser) numberItem(text string) *item {
	return &item{op: opNumber, text: numeric.Type.Parse(p.env, strings.TrimPrefix(text, "--"), codec.NoModifier).String()}
}

func (p *parser) primary() *item {
	var o op
	switch {
	case p.kind == integerToken, p.kind == decimalToken:
		return p.numberItem(p.advance())
	case p.kind == stringToken:
		o = opString
	case p.kind == variableToken:
		o = opVariable
	case p.at("$"):
		o = opRoot
	case p.at("@"):
		o = opCurrent
	case p.at("last"):
		o = opLast
	case p.text == "true", p.text == "false":
		o = opBool
	default:
		p.require(p.text == "null")
	}
	return &item{op: o, text: p.advance()}
}

// accessors reads those that follow first, and adds them to its end.
func (p *parser) accessors(first *item) *item {
	for n := first; n != nil; n = n.next {
		switch {
		case n.next != nil:
		case p.skip("."):
			n.next = p.member()
		case p.skip("["):
			n.next = p.subscripts()
			p.expect("]")
		case p.skip("?"):
			p.require(p.at("("))
			n.next = apply(opFilter, p.delimited())
		}
	}
	return first
}

func (p *parser) subscripts() *item {
	if p.skip("*") {
		return apply(opElements)
	}
	n := apply(opSubscripts)
	for more := true; more; more = p.skip(",") {
		subscript := apply(opRange, p.expression())
		if p.skip("to") {
			subscript.args = append(subscript.args, p.expression())
		}
		n.args = append(n.args, subscript)
	}
	return n
}

func (p *parser) member() *item {
	switch {
	case p.skip("*"):
		return apply(opMembers)
	case p.skip("**"):
		return p.descendants()
	case p.kind == stringToken:
		return &item{op: opKey, text: p.advance()}
	}
	word := p.literal(wordToken)
	method := op(max(slices.Index(names[:], strings.ToLower(word)), 0))
	if !method.isMethod() || !p.skip("(") {
		return &item{op: opKey, text: word}
	}
	n := apply(method)
	switch {
	case p.at(")"):
	case method == opDatetime:
		n.args = []*item{{op: opString, text: p.literal(stringToken)}}
	case method >= opTime:
		n.args = []*item{p.numberItem(p.literal(integerToken))}
	case method == opDecimal:
		for more := true; more; more = p.skip(",") {
			sign := opMinus
			if !p.skip("-") {
				sign, _ = opPlus, p.skip("+")
			}
			n.args = append(n.args, p.signed(sign, p.numberItem(p.literal(integerToken))))
		}
	}
	p.expect(")")
	if len(n.args) > 2 {
		panic(errSyntax)
	}
	return n
}

func (p *parser) descendants() *item {
	n := &item{op: opDescendants, levels: [2]uint32{0, lastLevel}}
	level := func() uint32 {
		if p.skip("last") {
			return lastLevel
		}
		return uint32(arith.Int4Type.Parse(p.env, p.literal(integerToken), codec.NoModifier))
	}
	if p.skip("{") {
		n.levels[0] = level()
		n.levels[1] = n.levels[0]
		if p.skip("to") {
			n.levels[1] = level()
		}
		p.expect("}")
	}
	return n
}
