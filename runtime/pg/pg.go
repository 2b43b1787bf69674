// Package pg has the Go types of the values in query results and parameters.
//
// Each prints as PostgreSQL prints it, marshals to and from JSON, and works as
// an argument or scan target of database/sql and pgx. Booleans, integers,
// floats and text are Go's own types.
//
// The value types that are aliases all have the methods String, MarshalText,
// UnmarshalText, Scan and Value, and so serve as keys in JSON too. Their other
// methods are listed with each.
package pg

import (
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/datetime"
	"github.com/pgspecialize/specialize/runtime/v1/inet"
	"github.com/pgspecialize/specialize/runtime/v1/money"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
	"github.com/pgspecialize/specialize/runtime/v1/uuid"
)

// Numeric is an exact decimal, NaN or an infinity. The zero value is 0. Compare
// with Cmp, since == tells 1.0 from 1.00.
//
//	Cmp(Numeric) int
//	Sign() int
//	IsNaN() bool
//	IsInf() bool
//	Scale() int32           // digits after the point
//	Coefficient() *big.Int  // the value times 10^Scale; nil unless finite
//	Rat() *big.Rat          // nil unless finite
//	Float64() float64
type Numeric = numeric.Value

// Money is an int64 of cents.
//
//	Rat() *big.Rat // in whole units
type Money = money.Value

// Date is an int32 of days from 2000-01-01. Its extremes are the infinities.
//
//	IsFinite() bool
//	Time() time.Time // midnight in UTC
type Date = datetime.Date

// Time is a time of day: an int64 of microseconds, from 00:00 to 24:00.
//
//	Duration() time.Duration // since midnight
type Time = datetime.Time

// TimeTZ is a time of day with an offset. Its fields are:
//
//	Time   Time
//	Offset int32 // seconds east of UTC
type TimeTZ = datetime.TimeTZ

// Timestamp is a date and time in no particular zone: an int64 of microseconds
// from 2000-01-01. Its extremes are the infinities.
//
//	IsFinite() bool
//	Time() time.Time // the same date and time in UTC
type Timestamp = datetime.Timestamp

// TimestampTZ is Timestamp for an instant. It prints in UTC.
type TimestampTZ = datetime.TimestampTZ

// Interval is a length of time, or an infinity. Its fields and methods are:
//
//	Microseconds int64
//	Days, Months int32
//
//	IsFinite() bool
//	Duration() (time.Duration, bool) // with months of 30 days; false if it does not fit
type Interval = datetime.Interval

// UUID is a [16]byte, and converts directly to the types of the common UUID packages.
type UUID = uuid.Value

// Inet is an inet or a cidr. The zero value is 0.0.0.0/0.
//
//	Addr() netip.Addr
//	Prefix() netip.Prefix // host bits included
type Inet = inet.Value

// Error is a data error, such as a division by zero. Look for a *Error with
// errors.As, and do not change it. Its fields are:
//
//	Code    string // the SQLSTATE
//	Message string // PostgreSQL's own text
type Error = fault.Error
