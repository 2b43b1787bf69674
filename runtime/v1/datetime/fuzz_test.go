package datetime

import (
	"slices"
	"testing"
	"time"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
	"github.com/pgspecialize/specialize/runtime/internal/values/zone"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// checkInput checks that text is either refused or survives being stored, and
// that a leading space, which turns off the fast path, changes nothing.
func checkInput[T comparable](t *testing.T, typ *codec.Type[T], text string) {
	env := new(eval.Env)
	_ = fault.Catch(func() { typ.Text(env, typ.Load(env, text)) })
	_ = fault.Catch(func() { typ.Text(env, typ.Receive(env, text, 2)) })
	v, err := fault.Try(func() T { return typ.Parse(env, text, codec.NoModifier) })
	if err != nil {
		return
	}
	if loaded := typ.Load(env, string(typ.Store(nil, v))); loaded != v {
		t.Errorf("%s %q is %v, but is stored as %v", typ.Name, text, v, loaded)
	}
	if text[0] != 'P' && typ.Parse(env, " "+text, codec.NoModifier) != v {
		t.Errorf("%s %q is read in two ways", typ.Name, text)
	}
}

func FuzzInput(f *testing.F) {
	for _, text := range slices.Concat(moments, times, intervals) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		checkInput(t, DateType, text)
		checkInput(t, TimeType, text)
		checkInput(t, TimeTZType, text)
		checkInput(t, TimestampType, text)
		checkInput(t, TimestampTZType, text)
		checkInput(t, IntervalType, text)
	})
}

func FuzzPatterns(f *testing.F) {
	f.Add(`YYYY-MM-DD"T"HH12:MI:SS.US AM`, "2024-01-31T10:30:00.5 PM", int64(0))
	f.Add("FMDay, DDth Month Y,YYY TZ", "UTC+3", int64(-1e17))
	f.Fuzz(func(t *testing.T, format, text string, micros int64) {
		env := new(eval.Env)
		env.Zone, _ = zone.Setting(text)
		_ = fault.Catch(func() { FormatTimestampTZ(env, TimestampTZ(micros), PrepareFormat(format)) })
		_ = fault.Catch(func() {
			FormatInterval(env, Interval{micros, int32(micros), int32(micros >> 8)}, PrepareFormat(format))
		})
		if d, err := fault.Try(func() Date { return ToDate(text, PrepareLayout(format)) }); err == nil && !validDay(int(d)) {
			t.Errorf("to_date(%q, %q) is day %d", text, format, d)
		}
	})
}

func FuzzGoTime(f *testing.F) {
	for _, micros := range []int64{0, -1, 760012200123456, firstStamp, endStamp - 1, earliest, latest} {
		f.Add(micros)
	}
	f.Fuzz(func(t *testing.T, micros int64) {
		want := TimestampTZ(micros)
		if !validStamp(micros) && finite(want) {
			return
		}
		var decoded, scanned TimestampTZ
		encoded, _ := want.MarshalText()
		if err := decoded.UnmarshalText(encoded); err != nil || decoded != want {
			t.Errorf("%s came back as %v, %v", encoded, decoded, err)
		}
		moment, day := want.Time(), TimestampToDate(Timestamp(want))
		if calendar.StampOf(moment) != micros || calendar.DayOf(day.Time()) != int32(day) {
			t.Errorf("%v does not survive becoming %v", want, moment)
		}
		if err := scanned.Scan(moment.In(time.FixedZone("", -12345))); finite(want) && (err != nil || scanned != want) {
			t.Errorf("%v was scanned as %v, %v", moment, scanned, err)
		}
	})
}
