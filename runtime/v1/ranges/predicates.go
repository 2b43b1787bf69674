package ranges

// IsEmpty is isempty.
func IsEmpty(r string) bool { return r == "" }

// Lower is lower.
func Lower[T any](t *Type[T], r string) (v T, null bool) {
	if r == "" {
		return v, true
	}
	s, _ := t.cut(r)
	return s.lower.value, s.lower.infinite
}

// Upper is upper.
func Upper[T any](t *Type[T], r string) (v T, null bool) {
	if r == "" {
		return v, true
	}
	b := t.hull(r).upper
	return b.value, b.infinite
}

// LowerInc is lower_inc.
func LowerInc[T any](t *Type[T], r string) bool { return r != "" && t.hull(r).lower.inclusive }

// UpperInc is upper_inc.
func UpperInc[T any](t *Type[T], r string) bool { return r != "" && t.hull(r).upper.inclusive }

// LowerInf is lower_inf.
func LowerInf[T any](t *Type[T], r string) bool { return r != "" && t.hull(r).lower.infinite }

// UpperInf is upper_inf.
func UpperInf[T any](t *Type[T], r string) bool { return r != "" && t.hull(r).upper.infinite }

// Has is r @> v.
func Has[T any](t *Type[T], r string, v T) bool {
	point := bound[T]{value: v, inclusive: true}
	for r != "" {
		s, rest := t.cut(r)
		if t.order(point, s.upper) <= 0 {
			return t.order(s.lower, point) <= 0
		}
		r = rest
	}
	return false
}

// In is v <@ r.
func In[T any](t *Type[T], v T, r string) bool { return Has(t, r, v) }

// Contains is a @> b.
func Contains[T any](t *Type[T], a, b string) bool {
	for a != "" && b != "" {
		x, aRest := t.cut(a)
		y, bRest := t.cut(b)
		switch {
		case t.order(x.upper, y.upper) < 0:
			a = aRest
		case t.order(x.lower, y.lower) <= 0:
			b = bRest
		default:
			return false
		}
	}
	return b == ""
}

// ContainedBy is a <@ b.
func ContainedBy[T any](t *Type[T], a, b string) bool { return Contains(t, b, a) }

// Overlaps is a && b.
func Overlaps[T any](t *Type[T], a, b string) bool {
	for a != "" && b != "" {
		x, aRest := t.cut(a)
		y, bRest := t.cut(b)
		switch {
		case t.order(x.upper, y.lower) < 0:
			a = aRest
		case t.order(y.upper, x.lower) < 0:
			b = bRest
		default:
			return true
		}
	}
	return false
}

// Before is a << b.
func Before[T any](t *Type[T], a, b string) bool {
	return a != "" && b != "" && t.order(t.hull(a).upper, t.hull(b).lower) < 0
}

// After is a >> b.
func After[T any](t *Type[T], a, b string) bool { return Before(t, b, a) }

// NotRightOf is a &< b.
func NotRightOf[T any](t *Type[T], a, b string) bool {
	return a != "" && b != "" && t.order(t.hull(a).upper, t.hull(b).upper) <= 0
}

// NotLeftOf is a &> b.
func NotLeftOf[T any](t *Type[T], a, b string) bool {
	return a != "" && b != "" && t.order(t.hull(a).lower, t.hull(b).lower) >= 0
}

// Adjacent is a -|- b.
func Adjacent[T any](t *Type[T], a, b string) bool {
	if a == "" || b == "" {
		return false
	}
	x, y := t.hull(a), t.hull(b)
	return t.touches(x.upper, y.lower) || t.touches(y.upper, x.lower)
}
