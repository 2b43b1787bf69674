// Package pg has the Go types of the values in query results and parameters.
//
// Each prints as PostgreSQL prints it, marshals to and from JSON, and works as
// an argument or scan target of database/sql and pgx. Booleans, integers,
// floats and text are Go's own types.
package pg

import (
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/datetime"
	"github.com/pgspecialize/specialize/runtime/v1/inet"
	"github.com/pgspecialize/specialize/runtime/v1/money"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
	"github.com/pgspecialize/specialize/runtime/v1/uuid"
)

type (
	// Numeric is an exact decimal, NaN or an infinity. Compare with its Cmp method.
	Numeric = numeric.Value
	// Money is an amount in cents.
	Money = money.Value
	// Date is a day, or an infinity.
	Date = datetime.Date
	// Time is a time of day.
	Time = datetime.Time
	// TimeTZ is a time of day with an offset from UTC.
	TimeTZ = datetime.TimeTZ
	// Timestamp is a date and time in no particular zone, or an infinity.
	Timestamp = datetime.Timestamp
	// TimestampTZ is an instant, or an infinity. It prints in UTC.
	TimestampTZ = datetime.TimestampTZ
	// Interval is a number of months, days and microseconds.
	Interval = datetime.Interval
	// UUID is 16 bytes.
	UUID = uuid.Value
	// Inet is an inet or a cidr.
	Inet = inet.Value

	// Error is a data error, such as a division by zero, with the SQLSTATE and
	// message that PostgreSQL gives it. Look for a *Error with errors.As.
	Error = fault.Error
)
