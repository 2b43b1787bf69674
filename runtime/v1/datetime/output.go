package datetime

import (
	"strconv"

	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
	"github.com/pgspecialize/specialize/runtime/internal/values/zone"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// style is ISO 8601 as the output functions write it, or as to_json does.
type style bool

const (
	sqlStyle  style = false
	jsonStyle style = true
)

func appendTwo(dst []byte, n uint64) []byte {
	if n > 99 {
		return strconv.AppendUint(dst, n, 10)
	}
	return append(dst, byte('0'+n/10), byte('0'+n%10))
}

func appendInfinity(dst []byte, negative bool) []byte {
	if negative {
		return append(dst, "-infinity"...)
	}
	return append(dst, "infinity"...)
}

func appendDay(dst []byte, days int) []byte {
	year, month, day := calendar.Civil(days)
	year, _ = calendar.YearOfEra(year)
	dst = appendTwo(appendTwo(dst, uint64(year)/100), uint64(year)%100)
	dst = appendTwo(append(dst, '-'), uint64(month))
	return appendTwo(append(dst, '-'), uint64(day))
}

func appendEra(dst []byte, days int) []byte {
	if days < calendar.Days(1, 1, 1) {
		return append(dst, " BC"...)
	}
	return dst
}

func appendClock(dst []byte, micros uint64) []byte {
	seconds, fraction := micros/calendar.Second, micros%calendar.Second
	dst = appendTwo(dst, seconds/3600)
	dst = appendTwo(append(dst, ':'), seconds/60%60)
	dst = appendTwo(append(dst, ':'), seconds%60)
	if fraction == 0 {
		return dst
	}
	dst = appendTwo(appendTwo(appendTwo(append(dst, '.'), fraction/10000), fraction/100%100), fraction%100)
	for dst[len(dst)-1] == '0' {
		dst = dst[:len(dst)-1]
	}
	return dst
}

func appendOffset(dst []byte, offset int32, s style) []byte {
	sign, seconds := byte('+'), uint64(offset)
	if offset < 0 {
		sign, seconds = '-', -seconds
	}
	dst = appendTwo(append(dst, sign), seconds/3600)
	if seconds%3600 != 0 || s == jsonStyle {
		dst = appendTwo(append(dst, ':'), seconds/60%60)
	}
	if seconds%60 != 0 {
		dst = appendTwo(append(dst, ':'), seconds%60)
	}
	return dst
}

func appendDate(_ *eval.Env, dst []byte, d Date) []byte {
	if !d.IsFinite() {
		return appendInfinity(dst, d < 0)
	}
	return appendEra(appendDay(dst, int(d)), int(d))
}

func appendTime(_ *eval.Env, dst []byte, t Time) []byte { return appendClock(dst, uint64(t)) }

func appendTimeTZ(_ *eval.Env, dst []byte, t TimeTZ) []byte {
	return appendOffset(appendClock(dst, uint64(t.Time)), t.Offset, sqlStyle)
}

// appendStamp writes a timestamptz in zone z, or a timestamp if z is nil.
func appendStamp(dst []byte, micros int64, z *zone.Zone, s style) []byte {
	if !finite(Timestamp(micros)) {
		return appendInfinity(dst, micros < 0)
	}
	var offset int32
	if z != nil {
		offset = offsetAt(z, TimestampTZ(micros))
	}
	days, clock := calendar.Split(micros + int64(offset)*calendar.Second)
	separator := byte(' ')
	if s == jsonStyle {
		separator = 'T'
	}
	dst = appendClock(append(appendDay(dst, days), separator), uint64(clock))
	if z != nil {
		dst = appendOffset(dst, offset, s)
	}
	return appendEra(dst, days)
}

func appendTimestamp(_ *eval.Env, dst []byte, t Timestamp) []byte {
	return appendStamp(dst, int64(t), nil, sqlStyle)
}

func appendTimestampTZ(env *eval.Env, dst []byte, t TimestampTZ) []byte {
	return appendStamp(dst, int64(t), session(env), sqlStyle)
}

func appendTimestampJSON(_ *eval.Env, dst []byte, t Timestamp) []byte {
	return append(appendStamp(append(dst, '"'), int64(t), nil, jsonStyle), '"')
}

func appendTimestampTZJSON(env *eval.Env, dst []byte, t TimestampTZ) []byte {
	return append(appendStamp(append(dst, '"'), int64(t), session(env), jsonStyle), '"')
}

func appendInterval(_ *eval.Env, dst []byte, v Interval) []byte {
	if !v.IsFinite() {
		return appendInfinity(dst, v.Months < 0)
	}
	var previous int64 // the last field written
	begin := func(n int64) {
		if previous != 0 {
			dst = append(dst, ' ')
		}
		if previous < 0 && n > 0 {
			dst = append(dst, '+')
		}
		previous = n
	}
	names := [...]string{" year", " mon", " day"}
	for i, n := range [...]int32{v.Months / 12, v.Months % 12, v.Days} {
		if n == 0 {
			continue
		}
		begin(int64(n))
		dst = append(strconv.AppendInt(dst, int64(n), 10), names[i]...)
		if n != 1 {
			dst = append(dst, 's')
		}
	}
	if v.Microseconds == 0 && previous != 0 {
		return dst
	}
	begin(v.Microseconds)
	if v.Microseconds < 0 {
		return appendClock(append(dst, '-'), -uint64(v.Microseconds))
	}
	return appendClock(dst, uint64(v.Microseconds))
}
