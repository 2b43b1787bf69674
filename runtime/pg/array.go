package pg

import (
	"database/sql/driver"
	"encoding/json"
	"errors"

	"github.com/pgspecialize/specialize/runtime/internal/values/arrayio"
)

// Array is an array of any number of dimensions.
type Array[T any] struct {
	Elements []Null[T] // with the last subscript varying fastest
	Dims     []Dim     // nil means one dimension, numbered from 1
}

// Dim is one dimension of an Array.
type Dim = struct{ Length, LowerBound int32 }

// ArrayOf returns a one-dimensional array without NULLs.
func ArrayOf[T any](values ...T) Array[T] {
	a := Array[T]{Elements: make([]Null[T], len(values))}
	for i, v := range values {
		a.Elements[i] = Some(v)
	}
	return a
}

// String returns PostgreSQL's text, such as {1,NULL,3}.
func (a Array[T]) String() string {
	text, err := a.literal()
	if err != nil {
		return "<" + err.Error() + ">"
	}
	return text
}

func (a Array[T]) literal() (string, error) {
	shape, err := arrayio.Import(a.Dims, len(a.Elements))
	i := -1
	return string(shape.AppendLiteral(nil, ',', func(dst []byte) ([]byte, bool) {
		i++
		if !a.Elements[i].Valid {
			return dst, true
		}
		return append(dst, a.Elements[i].String()...), false
	})), err
}

// Value implements driver.Valuer. pgx decodes what any Valuer gives and encodes
// it again, which loses Dims and reformats JSON elements: for such arrays, pass
// it the result of String.
func (a Array[T]) Value() (driver.Value, error) { return a.literal() }

// MarshalJSON writes nested arrays. As with to_json, lower bounds are lost.
func (a Array[T]) MarshalJSON() ([]byte, error) {
	shape, err := arrayio.Import(a.Dims, len(a.Elements))
	i := -1
	data := shape.AppendJSON(nil, func(dst []byte) []byte {
		i++
		element, failure := a.Elements[i].MarshalJSON()
		err = errors.Join(err, failure)
		return append(dst, element...)
	})
	return data, err
}

// UnmarshalJSON reads nested arrays. An Array[JSON] takes only the outermost as a dimension.
func (a *Array[T]) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	_, flat := any(a).(*Array[JSON])
	var dims []Dim
	items := []json.RawMessage{data}
	for dims == nil || !flat && len(items) > 0 && items[0][0] == '[' && len(dims) <= arrayio.MaxDims {
		inner, err := flatten(items)
		if err != nil {
			return err
		}
		dims, items = append(dims, Dim{Length: int32(len(inner) / len(items)), LowerBound: 1}), inner
	}
	shape, err := arrayio.Import(dims, len(items))
	if err != nil {
		return err
	}
	elements := make([]Null[T], len(items))
	for i, item := range items {
		if err := elements[i].UnmarshalJSON(item); err != nil {
			return err
		}
	}
	*a = Array[T]{elements, shape.Export()}
	return nil
}

// flatten joins JSON arrays that have the same length.
func flatten(arrays []json.RawMessage) (items []json.RawMessage, err error) {
	for i, array := range arrays {
		var inner []json.RawMessage
		if err := json.Unmarshal(array, &inner); err != nil {
			return nil, err
		}
		if len(items) != i*len(inner) {
			return nil, errors.New("multidimensional arrays must have sub-arrays with matching dimensions")
		}
		items = append(items, inner...)
	}
	return items, nil
}
