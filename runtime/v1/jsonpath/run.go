package jsonpath

import (
	"sync"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/internal/jsontree"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
)

// value is a JSON value, or a date or time, which is a string only once it leaves the path.
type value struct {
	jsontree.Node
	moment *moment
}

func (v value) is(k jsontree.Kind) bool { return v.Kind == k && v.moment == nil }

// variable is what $name stands for.
type variable struct {
	name  string
	value value
}

// origin is a whole value, within which keyvalue() numbers objects by their place.
type origin struct {
	data string
	id   int64
}

// run is one evaluation of a path. Each step returns whether to go on, which is
// false after a failure, or after one result if no more are wanted. A failure can
// be silenced; an error that is raised cannot.
type run struct {
	env           *eval.Env
	strict        bool
	lenient       bool // a value of the wrong shape gives nothing, in place of a failure
	usesZone      bool
	silent        bool // a failure here will not become an error
	wantsOne      bool
	root, current value
	vars          jsontree.Node // an object, or else the variables are passed
	passed        []variable
	origin        origin
	lastOrigin    int64
	length        int // of the array that is being subscripted

	// found is a stack, on which an operator's operands lie above the results so far.
	found   []value
	failure *fault.Error

	collated collated
}

var runs = sync.Pool{New: func() any { return new(run) }}

func newRun(env *eval.Env, document string, p *Path, usesZone bool) *run {
	r, root := runs.Get().(*run), value{Node: jsontree.Root(document)}
	*r = run{env: env, strict: p.strict, lenient: !p.strict, usesZone: usesZone, root: root, current: root, found: r.found[:0], collated: r.collated}
	return r
}

func (r *run) release() {
	const maxPooledValues = 1 << 10
	if cap(r.found) <= maxPooledValues {
		clear(r.found[:cap(r.found)])
		*r = run{found: r.found, collated: r.collated}
		runs.Put(r)
	}
}

func (r *run) fail(code, format string, args ...any) bool {
	r.failure = fault.Newf(code, format, args...)
	return false
}

// mismatch is the outcome of an accessor that meets a value of the wrong shape.
func (r *run) mismatch(code, accessor, shape string) bool {
	return r.lenient || r.fail(code, "jsonpath %s can only be applied to an %s", accessor, shape)
}

// The SQLSTATEs of failures.
const (
	badSubscript   = "22033"
	notSingle      = "22038"
	notNumeric     = "22036"
	arrayNotFound  = "22039"
	memberNotFound = "2203A"
	objectNotFound = "2203C"
)

// pass hands a value to n, or if n is nil adds it to the results.
func (r *run) pass(n *item, v value) bool { return r.step(n, v, !r.strict) }

func (r *run) passNumber(n *item, v numeric.Value) bool {
	return r.pass(n, value{Node: jsontree.NumberOf(r.env, v)})
}

func (r *run) passString(n *item, s string) bool {
	return r.pass(n, value{Node: jsontree.StringOf(r.env, s)})
}

// step is pass. If it unwraps, an item that has no use for an array takes each element.
func (r *run) step(n *item, v value, unwraps bool) bool {
	switch {
	case n == nil:
		r.found = append(r.found, v)
		return !r.wantsOne
	case unwraps && v.is(jsontree.Array) && (n.op == opKey || n.op == opMembers || n.op == opFilter || n.op.isMethod() && n.op > opSize):
		return children(v, func(element value) bool { return r.step(n, element, false) })
	case n.op.isMethod():
		return r.method(n, v)
	case n.op.isPredicate():
		return r.pass(n.next, r.test(n, v).value())
	}
	switch n.op { // methods and predicates are done
	case opNull:
		return r.pass(n.next, value{Node: jsontree.Node{Kind: jsontree.Null}})
	case opBool:
		return r.pass(n.next, value{Node: jsontree.BoolOf(n.text == "true")})
	case opString:
		return r.passString(n.next, n.text)
	case opNumber:
		return r.pass(n.next, value{Node: jsontree.Node{Kind: jsontree.Number, Data: n.number}})
	case opLast:
		return r.passNumber(n.next, numeric.FromInt(int64(r.length-1)))
	case opCurrent:
		return r.pass(n.next, r.current)
	case opRoot:
		return r.passFrom(origin{r.root.Data, 0}, n.next, r.root)
	case opVariable:
		return r.variable(n)
	case opKey:
		return r.key(n, v)
	case opMembers:
		if !v.is(jsontree.Object) {
			return r.mismatch(objectNotFound, "wildcard member accessor", "object")
		}
		return children(v, func(child value) bool { return r.pass(n.next, child) })
	case opElements:
		if v.is(jsontree.Array) {
			return children(v, func(child value) bool { return r.pass(n.next, child) })
		} else if r.strict {
			return r.mismatch(arrayNotFound, "wildcard array accessor", "array")
		}
		return r.pass(n.next, v)
	case opSubscripts:
		return r.subscripts(n, v)
	case opDescendants:
		defer func(lenient bool) { r.lenient = lenient }(r.lenient)
		r.lenient = true
		return r.descend(n, v, 0)
	case opFilter:
		outer := r.current
		r.current = v
		passes := r.test(n.args[0], v) == yes
		r.current = outer
		return !passes || r.pass(n.next, v)
	case opPlus, opMinus:
		return r.signed(n, v)
	}
	return r.arithmetic(n, v)
}

func (r *run) passFrom(o origin, n *item, v value) bool {
	outer := r.origin
	r.origin = o
	more := r.pass(n, v)
	r.origin = outer
	return more
}

// children visits the elements of an array or the values of an object, and reports whether it got through.
func children(v value, visit func(value) bool) bool {
	c, first := v.Open(), 0
	if v.Kind == jsontree.Object {
		first = c.Count
	}
	w := c.From(first)
	for range c.Count {
		if !visit(value{Node: w.Next()}) {
			return false
		}
	}
	return true
}

func (r *run) variable(n *item) bool {
	if v, found := r.vars.Field(r.env.Encode(n.text)); found {
		return r.passFrom(origin{r.vars.Data, 1}, n.next, value{Node: v})
	}
	for i, v := range r.passed {
		if v.name == n.text {
			return r.passFrom(origin{v.value.Data, int64(i + 1)}, n.next, v.value)
		}
	}
	panic(fault.Newf("42704", `could not find jsonpath variable "%s"`, n.text))
}

func (r *run) key(n *item, v value) bool {
	if !v.is(jsontree.Object) {
		return r.mismatch(memberNotFound, "member accessor", "object")
	}
	if member, found := v.Field(r.env.Encode(n.text)); found {
		return r.pass(n.next, value{Node: member})
	}
	return r.lenient || r.fail(memberNotFound, `JSON object does not contain key "%s"`, n.text)
}

func (r *run) descend(n *item, v value, level uint32) bool {
	jsontree.CheckDepth(int(level))
	first, last := n.levels[0], n.levels[1]
	if (level >= first || level > 0 && first == lastLevel && last == lastLevel && !v.IsContainer()) && !r.pass(n.next, v) {
		if level > 0 || !v.IsContainer() || !r.silent || r.failure == nil {
			return false
		}
		r.failure = nil // the server forgets a silent failure at the top, and goes on to the children
	}
	return level >= last || !v.IsContainer() || children(v, func(child value) bool { return r.descend(n, child, level+1) })
}

func (r *run) subscripts(n *item, v value) bool {
	defer func(length int) { r.length = length }(r.length)
	length := 1
	if v.is(jsontree.Array) {
		length = v.Open().Count
	} else if r.strict {
		return r.mismatch(arrayNotFound, "array accessor", "array")
	}
	r.length = length
	for _, subscript := range n.args {
		first, ok := r.index(subscript.args[0], v)
		last := first
		if ok && len(subscript.args) > 1 {
			last, ok = r.index(subscript.args[1], v)
		}
		if !ok {
			return false
		}
		if !r.lenient && (first < 0 || first > last || last >= length) {
			return r.fail(badSubscript, "jsonpath array subscript is out of bounds")
		}
		for i := max(first, 0); i <= min(last, length-1); i++ {
			element := v
			if v.is(jsontree.Array) {
				element.Node, _ = v.Element(i)
			}
			if !r.pass(n.next, element) {
				return false
			}
		}
	}
	return true
}

func (r *run) index(n *item, v value) (index int, ok bool) {
	defer r.pop(len(r.found))
	values, ok := r.push(n, v, false)
	switch {
	case !ok:
		return 0, false
	case !isOneNumber(values):
		return 0, r.fail(badSubscript, "jsonpath array subscript is not a single numeric value")
	case jsontree.Attempt(func() { index = int(numeric.ToInt4(numeric.Trunc(values[0].Number()))) }) != nil:
		return 0, r.fail(badSubscript, "jsonpath array subscript is out of integer range")
	}
	return index, true
}

// push evaluates an operand onto the stack. In lax mode it can put the elements of arrays in their place.
func (r *run) push(n *item, v value, unwraps bool) (_ []value, ok bool) {
	start, wantsOne := len(r.found), r.wantsOne
	r.wantsOne = false
	ok = r.pass(n, v)
	if operand := r.found[start:]; ok && unwraps && !r.strict {
		start = len(r.found)
		for _, v := range operand {
			if v.is(jsontree.Array) {
				children(v, func(element value) bool { return r.pass(nil, element) })
			} else {
				r.pass(nil, v)
			}
		}
	}
	r.wantsOne = wantsOne
	return r.found[start:], ok
}

func (r *run) pop(height int) { r.found = r.found[:height] }

func isOneNumber(values []value) bool { return len(values) == 1 && values[0].is(jsontree.Number) }

var operations = [...]func(a, b numeric.Value) numeric.Value{
	opAdd: numeric.Add, opSubtract: numeric.Sub, opMultiply: numeric.Mul, opDivide: numeric.Div, opModulo: numeric.Mod,
}

func (r *run) arithmetic(n *item, v value) bool {
	result, ok := r.compute(n, v)
	return ok && r.passNumber(n.next, result)
}

func (r *run) compute(n *item, v value) (result numeric.Value, ok bool) {
	defer r.pop(len(r.found))
	var operands [2][]value
	for i, arg := range n.args {
		operands[i], ok = r.push(arg, v, true)
		if !ok {
			return result, false
		}
	}
	for i, side := range [...]string{"left", "right"} {
		if !isOneNumber(operands[i]) {
			return result, r.fail(notSingle, "%s operand of jsonpath operator %s is not a single numeric value", side, n.op)
		}
	}
	r.failure = jsontree.Attempt(func() { result = operations[n.op](operands[0][0].Number(), operands[1][0].Number()) })
	return result, r.failure == nil
}

func (r *run) signed(n *item, v value) bool {
	height := len(r.found)
	operands, ok := r.push(n.args[0], v, true)
	operands = append(make([]value, 0, 4), operands...) // results will take their place
	r.pop(height)
	for i := 0; ok && i < len(operands); i++ {
		switch operand := operands[i]; {
		case !operand.is(jsontree.Number):
			ok = r.wantsOne && n.next == nil || r.fail("2203B", "operand of unary jsonpath operator %s is not a numeric value", n.op)
		case n.op == opMinus:
			ok = r.passNumber(n.next, numeric.Neg(operand.Number()))
		default:
			ok = r.pass(n.next, operand)
		}
	}
	return ok
}
