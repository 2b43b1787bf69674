// Package arith holds booleans, integers and floats, with PostgreSQL's checks.
//
// Like everything under runtime/v1, it is for generated code only.
package arith

import (
	"cmp"
	"encoding/binary"
	"math"
	"unsafe"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/numtext"
	"github.com/pgspecialize/specialize/runtime/internal/values/typeinfo"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Int is smallint, integer or bigint.
type Int interface{ int16 | int32 | int64 }

// Float is real or double precision.
type Float interface{ float32 | float64 }

// word is a type stored as its bits.
type word interface{ Int | uint32 }

// BoolType describes boolean.
var BoolType = &codec.Type[bool]{
	Info:  typeinfo.Of(sqltype.Bool),
	Parse: parseBool, Append: appendBool, AppendJSON: appendBoolJSON,
	Receive: receiveBool, Load: loadBool, Store: storeBool,
	Compare: CompareBool, Hash: hashBool,
}

// Int2Type describes smallint.
var Int2Type = &codec.Type[int16]{
	Info:  typeinfo.Of(sqltype.Int2),
	Parse: parseInt[int16], Append: appendWord[int16], AppendJSON: appendWord[int16],
	Receive: receiveWord[int16], Load: loadWord[int16], Store: storeWord[int16],
	Compare: cmp.Compare[int16], Hash: hashWord[int16],
}

// Int4Type describes integer.
var Int4Type = &codec.Type[int32]{
	Info:  typeinfo.Of(sqltype.Int4),
	Parse: parseInt[int32], Append: appendWord[int32], AppendJSON: appendWord[int32],
	Receive: receiveWord[int32], Load: loadWord[int32], Store: storeWord[int32],
	Compare: cmp.Compare[int32], Hash: hashWord[int32],
}

// Int8Type describes bigint.
var Int8Type = &codec.Type[int64]{
	Info:  typeinfo.Of(sqltype.Int8),
	Parse: parseInt[int64], Append: appendWord[int64], AppendJSON: appendWord[int64],
	Receive: receiveWord[int64], Load: loadWord[int64], Store: storeWord[int64],
	Compare: cmp.Compare[int64], Hash: hashWord[int64],
}

// OIDType describes oid.
var OIDType = &codec.Type[uint32]{
	Info:  typeinfo.Of(sqltype.OID),
	Parse: parseOID, Append: appendWord[uint32],
	Receive: receiveWord[uint32], Load: loadWord[uint32], Store: storeWord[uint32],
	Compare: cmp.Compare[uint32], Hash: hashWord[uint32],
}

// Float4Type describes real.
var Float4Type = &codec.Type[float32]{
	Info:  typeinfo.Of(sqltype.Float4),
	Parse: parseFloat[float32], Append: appendFloat[float32], AppendJSON: appendFloatJSON[float32],
	Receive: func(env *eval.Env, field string, modifier int32) float32 {
		return math.Float32frombits(receiveWord[uint32](env, field, modifier))
	},
	Load:    func(env *eval.Env, datum string) float32 { return math.Float32frombits(loadWord[uint32](env, datum)) },
	Store:   func(dst []byte, v float32) []byte { return storeWord(dst, math.Float32bits(v)) },
	Compare: CompareFloat[float32], Hash: HashFloat[float32],
}

// Float8Type describes double precision.
var Float8Type = &codec.Type[float64]{
	Info:  typeinfo.Of(sqltype.Float8),
	Parse: parseFloat[float64], Append: appendFloat[float64], AppendJSON: appendFloatJSON[float64],
	Receive: func(env *eval.Env, field string, modifier int32) float64 {
		return math.Float64frombits(uint64(receiveWord[int64](env, field, modifier)))
	},
	Load: func(env *eval.Env, datum string) float64 {
		return math.Float64frombits(uint64(loadWord[int64](env, datum)))
	},
	Store:   func(dst []byte, v float64) []byte { return storeWord(dst, int64(math.Float64bits(v))) },
	Compare: CompareFloat[float64], Hash: HashFloat[float64],
}

func sizeOf[T word | Float]() int { return int(unsafe.Sizeof(T(0))) }

func appendWord[T word](_ *eval.Env, dst []byte, v T) []byte {
	return numtext.AppendInt(dst, int64(v))
}

func hashWord[T word](v T) uint64 { return hashing.Word(uint64(v)) }

func receiveWord[T word](_ *eval.Env, field string, _ int32) T {
	checkReceived(field, sizeOf[T]())
	switch len(field) {
	case 2:
		return T(binary.BigEndian.Uint16([]byte(field)))
	case 4:
		return T(binary.BigEndian.Uint32([]byte(field)))
	}
	return T(binary.BigEndian.Uint64([]byte(field)))
}

func loadWord[T word](_ *eval.Env, datum string) T {
	checkStored(datum, sizeOf[T]())
	switch len(datum) {
	case 2:
		return T(binary.LittleEndian.Uint16([]byte(datum)))
	case 4:
		return T(binary.LittleEndian.Uint32([]byte(datum)))
	}
	return T(binary.LittleEndian.Uint64([]byte(datum)))
}

func storeWord[T word](dst []byte, v T) []byte {
	switch sizeOf[T]() {
	case 2:
		return binary.LittleEndian.AppendUint16(dst, uint16(v))
	case 4:
		return binary.LittleEndian.AppendUint32(dst, uint32(v))
	}
	return binary.LittleEndian.AppendUint64(dst, uint64(v))
}

var errStoredSize = &fault.Error{Code: fault.DataCorrupted, Message: "stored value has the wrong length for its type"}

func checkReceived(field string, size int) {
	if len(field) < size {
		panic(fault.ErrShortField)
	}
	if len(field) > size {
		panic(fault.ErrLongField)
	}
}

func checkStored(datum string, size int) {
	if len(datum) != size {
		panic(errStoredSize)
	}
}
