// Package jsonpath implements SQL/JSON paths.
//
// A jsonpath value is its text in normal form. Functions take it compiled, as a Path.
//
// Like everything under runtime/v1, it is for generated code only.
package jsonpath

import (
	"math"

	"github.com/pgspecialize/specialize/runtime/v1/regex"
)

// Path is a parsed path. It may be shared by goroutines.
type Path struct {
	strict bool
	first  *item
}

// op is what an item does. They are numbered as PostgreSQL stores them.
type op uint8

const (
	opNull op = iota
	opString
	opNumber
	opBool
	opAnd
	opOr
	opNot
	opIsUnknown
	opEqual
	opNotEqual
	opLess
	opGreater
	opLessEqual
	opGreaterEqual
	opAdd
	opSubtract
	opMultiply
	opDivide
	opModulo
	opPlus
	opMinus
	opElements
	opMembers
	opSubscripts
	opDescendants
	opKey
	opCurrent
	opRoot
	opVariable
	opFilter
	opExists
	opType
	opSize
	opAbs
	opFloor
	opCeiling
	opDouble
	opDatetime
	opKeyValue
	opRange // of a subscript: its first index and perhaps its last
	opLast
	opStartsWith
	opLikeRegex
	opBigint
	opBoolean
	opDate
	opDecimal
	opInteger
	opToNumber
	opToString
	opTime
	opTimeTZ
	opTimestamp
	opTimestampTZ
)

var names = [...]string{
	opNull: "null", opAnd: "&&", opOr: "||", opEqual: "==", opNotEqual: "!=", opLess: "<", opGreater: ">", opLessEqual: "<=", opGreaterEqual: ">=",
	opAdd: "+", opSubtract: "-", opMultiply: "*", opDivide: "/", opModulo: "%", opPlus: "+", opMinus: "-",
	opElements: "[*]", opMembers: ".*", opCurrent: "@", opRoot: "$", opLast: "last", opStartsWith: "starts with",
	opType: "type", opSize: "size", opAbs: "abs", opFloor: "floor", opCeiling: "ceiling", opDouble: "double", opDatetime: "datetime",
	opKeyValue: "keyvalue", opBigint: "bigint", opBoolean: "boolean", opDate: "date", opDecimal: "decimal", opInteger: "integer",
	opToNumber: "number", opToString: "string", opTime: "time", opTimeTZ: "time_tz", opTimestamp: "timestamp", opTimestampTZ: "timestamp_tz",
}

func (o op) String() string { return names[o] }

func (o op) within(first, last op) bool { return first <= o && o <= last }

func (o op) isMethod() bool { return o.within(opType, opKeyValue) || o >= opBigint }

func (o op) isPredicate() bool {
	return o.within(opAnd, opGreaterEqual) || o == opExists || o == opStartsWith || o == opLikeRegex
}

// The ranks of operators, from the loosest.
const (
	orRank = iota
	andRank
	comparisonRank
	sumRank
	productRank
	signRank
	operandRank
)

func (o op) rank() int {
	switch {
	case o == opOr:
		return orRank
	case o == opAnd:
		return andRank
	case o.within(opEqual, opGreaterEqual), o == opStartsWith:
		return comparisonRank
	case o.within(opAdd, opSubtract):
		return sumRank
	case o.within(opMultiply, opModulo):
		return productRank
	case o.within(opPlus, opMinus):
		return signRank
	}
	return operandRank
}

// lastLevel is the level "last" of .**, at which there are only scalars.
const lastLevel = math.MaxUint32

// item is a step of a path. Each value that it gives goes on to next.
type item struct {
	op   op
	args []*item
	next *item

	text     string    // of a key, variable, pattern or literal
	flags    string    // of like_regex
	levels   [2]uint32 // of .**
	number   string    // a literal's stored bytes
	pattern  *regex.Pattern
	template *template
}

// walk visits n and all that follows or is inside it.
func (n *item) walk(visit func(*item)) {
	for ; n != nil; n = n.next {
		visit(n)
		for _, arg := range n.args {
			arg.walk(visit)
		}
	}
}
