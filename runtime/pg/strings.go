package pg

import (
	"database/sql/driver"
	"encoding/hex"
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/v1/bytea"
)

// JSON is the text of a json or jsonb value.
type JSON string

// String returns the text.
func (j JSON) String() string { return string(j) }

// MarshalJSON returns the text itself, or null for the zero value.
func (j JSON) MarshalJSON() ([]byte, error) {
	if j == "" {
		return []byte("null"), nil
	}
	return []byte(j), nil
}

// UnmarshalJSON keeps the text as it is.
func (j *JSON) UnmarshalJSON(data []byte) error {
	*j = JSON(data)
	return nil
}

// Value implements driver.Valuer.
func (j JSON) Value() (driver.Value, error) { return string(j), nil }

// Bytea is a binary string. A nil Bytea is empty, not NULL.
type Bytea []byte

// String returns \x and the bytes in hexadecimal.
func (b Bytea) String() string { return `\x` + hex.EncodeToString(b) }

// MarshalText implements encoding.TextMarshaler, and so gives a JSON string.
func (b Bytea) MarshalText() ([]byte, error) { return []byte(b.String()), nil }

// UnmarshalText reads either of PostgreSQL's formats, hex and escape.
func (b *Bytea) UnmarshalText(text []byte) error {
	parsed, err := parse(bytea.Type, string(text))
	if err == nil {
		*b = Bytea(parsed)
	}
	return err
}

// Scan implements sql.Scanner. Bytes are the value itself, and a string is its text.
func (b *Bytea) Scan(src any) error {
	if raw, ok := src.([]byte); ok {
		*b = slices.Clone(raw)
		return nil
	}
	return chars.Scan(b, src)
}

// Value implements driver.Valuer.
func (b Bytea) Value() (driver.Value, error) { return append([]byte{}, b...), nil }
