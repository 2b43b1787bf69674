package emit

import (
	"math"
	"math/bits"

	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/pg"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
)

// scaling is what is known of a numeric that a heap deformer holds as an int64.
// Arithmetic on such values needs no check while their sizes prove that it
// fits. Where they do not, a row that overflows goes to the generic deformer.
type scaling struct {
	scale int
	size  int // the magnitude is at most 2^size
}

const (
	maxSize  = 62
	maxScale = 18
)

func scaledValue(code, null gocode.Expr, scale, size int) value {
	return value{sqltype.Of(sqltype.Numeric), code, null, &scaling{scale, size}}
}

func sizeOfDigits(digits int) int { return int(math.Ceil(float64(digits) * math.Log2(10))) }

func symbolOf(e *ir.Expr) string {
	if e.Op != ir.Call {
		return ""
	}
	return e.Func.Go
}

// staticScale returns the scale that every finite value of a numeric has, if there is one.
func (q *query) staticScale(e *ir.Expr) (scale int, ok bool) {
	if _, scale, ok := e.Type.NumericScale(); ok {
		return max(scale, 0), true
	}
	if constant, ok := scaledConstant(e); ok {
		return constant.scale, true
	}
	switch symbol := symbolOf(e); symbol {
	case "numeric.FromInt":
		return 0, true
	case "numeric.Neg":
		return q.staticScale(e.Args[0])
	case "numeric.Add", "numeric.Sub", "numeric.Mul":
		left, leftOK := q.staticScale(e.Args[0])
		right, rightOK := q.staticScale(e.Args[1])
		if symbol == "numeric.Mul" {
			return left + right, leftOK && rightOK && left+right <= maxScale
		}
		return max(left, right), leftOK && rightOK
	}
	if definition, ok := q.definitions[e.Column]; ok && e.Op == ir.Ref {
		return q.staticScale(definition)
	}
	return 0, false
}

type constant struct {
	coefficient int64
	scale       int
}

// scaledConstant folds sums and products of numeric literals.
func scaledConstant(e *ir.Expr) (constant, bool) {
	v, ok := foldNumeric(e)
	hi, lo, scale, finite := numeric.Wide(v)
	fits := hi == int64(lo)>>63 && numeric.Small(int64(lo), maxSize) && scale <= maxScale
	return constant{int64(lo), int(scale)}, ok && finite && fits
}

var foldable = map[string]func(a, b numeric.Value) numeric.Value{
	"numeric.Add": numeric.Add, "numeric.Sub": numeric.Sub, "numeric.Mul": numeric.Mul,
}

func foldNumeric(e *ir.Expr) (numeric.Value, bool) {
	if e.Op == ir.Const && e.Type.Is(sqltype.Numeric) && e.Type.Modifier == sqltype.NoModifier {
		v, err := pg.ParseNumeric(e.Text)
		_, _, scale, small := numeric.Wide(v)
		return v, err == nil && small && scale <= maxScale // so that folding cannot overflow
	}
	fold, ok := foldable[symbolOf(e)]
	if !ok {
		return numeric.Value{}, false
	}
	left, leftOK := foldNumeric(e.Args[0])
	right, rightOK := foldNumeric(e.Args[1])
	if !leftOK || !rightOK {
		return numeric.Value{}, false
	}
	v := fold(left, right)
	_, _, scale, small := numeric.Wide(v)
	return v, small && scale <= maxScale
}

func (c constant) value() value {
	return scaledValue(gocode.Int(c.coefficient), gocode.False, c.scale, bits.Len64(uint64(max(c.coefficient, -c.coefficient))))
}

// operands evaluates the arguments of a numeric operation. Beside a scaled one,
// a constant is scaled too.
func (s *scope) operands(exprs []*ir.Expr) []value {
	values := make([]value, len(exprs))
	scaled := false
	for i, e := range exprs {
		if _, isConstant := scaledConstant(e); !isConstant {
			values[i] = s.eval(e)
			scaled = scaled || values[i].scaled != nil
		}
	}
	for i, e := range exprs {
		if c, isConstant := scaledConstant(e); isConstant && scaled {
			values[i] = c.value()
		} else if isConstant {
			values[i] = s.eval(e)
		}
	}
	return values
}

// alignScales brings two scaled values to one scale, if that cannot overflow.
func alignScales(a, b value) (left, right value, ok bool) {
	if a.scaled == nil || b.scaled == nil {
		return a, b, false
	}
	scale := max(a.scaled.scale, b.scaled.scale)
	left, right = a.rescaled(scale), b.rescaled(scale)
	return left, right, (left.scaled == a.scaled || left.scaled.size <= maxSize) && (right.scaled == b.scaled || right.scaled.size <= maxSize)
}

func (v value) rescaled(scale int) value {
	digits := scale - v.scaled.scale
	if digits == 0 {
		return v
	}
	factor := gocode.Int(int64(math.Pow10(digits)))
	code := v.code.Op("*", factor)
	if v.code.Is(gocode.Int(1)) {
		code = factor
	}
	return scaledValue(code, v.null, scale, v.scaled.size+sizeOfDigits(digits))
}

// scaledCall returns the result of a numeric operation as a scaled value, if it can be one.
func (s *scope) scaledCall(e *ir.Expr, args []value) (value, bool) {
	symbol, null := symbolOf(e), anyNull(args...)
	if s.tuple == nil {
		return value{}, false
	}
	if symbol == "numeric.FromInt" {
		return scaledValue(call("int64", args[0].code), null, 0, 8*args[0].typ.Storage().Length-1), true
	}
	for _, arg := range args {
		if arg.scaled == nil {
			return value{}, false
		}
	}
	switch symbol {
	case "numeric.Add", "numeric.Sub":
		left, right, ok := alignScales(args[0], args[1])
		if !ok {
			return value{}, false
		}
		left, right = s.within(left, maxSize-1), s.within(right, maxSize-1)
		return scaledValue(left.code.Op(e.Func.Name, right.code), null, left.scaled.scale, max(left.scaled.size, right.scaled.size)+1), true
	case "numeric.Mul":
		scale, size := args[0].scaled.scale+args[1].scaled.scale, args[0].scaled.size+args[1].scaled.size
		if scale > maxScale {
			return value{}, false
		}
		if size <= maxSize {
			return scaledValue(args[0].code.Op("*", args[1].code), null, scale, size), true
		}
		left, right := s.bind(nameOf(e.Args[0]), args[0]), s.bind(nameOf(e.Args[1]), args[1])
		results := s.b.DefineAll([]string{"product", "fits"}, call("numeric.MulScaled", left.code, right.code))
		s.tuple.leaveIf(s.b, gocode.Not(results[1]))
		return scaledValue(results[0], null, scale, 63), true
	}
	return value{}, false
}

// within checks that a scaled value has at most this size.
func (s *scope) within(v value, size int) value {
	if v.scaled.size <= size {
		return v
	}
	v = s.bind("term", v)
	s.tuple.leaveIf(s.b, gocode.Not(call("numeric.Small", v.code, gocode.Int(size))))
	return scaledValue(v.code, v.null, v.scaled.scale, size)
}
