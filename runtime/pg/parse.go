package pg

import (
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/datetime"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/inet"
	"github.com/pgspecialize/specialize/runtime/v1/money"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
	"github.com/pgspecialize/specialize/runtime/v1/uuid"
)

func parse[T any](t *codec.Type[T], text string) (T, error) {
	return fault.Try(func() T { return t.Parse(new(eval.Env), text, codec.NoModifier) })
}

// ParseNumeric reads text such as "12.50" or "NaN", and keeps its scale.
func ParseNumeric(text string) (Numeric, error) { return parse(numeric.Type, text) }

// ParseMoney reads text such as "$1,234.50".
func ParseMoney(text string) (Money, error) { return parse(money.Type, text) }

// ParseDate reads text such as "2024-01-31".
func ParseDate(text string) (Date, error) { return parse(datetime.DateType, text) }

// ParseTime reads text such as "13:45:00.5".
func ParseTime(text string) (Time, error) { return parse(datetime.TimeType, text) }

// ParseTimeTZ reads text such as "13:45+02".
func ParseTimeTZ(text string) (TimeTZ, error) { return parse(datetime.TimeTZType, text) }

// ParseTimestamp reads text such as "2024-01-31 13:45".
func ParseTimestamp(text string) (Timestamp, error) { return parse(datetime.TimestampType, text) }

// ParseTimestampTZ reads text such as "2024-01-31 13:45+02". Without a zone it means UTC.
func ParseTimestampTZ(text string) (TimestampTZ, error) { return parse(datetime.TimestampTZType, text) }

// ParseInterval reads text such as "1 month 2 days".
func ParseInterval(text string) (Interval, error) { return parse(datetime.IntervalType, text) }

// ParseUUID reads 32 hexadecimal digits, with or without hyphens.
func ParseUUID(text string) (UUID, error) { return parse(uuid.Type, text) }

// ParseInet reads text such as "10.1.2.3/24" or "::1".
func ParseInet(text string) (Inet, error) { return parse(inet.Type, text) }
