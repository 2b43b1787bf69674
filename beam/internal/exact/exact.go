// Package exact encodes Go values bit for bit. Unlike gob, JSON and Beam's rows,
// it keeps unexported fields, every NaN, and the difference between nil and empty.
package exact

import (
	"encoding/binary"
	"fmt"
	"reflect"

	"github.com/pgspecialize/specialize/runtime/pg"
)

// A numeric goes as its text, since it marks NaN and the infinities by the address in a pointer.
var numericType = reflect.TypeFor[pg.Numeric]()

// Encode returns the bytes of a value, which may hold no map, interface or pointer, other than in a numeric.
func Encode(value any) ([]byte, error) {
	addressable := reflect.New(reflect.TypeOf(value)).Elem()
	addressable.Set(reflect.ValueOf(value))
	return appendValue(nil, addressable)
}

func appendValue(data []byte, v reflect.Value) (_ []byte, err error) {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		return append(data, *(*byte)(v.Addr().UnsafePointer())), nil
	case v.CanInt():
		return binary.AppendVarint(data, v.Int()), nil
	case v.CanUint():
		return binary.AppendUvarint(data, v.Uint()), nil
	case v.CanFloat():
		return appendValue(data, bitsOf(v))
	case kind == reflect.String:
		return appendText(data, v.String()), nil
	case v.Type() == numericType:
		return appendText(data, v.Interface().(pg.Numeric).String()), nil
	case kind == reflect.Slice && v.IsNil():
		return append(data, 0), nil
	case kind == reflect.Slice:
		data = binary.AppendUvarint(append(data, 1), uint64(v.Len()))
		if holdsBytes(v) {
			return append(data, v.Bytes()...), nil
		}
	}
	err = eachPart(v, func(part reflect.Value) error {
		data, err = appendValue(data, part)
		return err
	})
	return data, err
}

func appendText(data []byte, text string) []byte {
	return append(binary.AppendUvarint(data, uint64(len(text))), text...)
}

// eachPart visits the fields or the elements of an addressable value, each of which can be set.
func eachPart(v reflect.Value, visit func(reflect.Value) error) (err error) {
	switch v.Kind() {
	case reflect.Struct:
		for i := 0; i < v.NumField() && err == nil; i++ {
			field := v.Field(i)
			if !field.CanSet() {
				field = reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
			}
			err = visit(field)
		}
	case reflect.Slice, reflect.Array:
		for i := 0; i < v.Len() && err == nil; i++ {
			err = visit(v.Index(i))
		}
	default:
		err = fmt.Errorf("a %s has no encoding", v.Type())
	}
	return err
}

// bitsOf returns a float as an integer in the same place. Converting one may change a NaN.
func bitsOf(float reflect.Value) reflect.Value {
	if float.Kind() == reflect.Float32 {
		return reflect.ValueOf((*uint32)(float.Addr().UnsafePointer())).Elem()
	}
	return reflect.ValueOf((*uint64)(float.Addr().UnsafePointer())).Elem()
}

func holdsBytes(slice reflect.Value) bool { return slice.Type().Elem().Kind() == reflect.Uint8 }
