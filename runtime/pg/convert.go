package pg

import (
	"fmt"
	"math/big"
	"net/netip"
	"time"

	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
)

// NumericOf returns n as a Numeric with no digits after the point.
func NumericOf(n int64) Numeric { return numeric.FromInt(n) }

// NewNumeric returns coefficient / 10^scale, or an error if PostgreSQL could
// not hold it. A negative scale multiplies.
func NewNumeric(coefficient *big.Int, scale int32) (Numeric, error) {
	return ParseNumeric(fmt.Sprintf("%de%d", coefficient, -int64(scale)))
}

// NewInet returns the Inet with the address and length of p, or an error if p is invalid.
func NewInet(p netip.Prefix) (Inet, error) { return ParseInet(p.String()) }

// DateOf returns the date that t shows in its own zone, or an infinity if that is out of range.
func DateOf(t time.Time) Date { return Date(calendar.DayOf(t)) }

// TimeOf returns the time of day that t shows, cut to microseconds.
func TimeOf(t time.Time) Time { return Time(calendar.ClockOf(t)) }

// TimestampOf returns the date and time that t shows, cut to microseconds, or
// an infinity if that is out of range.
func TimestampOf(t time.Time) Timestamp { return Timestamp(calendar.StampOf(t)) }

// TimestampTZOf is TimestampOf for the instant t.
func TimestampTZOf(t time.Time) TimestampTZ { return TimestampTZ(calendar.StampOf(t.UTC())) }

// IntervalOf returns an interval of no months or days, cut to microseconds.
func IntervalOf(d time.Duration) Interval { return Interval{Microseconds: d.Microseconds()} }
