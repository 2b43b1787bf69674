package numtext

import "github.com/pgspecialize/specialize/runtime/internal/fault"

const (
	invalidLogarithm = "2201E"
	invalidPower     = "2201F"
	invalidBuckets   = "2201G"
)

// The errors that more than one number type raises.
var (
	ErrDivisionByZero = &fault.Error{Code: fault.DivisionByZero, Message: "division by zero"}
	ErrLogOfZero      = &fault.Error{Code: invalidLogarithm, Message: "cannot take logarithm of zero"}
	ErrLogOfNegative  = &fault.Error{Code: invalidLogarithm, Message: "cannot take logarithm of a negative number"}
	ErrRootOfNegative = &fault.Error{Code: invalidPower, Message: "cannot take square root of a negative number"}
	ErrPowerOfZero    = &fault.Error{Code: invalidPower, Message: "zero raised to a negative power is undefined"}
	ErrComplexPower   = &fault.Error{Code: invalidPower, Message: "a negative number raised to a non-integer power yields a complex result"}
)

// CheckBuckets raises the error, if any, for the arguments of width_bucket.
func CheckBuckets(count int32, anyNaN, infiniteBound, equalBounds bool) {
	switch {
	case count <= 0:
		panic(fault.Newf(invalidBuckets, "count must be greater than zero"))
	case anyNaN:
		panic(fault.Newf(invalidBuckets, "operand, lower bound, and upper bound cannot be NaN"))
	case infiniteBound:
		panic(fault.Newf(invalidBuckets, "lower and upper bounds must be finite"))
	case equalBounds:
		panic(fault.Newf(invalidBuckets, "lower bound cannot equal upper bound"))
	}
}
