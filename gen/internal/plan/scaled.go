package plan

import (
	"math"
	"math/bits"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/pg"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
)

// Scaling says how a heap deformer holds a numeric: as an int64, at a scale.
// Arithmetic needs no check while the operands' sizes prove that it fits. Where
// they do not, a row that overflows goes to the generic deformer.
type Scaling struct {
	Scale int
	Bits  int // the magnitude is at most 2^Bits

	Constant *int64     // the coefficient of a literal
	Operands [2]Operand // of a sum or a difference
	Checked  bool       // of a product that may overflow
}

// Operand says how to bring a scaled value to the scale of an operation.
type Operand struct {
	Factor int64
	Limit  int // the bits that it must then be checked to fit in, unless zero
}

const (
	maxBits  = 62
	maxScale = 18
	// DecodedDigits is the most that the runtime's decoders give.
	DecodedDigits = 16
)

func bitsOfDigits(digits int) int { return int(math.Ceil(float64(digits) * math.Log2(10))) }

// Scaling returns how e is held if its operands are scaled, or nil if it never is.
func (p *Plan) Scaling(e *ir.Expr) *Scaling { return p.scalings[e] }

// Scaling returns how the scan's heap deformer holds a column, or nil if it is not scaled.
func (s *Scan) Scaling(c *ir.Column) *Scaling {
	precision, scale, ok := c.Stored.Type.NumericScale()
	if !s.Scaled || s.Wide || !ok || scale < 0 || scale > numeric.MaxDecodedScale {
		return nil
	}
	return &Scaling{Scale: scale, Bits: bitsOfDigits(min(precision, DecodedDigits))}
}

// BetScaling is Scaling in a loop of Bets, where a scale that was only seen is as good as a declared one.
func (s *Scan) BetScaling(c *ir.Column) *Scaling {
	if scale := s.Layouts[c.Stored].Scale; scale != nil && s.Scaled {
		return &Scaling{Scale: *scale, Bits: bitsOfDigits(DecodedDigits)}
	}
	return s.Scaling(c)
}

func (s *Scan) scaledColumns() []*ir.Column {
	return those(s.Columns, func(c *ir.Column) bool { return s.Scaling(c) != nil })
}

// Align brings two scaled values to one scale, if that cannot overflow. The result's Bits is the larger one's.
func Align(a, b *Scaling) *Scaling {
	if a == nil || b == nil {
		return nil
	}
	common := &Scaling{Scale: max(a.Scale, b.Scale)}
	for i, operand := range []*Scaling{a, b} {
		digits := common.Scale - operand.Scale
		size := operand.Bits + bitsOfDigits(digits)
		if digits > 0 && size > maxBits {
			return nil
		}
		common.Operands[i].Factor = int64(math.Pow10(digits))
		if size >= maxBits {
			size, common.Operands[i].Limit = maxBits-1, maxBits-1
		}
		common.Bits = max(common.Bits, size)
	}
	return common
}

// scale works out and notes the Scaling of e.
func (b *builder) scale(e *ir.Expr) *Scaling {
	scaling, known := b.scalings[e]
	if !known && e.Type.Is(sqltype.Numeric) {
		scaling = b.newScaling(e)
		b.scalings[e] = scaling
	}
	return scaling
}

func (b *builder) newScaling(e *ir.Expr) *Scaling {
	switch {
	case e.Op == ir.Ref && b.definitions[e.Column] != nil:
		return b.scale(b.definitions[e.Column])
	case e.Op == ir.Ref && b.scans[e.Column] != nil:
		return b.scans[e.Column].BetScaling(e.Column)
	case e.IsFixed():
		return scaledConstant(e)
	case e.Op != ir.Call:
		return nil
	case e.Func.Go == "":
		return b.scale(e.Args[0])
	case e.Func.Has(builtin.FromInteger):
		return &Scaling{Bits: 8*e.Args[0].Type.Storage().Length - 1}
	case e.Func.Has(builtin.Adds | builtin.Subtracts):
		sum := Align(b.scale(e.Args[0]), b.scale(e.Args[1]))
		if sum != nil {
			sum.Bits++
		}
		return sum
	case e.Func.Has(builtin.Multiplies):
		if x, y := b.scale(e.Args[0]), b.scale(e.Args[1]); x != nil && y != nil && x.Scale+y.Scale <= maxScale {
			return &Scaling{Scale: x.Scale + y.Scale, Bits: min(x.Bits+y.Bits, maxBits+1), Checked: x.Bits+y.Bits > maxBits}
		}
	}
	return nil
}

// staticScale returns the scale that every finite value of a numeric has, if there is one.
func (p *Plan) staticScale(e *ir.Expr) (scale int, ok bool) {
	if _, scale, ok := e.Type.NumericScale(); ok {
		return max(scale, 0), true
	}
	if constant := scaledConstant(e); constant != nil {
		return constant.Scale, true
	}
	switch {
	case e.Op == ir.Ref && p.definitions[e.Column] != nil:
		return p.staticScale(p.definitions[e.Column])
	case e.Op != ir.Call:
	case e.Func.Has(builtin.FromInteger):
		return 0, true
	case e.Func.Has(builtin.Negates):
		return p.staticScale(e.Args[0])
	case e.Func.Has(builtin.Adds | builtin.Subtracts | builtin.Multiplies):
		left, leftOK := p.staticScale(e.Args[0])
		right, rightOK := p.staticScale(e.Args[1])
		if e.Func.Has(builtin.Multiplies) {
			return left + right, leftOK && rightOK && left+right <= maxScale
		}
		return max(left, right), leftOK && rightOK
	}
	return 0, false
}

// scaledConstant folds sums and products of numeric literals. It is nil for anything else.
func scaledConstant(e *ir.Expr) *Scaling {
	v, ok := foldNumeric(e)
	hi, lo, scale, finite := numeric.Wide(v)
	coefficient := int64(lo)
	if !ok || !finite || hi != coefficient>>63 || !numeric.Small(coefficient, maxBits) {
		return nil
	}
	return &Scaling{Scale: int(scale), Bits: bits.Len64(uint64(max(coefficient, -coefficient))), Constant: &coefficient}
}

var folds = map[builtin.Flags]func(a, b numeric.Value) numeric.Value{
	builtin.Adds: numeric.Add, builtin.Subtracts: numeric.Sub, builtin.Multiplies: numeric.Mul,
}

func foldNumeric(e *ir.Expr) (v numeric.Value, ok bool) {
	if e.Op == ir.Const && e.Type == sqltype.Of(sqltype.Numeric) {
		var err error
		v, err = pg.ParseNumeric(e.Text)
		ok = err == nil
	} else if e.Op == ir.Call && folds[e.Func.Flags] != nil {
		left, leftOK := foldNumeric(e.Args[0])
		right, rightOK := foldNumeric(e.Args[1])
		ok = leftOK && rightOK
		if ok {
			v = folds[e.Func.Flags](left, right)
		}
	}
	_, _, scale, small := numeric.Wide(v)
	return v, ok && small && scale <= maxScale // so that folding cannot overflow
}
