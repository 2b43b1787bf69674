package datetime

import "github.com/pgspecialize/specialize/runtime/internal/values/datetext"

// Valid returns a value that a caller made, or raises an error if PostgreSQL could not hold it.
func Valid[T Date | Time | TimeTZ | Timestamp | TimestampTZ](value T) T {
	switch v := any(value).(type) {
	case Date:
		require(validDay(int(v)) || !v.IsFinite(), errDateRange)
	case Time:
		require(validTime(int64(v)), errTimeRange)
	case TimeTZ:
		const limit = (datetext.MaxOffsetHours + 1) * 3600
		require(validTime(int64(v.Time)), errTimeRange)
		require(v.Offset > -limit && v.Offset < limit, errOffsetRange)
	case Timestamp:
		require(validStamp(int64(v)) || !v.IsFinite(), errStampRange)
	case TimestampTZ:
		require(validStamp(int64(v)) || !v.IsFinite(), errStampRange)
	}
	return value
}
