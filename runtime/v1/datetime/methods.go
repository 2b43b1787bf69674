package datetime

import (
	"database/sql/driver"
	"fmt"
	"time"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
	"github.com/pgspecialize/specialize/runtime/internal/values/zone"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// String returns the date as PostgreSQL prints it.
func (d Date) String() string { return string(appendDate(nil, nil, d)) }

// String returns the time as PostgreSQL prints it.
func (t Time) String() string { return string(appendTime(nil, nil, t)) }

// String returns the time as PostgreSQL prints it.
func (t TimeTZ) String() string { return string(appendTimeTZ(nil, nil, t)) }

// String returns the timestamp as PostgreSQL prints it.
func (t Timestamp) String() string { return string(appendTimestamp(nil, nil, t)) }

// String returns the timestamp as PostgreSQL prints it in UTC.
func (t TimestampTZ) String() string { return string(appendTimestampTZ(&eval.Env{}, nil, t)) }

// String returns the interval as PostgreSQL prints it.
func (v Interval) String() string { return string(appendInterval(nil, nil, v)) }

// MarshalText returns the text that to_json gives.
func (d Date) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// MarshalText returns the text that to_json gives.
func (t Time) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// MarshalText returns the text that to_json gives.
func (t TimeTZ) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// MarshalText returns the text that to_json gives.
func (t Timestamp) MarshalText() ([]byte, error) {
	return appendStamp(nil, int64(t), nil, jsonStyle), nil
}

// MarshalText returns the text that to_json gives in UTC.
func (t TimestampTZ) MarshalText() ([]byte, error) {
	return appendStamp(nil, int64(t), zone.UTC, jsonStyle), nil
}

// MarshalText returns the text that to_json gives.
func (v Interval) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText reads text as Scan does.
func (d *Date) UnmarshalText(text []byte) error { return scan(DateType, d, text) }

// UnmarshalText reads text as Scan does.
func (t *Time) UnmarshalText(text []byte) error { return scan(TimeType, t, text) }

// UnmarshalText reads text as Scan does.
func (t *TimeTZ) UnmarshalText(text []byte) error { return scan(TimeTZType, t, text) }

// UnmarshalText reads text as Scan does.
func (t *Timestamp) UnmarshalText(text []byte) error { return scan(TimestampType, t, text) }

// UnmarshalText reads text as Scan does.
func (t *TimestampTZ) UnmarshalText(text []byte) error { return scan(TimestampTZType, t, text) }

// UnmarshalText reads text as Scan does.
func (v *Interval) UnmarshalText(text []byte) error { return scan(IntervalType, v, text) }

// Scan implements sql.Scanner for text, and for the date that a time.Time shows.
func (d *Date) Scan(source any) error { return scan(DateType, d, source) }

// Scan implements sql.Scanner for text, and for the time that a time.Time shows.
func (t *Time) Scan(source any) error { return scan(TimeType, t, source) }

// Scan implements sql.Scanner for text, and for the time and offset of a time.Time.
func (t *TimeTZ) Scan(source any) error { return scan(TimeTZType, t, source) }

// Scan implements sql.Scanner for text, and for the date and time that a time.Time shows.
func (t *Timestamp) Scan(source any) error { return scan(TimestampType, t, source) }

// Scan implements sql.Scanner for a time.Time, and for text, which is in UTC unless it says otherwise.
func (t *TimestampTZ) Scan(source any) error { return scan(TimestampTZType, t, source) }

// Scan implements sql.Scanner for text and for a time.Duration.
func (v *Interval) Scan(source any) error { return scan(IntervalType, v, source) }

// Value implements driver.Valuer.
func (d Date) Value() (driver.Value, error) { return d.String(), nil }

// Value implements driver.Valuer.
func (t Time) Value() (driver.Value, error) { return t.String(), nil }

// Value implements driver.Valuer.
func (t TimeTZ) Value() (driver.Value, error) { return t.String(), nil }

// Value implements driver.Valuer.
func (t Timestamp) Value() (driver.Value, error) { return t.String(), nil }

// Value implements driver.Valuer.
func (t TimestampTZ) Value() (driver.Value, error) { return t.String(), nil }

// Value implements driver.Valuer.
func (v Interval) Value() (driver.Value, error) { return v.String(), nil }

func scan[T any](typ *codec.Type[T], into *T, source any) error {
	var text string
	switch source := source.(type) {
	case string:
		text = source
	case []byte:
		text = string(source)
	case time.Time:
		year, bc := calendar.YearOfEra(source.Year())
		_, offset := source.Zone()
		text = fmt.Sprintf("%04d%s%s", year, source.Format("-01-02 15:04:05.999999"), appendOffset(nil, int32(offset), sqlStyle))
		if bc {
			text += " BC"
		}
	case time.Duration:
		text = Interval{Microseconds: source.Microseconds()}.String()
	default:
		return fmt.Errorf("cannot scan %T into type %s", source, typ.Name)
	}
	env := &eval.Env{Settings: eval.Settings{Now: time.Now()}}
	return fault.Catch(func() { *into = typ.Parse(env, text, codec.NoModifier) })
}
