// Package pgxconv converts between the types of package pg and those of pgx.
//
// It is for code that already holds pgtype values. Talking to a server needs no
// conversion: the types of pg work as pgx arguments and scan targets.
//
// Each function X converts to pgtype, and FromX converts back.
package pgxconv

import (
	"database/sql"
	"database/sql/driver"
	"math"
	"math/big"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/pgspecialize/specialize/runtime/pg"
)

// Null applies a conversion to a value that may be NULL, as in Null(row.Total, Numeric).
func Null[T, U any](n pg.Null[T], convert func(T) U) (result U) {
	if n.Valid {
		result = convert(n.V)
	}
	return result
}

// Numeric converts to pgtype, and keeps the scale.
func Numeric(v pg.Numeric) pgtype.Numeric {
	switch {
	case v.IsNaN():
		return pgtype.Numeric{NaN: true, Valid: true}
	case v.IsInf():
		return pgtype.Numeric{InfinityModifier: pgtype.InfinityModifier(v.Sign()), Valid: true}
	}
	return pgtype.Numeric{Int: v.Coefficient(), Exp: -v.Scale(), Valid: true}
}

// FromNumeric fails if PostgreSQL could not hold the value.
func FromNumeric(v pgtype.Numeric) (n pg.Null[pg.Numeric], err error) {
	if !v.Valid || v.NaN || v.InfinityModifier != pgtype.Finite {
		err = transfer(&n, v)
		return n, err
	}
	if v.Int == nil {
		v.Int = new(big.Int)
	}
	n.V, err = pg.NewNumeric(v.Int, -max(v.Exp, -math.MaxInt32))
	n.Valid = err == nil
	return n, err
}

func transfer(dst sql.Scanner, src driver.Valuer) error {
	v, err := src.Value()
	if err != nil {
		return err
	}
	return dst.Scan(v)
}

// Date converts to pgtype.
func Date(v pg.Date) pgtype.Date {
	if !v.IsFinite() {
		return pgtype.Date{InfinityModifier: infinity(v), Valid: true}
	}
	return pgtype.Date{Time: v.Time(), Valid: true}
}

// FromDate converts from pgtype.
func FromDate(v pgtype.Date) pg.Null[pg.Date] {
	return point(v.Valid, v.InfinityModifier, pg.DateOf(v.Time), math.MaxInt32)
}

// Timestamp converts to pgtype.
func Timestamp(v pg.Timestamp) pgtype.Timestamp {
	if !v.IsFinite() {
		return pgtype.Timestamp{InfinityModifier: infinity(v), Valid: true}
	}
	return pgtype.Timestamp{Time: v.Time(), Valid: true}
}

// FromTimestamp converts from pgtype.
func FromTimestamp(v pgtype.Timestamp) pg.Null[pg.Timestamp] {
	return point(v.Valid, v.InfinityModifier, pg.TimestampOf(v.Time), math.MaxInt64)
}

// TimestampTZ converts to pgtype, in UTC.
func TimestampTZ(v pg.TimestampTZ) pgtype.Timestamptz {
	return pgtype.Timestamptz(Timestamp(pg.Timestamp(v)))
}

// FromTimestampTZ converts from pgtype.
func FromTimestampTZ(v pgtype.Timestamptz) pg.Null[pg.TimestampTZ] {
	return point(v.Valid, v.InfinityModifier, pg.TimestampTZOf(v.Time), math.MaxInt64)
}

// pointInTime is a type whose extremes are the infinities.
type pointInTime interface{ ~int32 | ~int64 }

func infinity[T pointInTime](v T) pgtype.InfinityModifier {
	if v < 0 {
		return pgtype.NegativeInfinity
	}
	return pgtype.Infinity
}

func point[T pointInTime](valid bool, modifier pgtype.InfinityModifier, finite, latest T) pg.Null[T] {
	switch modifier {
	case pgtype.Infinity:
		return nullable(valid, latest)
	case pgtype.NegativeInfinity:
		return nullable(valid, ^latest)
	}
	return nullable(valid, finite)
}

func nullable[T any](valid bool, v T) pg.Null[T] {
	if !valid {
		return pg.Null[T]{}
	}
	return pg.Some(v)
}

// Time converts to pgtype.
func Time(v pg.Time) pgtype.Time { return pgtype.Time{Microseconds: int64(v), Valid: true} }

// FromTime converts from pgtype.
func FromTime(v pgtype.Time) pg.Null[pg.Time] { return nullable(v.Valid, pg.Time(v.Microseconds)) }

// Interval converts to pgtype.
func Interval(v pg.Interval) pgtype.Interval {
	return pgtype.Interval{Microseconds: v.Microseconds, Days: v.Days, Months: v.Months, Valid: true}
}

// FromInterval converts from pgtype.
func FromInterval(v pgtype.Interval) pg.Null[pg.Interval] {
	return nullable(v.Valid, pg.Interval{Microseconds: v.Microseconds, Days: v.Days, Months: v.Months})
}

// UUID converts to pgtype.
func UUID(v pg.UUID) pgtype.UUID { return pgtype.UUID{Bytes: v, Valid: true} }

// FromUUID converts from pgtype.
func FromUUID(v pgtype.UUID) pg.Null[pg.UUID] { return nullable(v.Valid, pg.UUID(v.Bytes)) }

// Array converts to pgtype, as in Array(row.Prices, Numeric). A NULL element becomes the zero U.
func Array[T, U any](a pg.Array[T], convert func(T) U) pgtype.Array[U] {
	result := pgtype.Array[U]{Elements: make([]U, len(a.Elements)), Dims: []pgtype.ArrayDimension{}, Valid: true}
	for i, element := range a.Elements {
		result.Elements[i] = Null(element, convert)
	}
	if len(a.Dims) == 0 && len(a.Elements) > 0 {
		a.Dims = []pg.Dim{{Length: int32(len(a.Elements)), LowerBound: 1}}
	}
	for _, dim := range a.Dims {
		result.Dims = append(result.Dims, dim)
	}
	return result
}

// FromArray converts from pgtype, as in FromArray(days, FromDate).
func FromArray[U, T any](a pgtype.Array[U], convert func(U) pg.Null[T]) pg.Null[pg.Array[T]] {
	result := pg.Array[T]{Elements: make([]pg.Null[T], len(a.Elements))}
	for i, element := range a.Elements {
		result.Elements[i] = convert(element)
	}
	for _, dim := range a.Dims {
		if len(a.Dims) > 1 || dim.LowerBound != 1 {
			result.Dims = append(result.Dims, dim)
		}
	}
	return nullable(a.Valid, result)
}
