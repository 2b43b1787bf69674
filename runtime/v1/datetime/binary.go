package datetime

import (
	"encoding/binary"
	"math/bits"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Heap files hold these types little-endian, and binary COPY big-endian.
// Both count a timetz's offset west.

var (
	errOffsetRange = &fault.Error{Code: invalidOffset, Message: "time zone displacement out of range"}
	errDamaged     = &fault.Error{Code: fault.DataCorrupted, Message: "stored date or time value is damaged"}
)

func little32(s string) uint32 { return binary.LittleEndian.Uint32([]byte(s[:4])) }
func little64(s string) uint64 { return binary.LittleEndian.Uint64([]byte(s[:8])) }
func big32(s string) int32     { return int32(bits.ReverseBytes32(little32(s))) }
func big64(s string) int64     { return int64(bits.ReverseBytes64(little64(s))) }

func require(ok bool, err *fault.Error) {
	if !ok {
		panic(err)
	}
}

func requireLength(field string, length int) {
	require(len(field) >= length, fault.ErrShortField)
	require(len(field) == length, fault.ErrLongField)
}

func receiveDate(_ *eval.Env, field string, _ int32) Date {
	requireLength(field, 4)
	d := Date(big32(field))
	require(validDay(int(d)) || !d.IsFinite(), errDateRange)
	return d
}

func receiveTime(_ *eval.Env, field string, modifier int32) Time {
	requireLength(field, 8)
	micros := big64(field)
	require(validTime(micros), errTimeRange)
	return Time(round(micros, modifier))
}

func receiveTimeTZ(env *eval.Env, field string, modifier int32) TimeTZ {
	requireLength(field, 12)
	return Valid(TimeTZ{receiveTime(env, field[:8], modifier), -big32(field[8:])})
}

func receiveStamp[T stamp](env *eval.Env, field string, modifier int32) T {
	requireLength(field, 8)
	t := T(big64(field))
	require(validStamp(int64(t)) || !finite(t), errStampRange)
	return fitStamp(env, t, modifier, false)
}

func receiveInterval(env *eval.Env, field string, modifier int32) Interval {
	requireLength(field, 16)
	return fitInterval(env, Interval{big64(field), big32(field[8:]), big32(field[12:])}, modifier, false)
}

func loadDate(_ *eval.Env, datum string) Date {
	require(len(datum) == 4, errDamaged)
	d := Date(little32(datum))
	require(validDay(int(d)) || !d.IsFinite(), errDamaged)
	return d
}

func loadTime(_ *eval.Env, datum string) Time {
	require(len(datum) == 8 && validTime(int64(little64(datum))), errDamaged)
	return Time(little64(datum))
}

func loadTimeTZ(env *eval.Env, datum string) TimeTZ {
	require(len(datum) == 12, errDamaged)
	return TimeTZ{loadTime(env, datum[:8]), -int32(little32(datum[8:]))}
}

func loadStamp[T stamp](_ *eval.Env, datum string) T {
	require(len(datum) == 8, errDamaged)
	t := T(little64(datum))
	// Rounding to a column's precision can carry a value up to the very end.
	require(t >= firstStamp && t <= endStamp || !finite(t), errDamaged)
	return t
}

func loadInterval(_ *eval.Env, datum string) Interval {
	require(len(datum) == 16, errDamaged)
	return Interval{int64(little64(datum)), int32(little32(datum[8:])), int32(little32(datum[12:]))}
}

func store32(dst []byte, v int32) []byte { return binary.LittleEndian.AppendUint32(dst, uint32(v)) }

func store64[T ~int64](dst []byte, v T) []byte {
	return binary.LittleEndian.AppendUint64(dst, uint64(v))
}

func storeDate(dst []byte, d Date) []byte { return store32(dst, int32(d)) }

func storeTimeTZ(dst []byte, t TimeTZ) []byte { return store32(store64(dst, t.Time), -t.Offset) }

func storeInterval(dst []byte, v Interval) []byte {
	return store32(store32(store64(dst, v.Microseconds), v.Days), v.Months)
}
