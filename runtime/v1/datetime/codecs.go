package datetime

import (
	"cmp"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
	"github.com/pgspecialize/specialize/runtime/internal/values/typeinfo"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
)

// DateType is date.
var DateType = &codec.Type[Date]{
	Info:    typeinfo.Of(sqltype.Date),
	Parse:   parseDate,
	Append:  appendDate,
	Receive: receiveDate,
	Load:    loadDate,
	Store:   storeDate,
	Compare: cmp.Compare[Date],
	Hash:    hashWord[Date],
}

// TimeType is time without time zone.
var TimeType = &codec.Type[Time]{
	Info:    typeinfo.Of(sqltype.Time),
	Parse:   parseTime,
	Append:  appendTime,
	Receive: receiveTime,
	Load:    loadTime,
	Store:   store64[Time],
	Fit:     fitTime,
	Compare: cmp.Compare[Time],
	Hash:    hashWord[Time],
}

// TimeTZType is time with time zone.
var TimeTZType = &codec.Type[TimeTZ]{
	Info:    typeinfo.Of(sqltype.TimeTZ),
	Parse:   parseTimeTZ,
	Append:  appendTimeTZ,
	Receive: receiveTimeTZ,
	Load:    loadTimeTZ,
	Store:   storeTimeTZ,
	Fit:     fitTimeTZ,
	Compare: compareTimeTZ,
	Hash:    hashTimeTZ,
}

// TimestampType is timestamp without time zone.
var TimestampType = &codec.Type[Timestamp]{
	Info:       typeinfo.Of(sqltype.Timestamp),
	Parse:      parseTimestamp,
	Append:     appendTimestamp,
	AppendJSON: appendTimestampJSON,
	Receive:    receiveStamp[Timestamp],
	Load:       loadStamp[Timestamp],
	Store:      store64[Timestamp],
	Fit:        fitStamp[Timestamp],
	Compare:    cmp.Compare[Timestamp],
	Hash:       hashWord[Timestamp],
}

// TimestampTZType is timestamp with time zone.
var TimestampTZType = &codec.Type[TimestampTZ]{
	Info:       typeinfo.Of(sqltype.TimestampTZ),
	Parse:      parseTimestampTZ,
	Append:     appendTimestampTZ,
	AppendJSON: appendTimestampTZJSON,
	Receive:    receiveStamp[TimestampTZ],
	Load:       loadStamp[TimestampTZ],
	Store:      store64[TimestampTZ],
	Fit:        fitStamp[TimestampTZ],
	Compare:    cmp.Compare[TimestampTZ],
	Hash:       hashWord[TimestampTZ],
}

// IntervalType is interval.
var IntervalType = &codec.Type[Interval]{
	Info:    typeinfo.Of(sqltype.Interval),
	Parse:   parseInterval,
	Append:  appendInterval,
	Receive: receiveInterval,
	Load:    loadInterval,
	Store:   storeInterval,
	Fit:     fitInterval,
	Compare: compareInterval,
	Hash:    hashInterval,
}

func hashWord[T Date | Time | stamp](v T) uint64 { return hashing.Word(uint64(v)) }

// compareTimeTZ orders by the time in UTC, and then from east to west.
func compareTimeTZ(a, b TimeTZ) int {
	return cmp.Or(cmp.Compare(a.inUTC(), b.inUTC()), cmp.Compare(b.Offset, a.Offset))
}

// inUTC does not wrap around midnight.
func (t TimeTZ) inUTC() int64 { return int64(t.Time) - int64(t.Offset)*calendar.Second }

func hashTimeTZ(t TimeTZ) uint64 { return hashing.Combine(hashWord(t.Time), uint64(t.Offset)) }

func compareInterval(a, b Interval) int {
	aDays, aMicros := a.span()
	bDays, bMicros := b.span()
	return cmp.Or(cmp.Compare(aDays, bDays), cmp.Compare(aMicros, bMicros))
}

func hashInterval(v Interval) uint64 {
	days, micros := v.span()
	return hashing.Word(uint64(days)*calendar.Day + uint64(micros))
}
