package jsonpath

import (
	"math"
	"strings"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/numtext"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/internal/jsontree"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
)

var roundings = map[op]func(numeric.Value) numeric.Value{opAbs: numeric.Abs, opFloor: numeric.Floor, opCeiling: numeric.Ceil}

func (r *run) unsuited(n *item, code, types string) bool {
	return r.fail(code, "jsonpath item method .%s() can only be applied to %s", n.op, types)
}

func (r *run) invalid(n *item, v value, typeName string) bool {
	return r.fail(notNumeric, `argument "%s" of jsonpath item method .%s() is invalid for type %s`, r.text(v), n.op, typeName)
}

// text returns a scalar without quotes.
func (r *run) text(v value) string {
	switch {
	case v.moment != nil:
		return v.moment.text(r.env)
	case v.Kind == jsontree.String:
		return r.env.Decode(v.Data)
	}
	return r.env.Keep(v.Append(r.env, r.env.Buffer()))
}

func (r *run) method(n *item, v value) bool {
	switch n.op { // the other methods make a date or a time
	case opType:
		if v.moment != nil {
			return r.passString(n.next, v.moment.kind.Describe().Display)
		}
		return r.passString(n.next, v.Kind.String())
	case opSize:
		size := 1
		if v.is(jsontree.Array) {
			size = v.Open().Count
		} else if r.strict {
			return r.lenient || r.unsuited(n, arrayNotFound, "an array")
		}
		return r.passNumber(n.next, numeric.FromInt(int64(size)))
	case opAbs, opFloor, opCeiling:
		if !v.is(jsontree.Number) {
			return r.unsuited(n, notNumeric, "a numeric value")
		}
		return r.passNumber(n.next, roundings[n.op](v.Number()))
	case opDouble, opBigint, opInteger, opDecimal, opToNumber:
		if !v.is(jsontree.Number) && !v.is(jsontree.String) {
			return r.unsuited(n, notNumeric, "a string or numeric value")
		}
		return r.toNumber(n, v)
	case opBoolean:
		return r.toBool(n, v)
	case opToString:
		if v.IsContainer() || v.is(jsontree.Null) {
			return r.unsuited(n, notNumeric, "a boolean, string, numeric, or datetime value")
		}
		return r.passString(n.next, r.text(v))
	case opKeyValue:
		return r.keyValue(n, v)
	}
	return r.toMoment(n, v)
}

func (r *run) toNumber(n *item, v value) bool {
	var result numeric.Value
	text, isNumber, typeName := r.text(v), v.is(jsontree.Number), "numeric"
	problem := jsontree.Attempt(func() {
		switch n.op {
		case opDouble:
			typeName = "double precision"
			result = numeric.FromFloat8(arith.Float8Type.Parse(r.env, text, codec.NoModifier))
			if isNumber {
				result = v.Number()
			}
		case opBigint, opInteger:
			typeName = n.op.String()
			if isNumber {
				text = numeric.Round(v.Number()).String()
			}
			result = numeric.FromInt(arith.Int8Type.Parse(r.env, text, codec.NoModifier))
			if n.op == opInteger {
				numeric.ToInt4(result)
			}
		default:
			result = numeric.Type.Parse(r.env, text, codec.NoModifier)
		}
	})
	switch {
	case problem != nil:
		return r.invalid(n, v, typeName)
	case result.IsNaN() || result.IsInf():
		return r.fail(notNumeric, "NaN or Infinity is not allowed for jsonpath item method .%s()", n.op)
	case n.args != nil:
		return r.toDecimal(n, v, result)
	}
	return r.passNumber(n.next, result)
}

// integerArgument returns argument i of a method, or zero if it is absent.
func (r *run) integerArgument(n *item, i int, name string) (_ int32, ok bool) {
	if i >= len(n.args) {
		return 0, true
	}
	argument := jsontree.Node{Kind: jsontree.Number, Data: n.args[i].number}.Number().Float64()
	if argument < math.MinInt32 || argument > math.MaxInt32 {
		return 0, r.fail(notNumeric, "%s of jsonpath item method .%s() is out of range for type integer", name, n.op)
	}
	return int32(argument), true
}

func (r *run) toDecimal(n *item, v value, number numeric.Value) bool {
	const limit = 1000
	precision, ok := r.integerArgument(n, 0, "precision")
	if !ok {
		return false
	}
	scale, ok := r.integerArgument(n, 1, "scale")
	switch {
	case !ok:
		return false
	case precision < 1 || precision > limit:
		panic(fault.Newf(fault.InvalidParameter, "NUMERIC precision %d must be between 1 and %d", precision, limit))
	case scale < -limit || scale > limit:
		panic(fault.Newf(fault.InvalidParameter, "NUMERIC scale %d must be between %d and %d", scale, -limit, limit))
	}
	modifier := precision<<16 | scale&0x7ff + wordSize
	if jsontree.Attempt(func() { number = numeric.Type.Fit(r.env, number, modifier, true) }) != nil {
		return r.invalid(n, v, "numeric")
	}
	return r.passNumber(n.next, number)
}

func (r *run) toBool(n *item, v value) bool {
	var result bool
	switch {
	case v.isBool():
		return r.pass(n.next, v)
	case !v.is(jsontree.Number) && !v.is(jsontree.String):
		return r.unsuited(n, notNumeric, "a boolean, string, or numeric value")
	}
	text := r.text(v)
	if strings.Trim(text, numtext.Spaces) != text || jsontree.Attempt(func() {
		if v.is(jsontree.Number) {
			result = arith.Int4Type.Parse(r.env, text, codec.NoModifier) != 0
		} else {
			result = arith.BoolType.Parse(r.env, text, codec.NoModifier)
		}
	}) != nil {
		return r.invalid(n, v, "boolean")
	}
	return r.pass(n.next, value{Node: jsontree.BoolOf(result)})
}

func address(s string) int64 { return int64(uintptr(unsafe.Pointer(unsafe.StringData(s)))) }

func (r *run) keyValue(n *item, v value) bool {
	const idsInOrigin = 10_000_000_000
	if !v.is(jsontree.Object) {
		return r.unsuited(n, objectNotFound, "an object")
	}
	id := jsontree.NumberOf(r.env, numeric.FromInt(r.origin.id*idsInOrigin+address(v.Data)-address(r.origin.data)))
	for key, member := range v.Members {
		b := jsontree.NewBuilder(r.env)
		at := b.Open(jsontree.Object)
		b.Add(jsontree.StringOf(r.env, "id"), id, jsontree.StringOf(r.env, "key"), key, jsontree.StringOf(r.env, "value"), member)
		b.Close(at)
		pair := jsontree.Root(b.Finish())
		r.lastOrigin++
		if !r.passFrom(origin{pair.Data, r.lastOrigin}, n.next, value{Node: pair}) {
			return false
		}
	}
	return true
}
