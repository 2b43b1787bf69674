package datetime

import "cmp"

// period is an operand of OVERLAPS. If only one of its ends is known, that is start.
type period[T comparable] struct {
	start, end    T
	unknown, open bool // both ends are NULL; one or both are
}

func periodOf[T comparable](compare func(a, b T) int, a T, aNull bool, b T, bNull bool) period[T] {
	if aNull || !bNull && compare(a, b) > 0 {
		a, b = b, a
	}
	return period[T]{a, b, aNull && bNull, aNull || bNull}
}

func overlaps[T comparable](compare func(a, b T) int, first, second period[T]) (result, null bool) {
	if first.unknown || second.unknown {
		return false, true
	}
	order := compare(first.start, second.start)
	if order > 0 {
		first, second = second, first
	}
	if order != 0 && !first.open && compare(second.start, first.end) < 0 {
		return true, false
	}
	return order == 0, first.open || second.open
}

// Overlaps is (a, b) OVERLAPS (c, d).
func Overlaps[T Time | stamp](a T, aNull bool, b T, bNull bool, c T, cNull bool, d T, dNull bool) (result, null bool) {
	return overlaps(cmp.Compare[T], periodOf(cmp.Compare[T], a, aNull, b, bNull), periodOf(cmp.Compare[T], c, cNull, d, dNull))
}

// OverlapsTimeTZ is Overlaps for timetz.
func OverlapsTimeTZ(a TimeTZ, aNull bool, b TimeTZ, bNull bool, c TimeTZ, cNull bool, d TimeTZ, dNull bool) (result, null bool) {
	return overlaps(compareTimeTZ, periodOf(compareTimeTZ, a, aNull, b, bNull), periodOf(compareTimeTZ, c, cNull, d, dNull))
}
