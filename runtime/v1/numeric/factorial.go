package numeric

import (
	"math/big"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
)

// Factorial is factorial.
func Factorial(n int64) Value {
	const largestSmall, largest = 20, 32177 // that an int64 and a numeric hold
	switch {
	case n < 0:
		panic(fault.Newf(fault.OutOfRange, "factorial of a negative number is undefined"))
	case n > largest:
		panic(errOverflow)
	case n > largestSmall:
		return fromBig(new(big.Int).MulRange(2, n), 0)
	}
	product := int64(1)
	for ; n > 1; n-- {
		product *= n
	}
	return FromInt(product)
}
