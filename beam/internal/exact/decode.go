package exact

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/pgspecialize/specialize/runtime/pg"
)

// Decode is the inverse of Encode. The value shares no memory with data.
func Decode(t reflect.Type, data []byte) (any, error) {
	value, rest := reflect.New(t).Elem(), bytes.NewBuffer(data)
	err := readValue(rest, value)
	if err == nil && rest.Len() > 0 {
		err = errors.New("bytes are left over")
	}
	if err != nil {
		// Beam takes an io.EOF for the end of its input.
		return nil, fmt.Errorf("cannot decode a %s: %s", t, err.Error())
	}
	return value.Interface(), nil
}

func readValue(data *bytes.Buffer, v reflect.Value) error {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		b, err := data.ReadByte()
		v.SetBool(b != 0)
		return err
	case v.CanInt():
		n, err := binary.ReadVarint(data)
		v.SetInt(n)
		return err
	case v.CanUint():
		n, err := binary.ReadUvarint(data)
		v.SetUint(n)
		return err
	case v.CanFloat():
		return readValue(data, bitsOf(v))
	case kind == reflect.String:
		n, err := readLength(data)
		v.SetString(string(data.Next(n)))
		return err
	case v.Type() == numericType:
		n, err := readLength(data)
		return cmp.Or(err, v.Addr().Interface().(*pg.Numeric).UnmarshalText(data.Next(n)))
	case kind == reflect.Slice:
		return readSlice(data, v)
	}
	return readParts(data, v)
}

func readSlice(data *bytes.Buffer, v reflect.Value) error {
	if present, err := data.ReadByte(); present == 0 {
		return err
	}
	n, err := readLength(data)
	if err != nil {
		return err
	}
	v.Set(reflect.MakeSlice(v.Type(), n, n))
	if holdsBytes(v) {
		copy(v.Bytes(), data.Next(n))
		return nil
	}
	return readParts(data, v)
}

func readParts(data *bytes.Buffer, v reflect.Value) error {
	return eachPart(v, func(part reflect.Value) error { return readValue(data, part) })
}

// readLength returns a count of things that each take a byte at least.
func readLength(data *bytes.Buffer) (int, error) {
	n, err := binary.ReadUvarint(data)
	if n > uint64(data.Len()) {
		return 0, io.ErrUnexpectedEOF
	}
	return int(n), err
}
