package numeric

import (
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

func fit(_ *eval.Env, v Value, modifier int32, _ bool) Value {
	precision, scale, declared := sqltype.SplitNumeric(modifier)
	if !declared || v.IsNaN() {
		return v
	}
	v = RoundTo(v, scale)
	if !v.isFinite() || !v.hasAtMost(int(precision+v.scale-scale)) {
		panic(errFieldOverflow)
	}
	return v
}

// hasAtMost reports whether the coefficient has at most this many digits.
func (v Value) hasAtMost(digits int) bool {
	if v.big != nil {
		return v.big.CmpAbs(bigPow10(digits)) < 0
	}
	limit, ok := uint128{lo: 1}.mulPow10(digits)
	return !ok || v.magnitude().less(limit)
}
