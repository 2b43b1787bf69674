package textsearch

import (
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/held"
	"github.com/pgspecialize/specialize/runtime/internal/values/numtext"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/internal/values/typeinfo"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// QueryType is tsquery, which is held as its text.
var QueryType = held.AsText(typeinfo.Of(sqltype.TSQuery), codec.Type[string]{Parse: parseQuery, Receive: receiveQuery, Load: loadQuery})

// operator is one of a query's, numbered as stored.
type operator uint8

const (
	operand operator = iota
	not
	and
	or
	phrase
)

const (
	operandItem = 1 // the first byte of a stored item that is no operator
	itemSize    = 12
	maxDistance = 1 << 14
	maxDepth    = 50_000
)

var priorities = [...]int{or: 1, and: 2, phrase: 3, not: 4, operand: 5}

type node struct {
	operator    operator
	distance    int   // of a phrase
	left, right *node // not has only a right

	word    string
	weights byte // a bit for each, with D lowest
	prefix  bool
}

func checkDepth(depth int) {
	if depth > maxDepth {
		panic(fault.Newf("54001", "stack depth limit exceeded"))
	}
}

// append adds parentheses if the node binds less tightly than its context needs.
func (n *node) append(dst []byte, needed, depth int) []byte {
	checkDepth(depth)
	priority := priorities[n.operator]
	if priority < needed {
		return append(n.append(append(dst, "( "...), 0, depth), " )"...)
	}
	symbol, rightNeeds := " & ", priority
	switch n.operator {
	case operand:
		return n.appendOperand(dst)
	case not:
		return n.right.append(append(dst, '!'), priority, depth+1)
	case or:
		symbol = " | "
	case phrase:
		symbol, rightNeeds = strings.Replace(" <"+strconv.Itoa(n.distance)+"> ", "<1>", "<->", 1), priority+1
	case and:
	}
	return n.right.append(append(n.left.append(dst, priority, depth+1), symbol...), rightNeeds, depth+1)
}

func (n *node) appendOperand(dst []byte) []byte {
	dst = appendWord(dst, n.word)
	if n.prefix {
		dst = append(dst, ":*"...)
	} else if n.weights != 0 {
		dst = append(dst, ':')
	}
	for i, letter := range []byte("ABCD") {
		if n.weights&(8>>i) != 0 {
			dst = append(dst, letter)
		}
	}
	return dst
}

func parseQuery(env *eval.Env, text string, _ int32) string {
	s := scanner{"tsquery", text, text}
	if !s.more() {
		return ""
	}
	root := s.expression(0, 0)
	s.require(!s.more())
	return env.Keep(root.append(env.Buffer(), 0, 0))
}

// expression reads operands joined by operators whose priority is above floor.
func (s *scanner) expression(floor, depth int) *node {
	checkDepth(depth)
	left := s.primary(depth)
	for s.more() {
		n := &node{operator: map[byte]operator{'&': and, '|': or, '<': phrase}[s.rest[0]], left: left}
		if n.operator == operand || priorities[n.operator] <= floor {
			break
		}
		s.rest = s.rest[1:]
		if n.operator == phrase {
			n.distance = s.distance()
		}
		n.right, left = s.expression(priorities[n.operator], depth+1), n
	}
	return left
}

func (s *scanner) distance() int {
	digits := "1"
	if !s.accept("-") {
		digits, s.rest = numtext.CutDigits(s.rest, 10)
	}
	s.require(digits != "" && s.accept(">") && s.rest != "")
	n, _ := strconv.Atoi(digits) // too many digits give the largest number
	if n > maxDistance {
		panic(fault.Newf(fault.InvalidParameter, "distance in phrase operator must be an integer value between zero and %d inclusive", maxDistance))
	}
	return n
}

func (s *scanner) primary(depth int) *node {
	switch {
	case !s.more():
		panic(fault.Newf(syntaxError, `no operand in tsquery: "%s"`, s.text))
	case s.accept("!"):
		return &node{operator: not, right: s.expression(priorities[not], depth+1)}
	case s.accept("("):
		inner := s.expression(0, depth+1)
		s.require(s.accept(")"))
		return inner
	}
	s.require(s.rest[0] != ':')
	n := &node{word: s.word("!&|()<")}
	if len(n.word) > maxWordSize {
		panic(fault.Newf(fault.LimitExceeded, `word is too long in tsquery: "%s"`, s.text))
	}
	for marked := s.accept(":"); marked && s.rest != ""; {
		if weight := weightOf(s.rest[0]); weight >= 0 {
			n.weights, s.rest = n.weights|1<<weight, s.rest[1:]
		} else if s.accept("*") {
			n.prefix = true
		} else {
			break
		}
	}
	return n
}

// printItems prints a query whose items come as they are stored and sent:
// an operator, its right operand, and then its left one.
func printItems(env *eval.Env, count int, next func() *node) string {
	if count == 0 {
		return ""
	}
	var read func(depth int) *node
	read = func(depth int) *node {
		checkDepth(depth)
		held.Require(count > 0, "tsquery")
		count--
		n := next()
		held.Require(n.operator <= phrase, "tsquery")
		if n.operator != operand {
			n.right = read(depth + 1)
		}
		if n.operator > not {
			n.left = read(depth + 1)
		}
		return n
	}
	root := read(0)
	held.Require(count == 0, "tsquery")
	return env.Keep(root.append(env.Buffer(), 0, 0))
}

func receiveQuery(env *eval.Env, field string, _ int32) string {
	in := stored.Wire(field)
	text := printItems(env, int(in.Int32()), func() *node {
		head := in.Take(2)
		if head[0] == operandItem {
			prefix := in.Take(1)[0] != 0
			return &node{weights: head[1], prefix: prefix, word: receiveWord(env, &in)}
		}
		n := &node{operator: operator(head[1])}
		if n.operator == phrase {
			n.distance = int(held.ReceiveUint16(&in))
		}
		return n
	})
	in.End()
	return text
}

func loadQuery(env *eval.Env, datum string) string {
	held.Require(len(datum) >= 4 && count(datum) <= (len(datum)-4)/itemSize, "tsquery")
	items, words := stored.Wire(datum[4:]), datum[4+itemSize*count(datum):]
	return printItems(env, count(datum), func() *node {
		item := items.Take(itemSize)
		if item[0] != operandItem {
			return &node{operator: operator(item[1]), distance: int(held.Uint16(item, 2))}
		}
		start, size := int(stored.Word(item, 8)>>12), int(stored.Word(item, 8)&0xfff)
		held.Require(start+size <= len(words), "tsquery")
		return &node{weights: item[1], prefix: item[2] != 0, word: env.Decode(words[start : start+size])}
	})
}
