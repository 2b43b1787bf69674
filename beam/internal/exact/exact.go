// Package exact encodes Go values bit for bit. Unlike gob, JSON and Beam's rows,
// it keeps unexported fields, every NaN, and the difference between nil and empty.
package exact

import (
	"encoding/binary"
	"fmt"
	"reflect"
)

// Encode returns the bytes of a value, which may hold no map, interface or cycle.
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
		return append(binary.AppendUvarint(data, uint64(v.Len())), v.String()...), nil
	case (kind == reflect.Slice || kind == reflect.Pointer) && v.IsNil():
		return append(data, 0), nil
	case kind == reflect.Pointer:
		return appendValue(append(data, 1), v.Elem())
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
