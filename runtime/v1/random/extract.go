package random

import (
	"encoding/binary"

	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
	"github.com/pgspecialize/specialize/runtime/v1/datetime"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/uuid"
)

// UUIDVersion is uuid_extract_version, which is NULL for a variant other than RFC 9562's.
func UUIDVersion(v uuid.Value) (version int16, null bool) { return int16(v[6] >> 4), v[8]&0xc0 != 0x80 }

// UUIDTime is uuid_extract_timestamp, which is NULL except for versions 1 and 7.
func UUIDTime(v uuid.Value) (t datetime.TimestampTZ, null bool) {
	head := binary.BigEndian.Uint64(v[:])
	switch version, null := UUIDVersion(v); {
	case !null && version == 1:
		ticks := head>>32 | head>>16&0xffff<<32 | head&0xfff<<48 // of 100 ns since the Gregorian calendar began
		return datetime.TimestampTZ(int64(ticks/10) + int64(calendar.Days(1582, 10, 15))*calendar.Day), false
	case !null && version == 7:
		return datetime.TimestampTZ(int64(head>>16)*calendar.Millisecond + calendar.UnixDay*calendar.Day), false
	}
	return 0, true
}

// TimeOfDay is timeofday.
func TimeOfDay(env *eval.Env) string {
	text, _ := datetime.FormatTimestampTZ(env, Clock(), datetime.PrepareFormat("Dy Mon DD HH24:MI:SS.US YYYY TZ"))
	return text
}
