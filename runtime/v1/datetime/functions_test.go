package datetime

import (
	"cmp"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/codectest"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

var functions = []struct {
	sql      string
	function any
}{
	{"?::timestamp", DateToTimestamp},
	{"?::timestamptz", DateToTimestampTZ},
	{"?::interval", TimeToInterval},
	{"?::timetz", TimeToTimeTZ},
	{"?::timestamptz", TimestampToTZ},
	{"?::date", TimestampToDate},
	{"?::time", TimestampToTime},
	{"?::date", TimestampTZToDate},
	{"?::time", TimestampTZToTime},
	{"?::timetz", TimestampTZToTimeTZ},
	{"?::timestamp", TimestampFromTZ},
	{"?::time", TimeTZToTime},
	{"?::time", IntervalToTime},
	{"? + ?", DatePlusDays},
	{"? + ?", DaysPlusDate},
	{"? - ?", DateMinusDays},
	{"? - ?", SubDates},
	{"? + ?", DatePlusInterval},
	{"? + ?", IntervalPlusDate},
	{"? - ?", DateMinusInterval},
	{"? + ?", DatePlusTime},
	{"? + ?", TimePlusDate},
	{"? + ?", DatePlusTimeTZ},
	{"? + ?", TimeTZPlusDate},
	{"? + ?", TimePlus},
	{"? + ?", IntervalPlusTime},
	{"? - ?", TimeMinus},
	{"? - ?", SubTimes},
	{"? + ?", TimeTZPlus},
	{"? + ?", IntervalPlusTimeTZ},
	{"? - ?", TimeTZMinus},
	{"? + ?", TimestampPlus},
	{"? + ?", IntervalPlusTimestamp},
	{"? - ?", TimestampMinus},
	{"? - ?", SubTimestamps[Timestamp]},
	{"? + ?", TimestampTZPlus},
	{"? + ?", IntervalPlusTimestampTZ},
	{"? - ?", TimestampTZMinus},
	{"? - ?", SubTimestamps[TimestampTZ]},
	{"? + ?", AddInterval},
	{"? - ?", SubInterval},
	{"-?", NegInterval},
	{"? * ?", MulInterval},
	{"? * ?", FactorTimesInterval},
	{"? / ?", DivInterval},
	{"now()", Now},
	{"isfinite(?)", IsFinite[Date]},
	{"isfinite(?)", IsFinite[Timestamp]},
	{"isfinite(?)", IsFinite[TimestampTZ]},
	{"isfinite(?)", IsFinite[Interval]},
	{"age(?, ?)", Age},
	{"age(?, ?)", AgeTZ},
	{"age(?)", AgeToday},
	{"age(?)", AgeTodayTZ},
	{"date_add(?, ?, ?)", AddInZone},
	{"date_subtract(?, ?, ?)", SubtractInZone},
	{"justify_hours(?)", JustifyHours},
	{"justify_days(?)", JustifyDays},
	{"justify_interval(?)", JustifyInterval},
	{"date_trunc(?, ?)", Trunc},
	{"date_trunc(?, ?)", TruncTZ},
	{"date_trunc(?, ?, ?)", TruncInZone},
	{"date_trunc(?, ?)", TruncInterval},
	{"date_bin(?, ?, ?)", Bin[Timestamp]},
	{"date_bin(?, ?, ?)", Bin[TimestampTZ]},
	{"pg_catalog.extract(?, ?)", ExtractDate},
	{"pg_catalog.extract(?, ?)", ExtractTime},
	{"pg_catalog.extract(?, ?)", ExtractTimeTZ},
	{"pg_catalog.extract(?, ?)", ExtractTimestamp},
	{"pg_catalog.extract(?, ?)", ExtractTimestampTZ},
	{"pg_catalog.extract(?, ?)", ExtractInterval},
	{"date_part(?, ?)", PartDate},
	{"date_part(?, ?)", PartTime},
	{"date_part(?, ?)", PartTimeTZ},
	{"date_part(?, ?)", PartTimestamp},
	{"date_part(?, ?)", PartTimestampTZ},
	{"date_part(?, ?)", PartInterval},
	{"timezone(?, ?)", TimestampAtZone},
	{"timezone(?, ?)", TimestampTZAtZone},
	{"timezone(?, ?)", TimeTZAtZone},
	{"timezone(?, ?)", TimestampAtOffset},
	{"timezone(?, ?)", TimestampTZAtOffset},
	{"timezone(?, ?)", TimeTZAtOffset},
	{"timezone(?)", TimestampToTZ},
	{"timezone(?)", TimestampFromTZ},
	{"timezone(?)", TimeTZAtLocal},
	{"make_date(?, ?, ?)", MakeDate},
	{"make_time(?, ?, ?)", MakeTime},
	{"make_timestamp(?, ?, ?, ?, ?, ?)", MakeTimestamp},
	{"make_timestamptz(?, ?, ?, ?, ?, ?)", MakeTimestampTZ},
	{"make_timestamptz(?, ?, ?, ?, ?, ?, ?)", MakeTimestampInZone},
	{"make_interval(?, ?, ?, ?, ?, ?, ?)", MakeInterval},
	{"to_timestamp(?)", FromUnixSeconds},
	{"to_char(?, ?)", FormatTimestamp},
	{"to_char(?, ?)", FormatTimestampTZ},
	{"to_char(?, ?)", FormatInterval},
	{"date_cmp_timestamp(?, ?)", func(d Date, t Timestamp) int { return cmp.Compare(ComparableTimestamp(d), t) }},
	{"date_cmp_timestamptz(?, ?)", func(env *eval.Env, d Date, t TimestampTZ) int { return cmp.Compare(ComparableDateTZ(env, d), t) }},
	{"timestamp_cmp_timestamptz(?, ?)", func(env *eval.Env, a Timestamp, b TimestampTZ) int {
		return cmp.Compare(ComparableTimestampTZ(env, a), b)
	}},
	{"(SELECT avg(v) FROM (VALUES (?), (?), (?)) s(v) WHERE isfinite(v))", averageOfFinite},
	{"(SELECT percentile_cont(0.3) WITHIN GROUP (ORDER BY v) FROM (VALUES (?), (?)) s(v))", func(a, b Interval) Interval {
		if compareInterval(a, b) > 0 {
			a, b = b, a
		}
		return LerpInterval(a, b, 0.3)
	}},
}

func averageOfFinite(a, b, c Interval) (average Interval, null bool) {
	var sum Interval
	var n int64
	for _, v := range []Interval{a, b, c} {
		if v.IsFinite() {
			sum, n = AddInterval(sum, v), n+1
		}
	}
	return AvgInterval(sum, max(n, 1)), n == 0
}

func testFunctions(t *testing.T, o *codectest.Oracle, g *generator) {
	var cases []codectest.Case
	for _, f := range functions {
		for range 25 * *rounds {
			cases = append(cases, g.call(o.Env, f.sql, f.function))
		}
	}
	o.Compare(t, cases)
}

func testLayouts(t *testing.T, o *codectest.Oracle) {
	var cases []codectest.Case
	for layout, texts := range map[string][]string{
		"YYYY-MM-DD":                  {"2024-01-31", " 2024/1/5 junk", "2024-02-30", "2024", "", "0000-00-00", "2024-13-01", "x", "2024 - 01 - 02", "99999999-01-01", "99999999999"},
		"YYYYMMDD":                    {"20240131", "2024013", "202", "20x40131", "-0440315"},
		"DD/MM/YY":                    {"31/01/24", "1/2/69", "1/2/70", "1/2/519", "1/2/520", "1/2/1999", "1/2/-40", "+1/2/3", "-1/2/3"},
		"DD Mon YYYY":                 {"05 Dec 2000", "5dec2000", "05 Dex 2000", "05 December 2000"},
		"FMMonth DD, YYYY":            {"march 5, 2024", "Mar 5, 2024"},
		"MM-DD":                       {"02-29", "02-30", "04-31"},
		`YYYY-MM-DD"T"HH24:MI:SS.US`:  {"2024-03-10T02:30:00.5", "2024-03-10 02:30:00.000123", "2024-03-10T24:00:00", "2024-03-10T01:02:03.1234567"},
		"YYYY-MM-DD HH12:MI:SS.MS AM": {"2024-01-01 12:00:00.03 am", "2024-01-01 01:02:03.4 PM", "2024-01-01 13:00:00.0 PM", "2024-01-01"},
		"yyyymmddhh24miss":            {"20240131235959", "20240131235960"},
	} {
		for _, text := range texts {
			args := "(" + codectest.Quote(text) + ", " + codectest.Quote(layout) + ")"
			cases = append(cases,
				codectest.Case{SQL: "to_date" + args, Go: func(*eval.Env) string { return ToDate(text, PrepareLayout(layout)).String() }},
				codectest.Case{SQL: "to_timestamp" + args, Go: func(env *eval.Env) string {
					return TimestampTZType.Text(env, ToTimestamp(env, text, PrepareLayout(layout)))
				}})
		}
	}
	o.Compare(t, cases)
}

func testScrambledLayouts(t *testing.T, o *codectest.Oracle, g *generator) {
	var cases []codectest.Case
	for range 3000 * *rounds {
		var layout, text string
		for range 1 + g.IntN(4) {
			layout += pick(g, list(`YYYY|YYYY|YY|MM|FMMM|DD|Mon|HH24|HH|MI|SS|MS|US|AM|Y|YYY|Y,YYY|CC|BC|DDD|DDth|D|Dy|TMMonth|RM|W|WW|Q
IYYY|IY|IW|ID|IDDD|J|SSSS|FF2|FF5|TZ|TZH|TZM|OF|FX|p.m.`)...) + pick(g, list(`|| |-|: |  |T|"x "|0`)...)
			text += pick(g, list("2024|2024|24|01|01|5|5|12|12|007|0|366|1,999|Jan|pm|bc|Tue|xi|5th|EST|MSK|+03:30|p.m.")...) + pick(g, list("|| |-| - |  |T|/|0")...)
		}
		cases = append(cases, codectest.Case{
			SQL: "to_timestamp(" + codectest.Quote(text) + ", " + codectest.Quote(layout) + ")",
			Go: func(env *eval.Env) string {
				return TimestampTZType.Text(env, ToTimestamp(env, text, PrepareLayout(layout)))
			},
		})
	}
	o.Compare(t, cases)
}

func TestUnsupportedPatternsAreNamed(t *testing.T) {
	german := &eval.Env{Settings: eval.Settings{Collation: "de_DE.UTF-8"}}
	for want, err := range map[string]error{
		`the pattern "TM" is not supported under the locale "de_DE"`:  fault.Catch(func() { FormatTimestamp(german, 0, PrepareFormat("DD TMMonth")) }),
		`the pattern "IW" is not supported in to_char of an interval`: fault.Catch(func() { FormatInterval(german, Interval{}, PrepareFormat("IW")) }),
	} {
		if err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
