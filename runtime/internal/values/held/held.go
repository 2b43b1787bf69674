// Package held completes the codecs of types that a query holds in a string:
// either their stored bytes, or their text.
package held

import (
	"encoding/binary"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/internal/values/typeinfo"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// AsBytes completes the codec of a type that is held as it is stored. Without a Load,
// any bytes of the right length are a value. Without a Hash, equal values have equal bytes.
func AsBytes(kind sqltype.Kind, t codec.Type[string]) *codec.Type[string] {
	t.Info, t.Store = typeinfo.Of(kind), store
	if t.Load == nil {
		t.Load = func(_ *eval.Env, datum string) string {
			Require(len(datum) == int(t.Length), t.Name)
			return datum
		}
	}
	if t.Compare != nil && t.Hash == nil {
		t.Hash = hashing.String
	}
	return &t
}

// AsText completes the codec of a type that is held as its text. Its Load is given
// only what heap files hold. Without a Parse, a source's text is taken as it is.
func AsText(info codec.Info, t codec.Type[string]) *codec.Type[string] {
	t.Info, t.Store = info, store
	t.Length, t.Align = codec.Varlena, 4
	if t.InHeap == nil {
		t.InHeap = func(*eval.Env) (int16, uint8) { return info.Length, info.Align }
	}
	if t.Parse == nil {
		t.Parse = func(_ *eval.Env, text string, _ int32) string { return text }
	}
	if t.Append == nil {
		t.Append = func(_ *eval.Env, dst []byte, v string) []byte { return append(dst, v...) }
	}
	fromHeap := t.Load
	t.Load = func(env *eval.Env, datum string) string {
		if env.Objects == nil {
			return datum
		}
		return fromHeap(env, datum)
	}
	return &t
}

func store(dst []byte, v string) []byte { return append(dst, v...) }

// Require raises the error for a damaged value of a type, unless ok.
func Require(ok bool, typeName string) {
	if !ok {
		panic(fault.Newf(fault.DataCorrupted, "stored %s is damaged", typeName))
	}
}

// Versioned returns the text in a field of binary COPY data that starts with the version 1.
func Versioned(env *eval.Env, field, typeName string) string {
	in := stored.Wire(field)
	if version := in.Take(1)[0]; version != 1 {
		panic(fault.Newf(fault.InvalidBinary, "unsupported %s version number %d", typeName, version))
	}
	return chars.Receive(env, string(in))
}

// Swap appends numbers of one size in the other byte order, which turns
// the form of binary COPY data into the stored one.
func Swap(dst []byte, numbers string, size int) []byte {
	for ; len(numbers) >= size; numbers = numbers[size:] {
		for i := range size {
			dst = append(dst, numbers[size-1-i])
		}
	}
	return dst
}

// Exactly returns a field of binary COPY data, which must have this size.
func Exactly(field string, size int) string {
	in := stored.Wire(field)
	in.Take(size)
	in.End()
	return field
}

// Uint16 returns the stored number at an offset that the caller has checked.
func Uint16(s string, offset int) uint16 { return binary.LittleEndian.Uint16(chars.Bytes(s)[offset:]) }

// Uint64 is Uint16 for eight bytes.
func Uint64(s string, offset int) uint64 { return binary.LittleEndian.Uint64(chars.Bytes(s)[offset:]) }

// ReceiveUint16 consumes a number of binary COPY data.
func ReceiveUint16(in *stored.Wire) uint16 { return binary.BigEndian.Uint16(chars.Bytes(in.Take(2))) }
