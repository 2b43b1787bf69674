package emit

import (
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

var comparisons = map[ir.Op]string{
	ir.Equal: "==", ir.NotEqual: "!=", ir.Less: "<", ir.LessEqual: "<=", ir.Greater: ">", ir.GreaterEqual: ">=",
}

// significant returns the code of v without what comparisons ignore.
func significant(v value) gocode.Expr {
	if v.typ.Class() == sqltype.PaddedClass {
		return call("text.TrimPad", v.code)
	}
	return v.general().code
}

// equal is SQL's = for values that are not NULL.
func (q *query) equal(a, b value) gocode.Expr {
	switch a.typ.Class() {
	case sqltype.IntegerClass, sqltype.BoolClass, sqltype.BytesClass, sqltype.PaddedClass:
		return significant(a).Op("==", significant(b))
	case sqltype.FloatClass:
		return call("arith.EqualFloat", a.code, b.code)
	case sqltype.NumericClass, sqltype.CodecClass:
	}
	return q.bytewiseOrder(a, b).Op("==", gocode.Int(0))
}

// paddedLiteral returns a literal of type char without its padding.
func paddedLiteral(e *ir.Expr) (string, bool) {
	return strings.TrimRight(e.Text, " "), e.Op == ir.Const && e.Type == sqltype.Of(sqltype.Bpchar)
}

// isPadded is equal for a char and a literal. Most values differ before their padding need be looked at.
func isPadded(v value, literal string) gocode.Expr {
	starts := gocode.Imported("strings", "HasPrefix").Call(v.code, gocode.String(literal))
	return gocode.And(starts, call("len", significant(v)).Op("==", gocode.Int(len(literal))))
}

// sameGroup is the equality of GROUP BY, under which NULL equals NULL.
func (q *query) sameGroup(a, b value) gocode.Expr {
	return gocode.Or(gocode.And(gocode.Not(a.null), gocode.Not(b.null), q.equal(a, b)), gocode.And(a.null, b.null))
}

// bytewiseOrder returns the sign of a - b, with no regard to collation.
func (q *query) bytewiseOrder(a, b value) gocode.Expr {
	compare := gocode.Imported("cmp", "Compare")
	switch a.typ.Class() {
	case sqltype.IntegerClass:
	case sqltype.BytesClass, sqltype.PaddedClass:
		compare = gocode.Imported("strings", "Compare")
	case sqltype.BoolClass:
		compare = gocode.Runtime("arith.CompareBool")
	case sqltype.FloatClass:
		compare = gocode.Runtime("arith.CompareFloat")
	case sqltype.NumericClass:
		compare = gocode.Runtime("numeric.Compare")
	case sqltype.CodecClass:
		compare = q.Codec(a.typ).Dot("Compare")
	}
	return compare.Call(significant(a), significant(b))
}

// compare applies a Go comparison operator to values that are not NULL.
func (s *scope) compare(a value, op string, b value, collation catalog.Collation) gocode.Expr {
	if common := plan.Align(a.scaled, b.scaled); common != nil {
		return a.times(common.Operands[0].Factor).Op(op, b.times(common.Operands[1].Factor))
	}
	var order gocode.Expr
	switch t := a.typ; {
	case op == "==":
		return s.equal(a, b)
	case op == "!=":
		return gocode.Not(s.equal(a, b))
	case t.Class() == sqltype.IntegerClass:
		return a.code.Op(op, b.code)
	case t.Class() == sqltype.FloatClass:
		if op == ">" || op == "<=" {
			a, b = b, a
		}
		if less := call("arith.LessFloat", a.code, b.code); op == "<" || op == ">" {
			return less
		}
		return gocode.Not(call("arith.LessFloat", a.code, b.code))
	case t.Kind == sqltype.Row && t.OrdersByCollation():
		order = s.Codec(t).Method("Compare", s.sortKeyOf(a, collation), s.sortKeyOf(b, collation))
	case t.Collatable() && t.Array:
		order = call("array.CompareCollated", s.collator(collation), s.Codec(t.Element()), a.code, b.code)
	case t.Is(sqltype.Citext):
		order = s.collator(collation).Method("Compare", call("citext.Fold", a.code), call("citext.Fold", b.code))
	case t.Collatable():
		order = s.collator(collation).Method("Compare", significant(a), significant(b))
	case t.Is(sqltype.JSONB):
		order = call("jsonb.CompareCollated", s.env, s.collator(catalog.Collation{}), a.code, b.code)
	default:
		s.guardJSONOrder(t)
		order = s.bytewiseOrder(a, b)
	}
	return order.Op(op, gocode.Int(0))
}

// guardJSONOrder refuses, when the query runs, to order jsonb bytewise in a
// database whose collation orders its strings otherwise.
func (q *query) guardJSONOrder(t sqltype.Type) {
	if t.Holds(sqltype.JSONB) {
		collator := q.collator(catalog.Collation{})
		q.preparations = append(q.preparations, func(s *scope) { s.b.Do(call("jsonb.RequireBytewise", collator)) })
	}
}

// hash returns a hash that is equal for keys in the same group.
func (s *scope) hash(keys []value) gocode.Expr {
	if isWide(len(keys)) {
		hash := s.b.Var("hash", gocode.Name("uint64"))
		s.each(len(keys), func(s *scope, i int) {
			word, _ := s.keyWord(keys[i])
			s.b.Set(hash, call("engine.HashPair", hash, word))
		})
		return hash
	}
	hash := gocode.Int(0)
	for i, key := range keys {
		word, mixed := s.keyWord(key)
		switch {
		case i > 0:
			hash = call("engine.HashPair", hash, word)
		case mixed:
			hash = word
		default:
			hash = call("engine.HashWord", word)
		}
	}
	return hash
}

// keyWord is hashWord for a value that may be NULL.
func (s *scope) keyWord(key value) (word gocode.Expr, mixed bool) {
	word, mixed = s.hashWord(key)
	if key.null.Is(gocode.False) {
		return word, mixed
	}
	variable := s.b.Var("key word", gocode.Name("uint64"))
	s.b.If(gocode.Not(key.null), func(b *gocode.Block) { b.Set(variable, word) })
	return variable, mixed
}

// hashWord reduces a value to 64 bits, and says whether they are a good hash already.
func (q *query) hashWord(v value) (word gocode.Expr, mixed bool) {
	switch v.typ.Class() {
	case sqltype.IntegerClass:
		return call("uint64", v.code), false
	case sqltype.BoolClass:
		return call("engine.Bit", v.code), false
	case sqltype.FloatClass:
		return call("arith.HashFloat", v.code), false
	case sqltype.BytesClass, sqltype.PaddedClass:
		return call("engine.HashString", significant(v)), true
	case sqltype.NumericClass:
		return call("numeric.Hash", significant(v)), false
	case sqltype.CodecClass:
	}
	return q.Codec(v.typ).Method("Hash", v.code), false
}
