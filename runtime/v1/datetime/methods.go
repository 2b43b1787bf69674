package datetime

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"time"

	"github.com/pgspecialize/specialize/runtime/internal/calendar"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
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

// MarshalJSON returns what to_json does.
func (d Date) MarshalJSON() ([]byte, error) { return json.Marshal(d.String()) }

// MarshalJSON returns what to_json does.
func (t Time) MarshalJSON() ([]byte, error) { return json.Marshal(t.String()) }

// MarshalJSON returns what to_json does.
func (t TimeTZ) MarshalJSON() ([]byte, error) { return json.Marshal(t.String()) }

// MarshalJSON returns what to_json does.
func (t Timestamp) MarshalJSON() ([]byte, error) { return appendTimestampJSON(nil, nil, t), nil }

// MarshalJSON returns what to_json does in UTC.
func (t TimestampTZ) MarshalJSON() ([]byte, error) {
	return appendTimestampTZJSON(&eval.Env{}, nil, t), nil
}

// MarshalJSON returns what to_json does.
func (v Interval) MarshalJSON() ([]byte, error) { return json.Marshal(v.String()) }

// UnmarshalJSON reads a string as Scan does.
func (d *Date) UnmarshalJSON(data []byte) error { return unmarshal(DateType, d, data) }

// UnmarshalJSON reads a string as Scan does.
func (t *Time) UnmarshalJSON(data []byte) error { return unmarshal(TimeType, t, data) }

// UnmarshalJSON reads a string as Scan does.
func (t *TimeTZ) UnmarshalJSON(data []byte) error { return unmarshal(TimeTZType, t, data) }

// UnmarshalJSON reads a string as Scan does.
func (t *Timestamp) UnmarshalJSON(data []byte) error { return unmarshal(TimestampType, t, data) }

// UnmarshalJSON reads a string as Scan does.
func (t *TimestampTZ) UnmarshalJSON(data []byte) error { return unmarshal(TimestampTZType, t, data) }

// UnmarshalJSON reads a string as Scan does.
func (v *Interval) UnmarshalJSON(data []byte) error { return unmarshal(IntervalType, v, data) }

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

func unmarshal[T any](typ *codec.Type[T], into *T, data []byte) error {
	var text *string
	if err := json.Unmarshal(data, &text); err != nil || text == nil {
		return err
	}
	return scan(typ, into, *text)
}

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
