package pg

import (
	"math/big"
	"net/netip"
	"time"

	"github.com/pgspecialize/specialize/runtime/v1/datetime"
	"github.com/pgspecialize/specialize/runtime/v1/inet"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
)

// NumericOf returns n as a Numeric with no digits after the point.
func NumericOf(n int64) Numeric { return numeric.FromInt(n) }

// NewNumeric returns coefficient / 10^scale, or an error if PostgreSQL could not hold it.
func NewNumeric(coefficient *big.Int, scale int32) (Numeric, error) {
	return numeric.New(coefficient, scale)
}

// NewInet returns the Inet with the address and length of p, or an error if p is invalid.
func NewInet(p netip.Prefix) (Inet, error) { return inet.FromPrefix(p) }

// DateOf returns the date that t shows in its own zone.
func DateOf(t time.Time) Date { return datetime.DateOf(t) }

// TimeOf returns the time of day that t shows, cut to microseconds.
func TimeOf(t time.Time) Time { return datetime.TimeOf(t) }

// TimestampOf returns the date and time that t shows, cut to microseconds.
func TimestampOf(t time.Time) Timestamp { return datetime.TimestampOf(t) }

// TimestampTZOf returns the instant t, cut to microseconds.
func TimestampTZOf(t time.Time) TimestampTZ { return datetime.TimestampTZOf(t) }

// IntervalOf returns an interval of no months or days.
func IntervalOf(d time.Duration) Interval { return datetime.IntervalOf(d) }
