package pg

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"fmt"

	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
)

// Null is a value that may be NULL. The zero value is NULL.
type Null[T any] struct {
	V     T
	Valid bool
}

// Some returns v as a value that is not NULL.
func Some[T any](v T) Null[T] { return Null[T]{V: v, Valid: true} }

// String returns PostgreSQL's text for the value, or "NULL".
func (n Null[T]) String() string {
	if !n.Valid {
		return "NULL"
	}
	switch v := any(n.V).(type) {
	case bool:
		return string(arith.BoolType.Append(stored.Env, nil, v))
	case float32:
		return string(arith.Float4Type.Append(stored.Env, nil, v))
	case float64:
		return string(arith.Float8Type.Append(stored.Env, nil, v))
	}
	return fmt.Sprint(n.V)
}

// MarshalJSON writes null or the value. NaN and the infinities become strings.
func (n Null[T]) MarshalJSON() ([]byte, error) {
	if !n.Valid {
		return []byte("null"), nil
	}
	switch v := any(n.V).(type) {
	case float32:
		return arith.Float4Type.AppendJSON(stored.Env, nil, v), nil
	case float64:
		return arith.Float8Type.AppendJSON(stored.Env, nil, v), nil
	}
	return json.Marshal(n.V)
}

// UnmarshalJSON is the inverse of MarshalJSON.
func (n *Null[T]) UnmarshalJSON(data []byte) error {
	*n = Null[T]{}
	switch string(data) {
	case "null":
		return nil
	case `"NaN"`, `"Infinity"`, `"-Infinity"`:
		switch any(n.V).(type) {
		case float32, float64:
			return n.Scan(data[1 : len(data)-1])
		}
	}
	err := json.Unmarshal(data, &n.V)
	n.Valid = err == nil
	return err
}

// Scan implements sql.Scanner.
func (n *Null[T]) Scan(src any) error { return (*sql.Null[T])(n).Scan(src) }

// Value implements driver.Valuer.
func (n Null[T]) Value() (driver.Value, error) { return sql.Null[T](n).Value() }
