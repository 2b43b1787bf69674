package calendar

import (
	"math"
	"math/bits"
)

// Checked does a series of sums and remembers whether any overflowed.
type Checked struct{ Overflowed bool }

// Require records an overflow unless ok.
func (c *Checked) Require(ok bool) {
	if !ok {
		c.Overflowed = true
	}
}

// Add returns a + b.
func (c *Checked) Add(a, b int64) int64 {
	sum := a + b
	c.Require((sum^a)&(sum^b) >= 0)
	return sum
}

// Sub returns a - b.
func (c *Checked) Sub(a, b int64) int64 {
	difference := a - b
	c.Require((a^b)&(a^difference) >= 0)
	return difference
}

// Scale multiplies by a positive unit.
func (c *Checked) Scale(a, unit int64) int64 {
	high, low := bits.Mul64(uint64(a), uint64(unit))
	c.Require(int64(high)-a>>63&unit == int64(low)>>63)
	return int64(low)
}

// Narrow converts to 32 bits.
func (c *Checked) Narrow(a int64) int32 {
	c.Require(a == int64(int32(a)))
	return int32(a)
}

// Truncate converts to an integer, dropping the fraction.
func (c *Checked) Truncate(f float64) int64 {
	c.Require(f >= math.MinInt64 && f < -math.MinInt64)
	return int64(f)
}
