package numeric

import "github.com/pgspecialize/specialize/runtime/v1/eval"

// modifierBase is added to every type modifier; anything lower means none.
const modifierBase = 4

// splitModifier returns p and s of numeric(p, s). The scale is 11 bits, signed.
func splitModifier(modifier int32) (precision, scale int32) {
	modifier -= modifierBase
	return modifier >> 16, modifier << 21 >> 21
}

func fit(_ *eval.Env, v Value, modifier int32, _ bool) Value {
	if modifier < modifierBase || v.IsNaN() {
		return v
	}
	precision, scale := splitModifier(modifier)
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
