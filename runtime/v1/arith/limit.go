package arith

import (
	"math"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
)

// LastSkippedRow returns the number of the last row that an OFFSET drops, counting from 1.
func LastSkippedRow(offset int64, null bool) int64 {
	if null {
		return 0
	}
	if offset < 0 {
		panic(fault.ErrNegativeOffset)
	}
	return offset
}

// LastRow returns the number of the last row that LIMIT and OFFSET keep.
func LastRow(count int64, countNull bool, offset int64, offsetNull bool) int64 {
	skipped := LastSkippedRow(offset, offsetNull)
	if countNull {
		return math.MaxInt64
	}
	if count < 0 {
		panic(fault.ErrNegativeLimit)
	}
	return skipped + min(count, math.MaxInt64-skipped)
}
