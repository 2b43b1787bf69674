package datetime

import (
	"slices"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/codectest"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

func list(items string) []string { return strings.Split(strings.ReplaceAll(items, "\n", "|"), "|") }

var moments = list(`"2024-01-31"|2024-01-31_12:00|[2024-01-31 12:00];|2024-01-31|2024-02-29|2023-02-29|0000-01-01|0001-01-01|2024-13-01|2024-00-10|2024-1-5|  2024-01-31  ||soon
0044-03-15 BC|4714-11-24 BC|4714-11-23 BC|12345-01-01|294276-12-31 23:59:59|294277-01-01|5874897-12-31|5874898-01-01
infinity|-infinity|+Infinity|epoch|2024-01-31 10:30:00|2024-01-31T10:30:00Z|2024-01-31t10:30:00.123456789z|2024-01-31 10:30
2024-01-31 24:00:00|2024-01-31 24:00:01|2024-01-31 23:59:60|2024-01-31 10:60:00|2024-01-31 10:30:00.5+05:30|2024-01-31 10:30:00-0800
1999-12-31 23:59:59.995|2024-01-31 10:30:00+16|1883-01-01 00:00:00-04:56:02|0044-03-15 12:00:00+00 BC|2024-01-31 10:30:00 +02
2024-03-10 02:30:00|2024-11-03 01:30:00|2024-11-03 01:30 America/New_York|2024-07-01 12:00 PST|2024-07-01 12:00 IST|2012-07-01 12:00 MSK
2024-07-01 12:00 UTC|2024-07-01 12:00 UTC+3|2024-07-01 12:00 Japan|2024-07-01 12:00 Mars/Olympus|20240131|20240131T103000|20240131 1030
20240131T103000-08|240131|2024.031|2024/01/31|2024.01.31|01/02/2024|1/2/03|31.01.2024|31-Jan-2024|Jan-31-2024|2024-Jan-31|31 January 2024
January 31, 2024|Jan 31 2024 10:30 PM|1/2/2024 12:00 am|1/2/2024 13:00 PM|Wed, 31 Jan 2024 10:30:00 GMT|Wed Jan 31 10:30:00 2024 EST
Sept 5 99|January 8, 99 BC|2024-01|2024-01-31 at 10:30`)

var times = list(`00:00:00|24:00:00|24:00:01|23:59:60|10:30|1:2:3|10:30:00.000005|23:59:59.9999995|10:30.5|103000|1030|T10:30:00|10:30 pm|12:00 AM
10:30:00+05:30|10:30:00-08|10:30:00Z|10:30:00+01:02:03|10:30 PST|103000-08|allballs|25:00|10:61|noon|10|10:30 America/New_York
2024-07-01 10:30:00|2024-07-01 10:30 America/New_York|10:30:00+16|11:30:00+06:30`)

var intervals = list(`100%_|1 day ! 2|.|1. day|-1.|-.|1.2.|%|0|90|-1.5|1 day|1 mon|30 days|720:00:00|00:00:01.5|-00:00:01|1:30|1:30.5|1 2:03|1 2:03:04.567|1 2|1-2|-1-2|1-12|+1-2 -3 +4:05:06
1 year 2 mons 3 days 04:05:06.789|-1 years -2 mons +3 days -04:05:06|@ 1 year 2 mons 3 days 4 hours 5 mins 6.5 secs ago|1.5 years|1.5 months
1.5 weeks|.5 days|1h30m|2 decades 1 century 1 millennium|5 milliseconds 7 us|0.5 us|1.5 us|1day|1 day 1 day|day||1 quarter|infinity|-infinity
P1Y2M3DT4H5M6.5S|P1.5W|PT-1.5H|P0001-02-03T04:05:06|P|PT|P1H|2147483647 days|2147483648 days|178956971 years|-2147483648 mons
2562047788:00:54.775807|2562047789:00|9223372036854775807 us|-9223372036854775808 us|1:60|-1:60|1 day, 2 hours
1 mon - 1 second|+ 3 days|P0002|P0002-10|P00021015T103020.5|PT10:30|PT10|P1.5e2Y|P-00010203.5|P1-2-3-4|P1Y2-3|PT1HT2M|P2147483648|P1e|PT1:2:`)

func TestCodecs(t *testing.T) {
	o := codectest.Start(t)
	setZone(t, o, "America/New_York")
	codectest.CheckType(t, o, DateType, "date", moments...)
	for _, precision := range []string{"", "(0)", "(2)"} {
		codectest.CheckType(t, o, TimestampType, "timestamp"+precision, moments...)
		codectest.CheckType(t, o, TimestampTZType, "timestamptz"+precision, moments...)
		codectest.CheckType(t, o, TimeType, "time"+precision, times...)
	}
	setZone(t, o, "UTC")
	codectest.CheckType(t, o, TimeTZType, "timetz", times...)
	codectest.CheckType(t, o, IntervalType, "interval", list("1 mon|30 days|720:00:00|-1 years +3 days -04:05:06.5|0|infinity|-infinity|x")...)
}

func parsing[T any](typ *codec.Type[T], texts ...string) (cases []codectest.Case) {
	for _, text := range texts {
		cases = append(cases, codectest.Case{
			SQL: codectest.Quote(text) + "::" + typ.Name,
			Go:  func(env *eval.Env) string { return typ.Text(env, typ.Parse(env, text, codec.NoModifier)) },
		})
	}
	return cases
}

func eachOrder(t *testing.T, o *codectest.Oracle, test func()) {
	for order, name := range []string{eval.MDY: "MDY", eval.DMY: "DMY", eval.YMD: "YMD"} {
		o.Exec(t, "SET DateStyle = "+name)
		o.Env.DateOrder = eval.DateOrder(order)
		test()
	}
}

func testSpellings(t *testing.T, o *codectest.Oracle) {
	eachOrder(t, o, func() { o.Compare(t, parsing(TimestampTZType, moments...)) })
	o.Compare(t, parsing(TimestampTZType, "now", "today", "tomorrow 10:00", "yesterday"))
	o.Compare(t, parsing(TimeTZType, append(times, "now")...))
}

var (
	momentPieces = list(`2024-01-31|2024-03-10|1/2/03|13.1.2024|31-jan-24|jan-5|2024|24|5|12|031|20240131|240131|2024.031|103000|1030|103000.5|103000-08
Jan|march|Wed|10:30|02:30:00|12:00:60.5|0:30.5|24:00|T|am|PM|BC|ad|Z|EST|MSK|+02|-0530|-3:30|utc+3|Japan|Asia/Tokyo|today|at|epoch|d|.5
J2451545|j 2460000.25|J0-08|allballs|DST|MET dst|- 03|abc3def|aaa-1bbb-3`)
	intervalPieces = list(`1|2|-3|+4|1.5|-0.25|.7|59|1-2|-0-3|1:30|-2:03:04.5|100:00|2147483647|ago|@|year|mons|week|days|d|h|hours|m|min|s|ms|us|decade|infinity`)
)

func (g *generator) scramble(pieces []string) []string {
	texts := make([]string, 150**rounds)
	for i := range texts {
		texts[i] = pick(g, pieces[:8]...)
		for range g.IntN(4) {
			piece, gap := pick(g, pieces...), pick(g, " ", " ", " ", " ", "", ", ")
			texts[i] = pick(g, texts[i]+gap+piece, texts[i]+gap+piece, piece+gap+texts[i])
		}
	}
	return texts
}

// testScrambledInput checks that whatever is accepted has the server's meaning.
func testScrambledInput(t *testing.T, o *codectest.Oracle, g *generator) {
	eachOrder(t, o, func() {
		compareAccepted(t, o, slices.Concat(
			parsing(DateType, g.scramble(momentPieces)...),
			parsing(TimestampTZType, g.scramble(momentPieces)...),
			parsing(TimeTZType, g.scramble(slices.Concat(times[:8], momentPieces))...),
			parsing(TimeType, g.scramble(momentPieces)...),
			parsing(IntervalType, g.scramble(intervalPieces)...),
		))
	})
}

func compareAccepted(t *testing.T, o *codectest.Oracle, cases []codectest.Case) {
	t.Helper()
	accepted := slices.DeleteFunc(cases, func(c codectest.Case) bool { return fault.Catch(func() { c.Go(o.Env) }) != nil })
	if len(accepted) == 0 {
		t.Fatal("nothing was accepted")
	}
	o.Compare(t, accepted)
}

func testIntervalModifiers(t *testing.T, o *codectest.Oracle) {
	var cases []codectest.Case
	for _, fields := range list(`|year|month|day|hour|minute|second(1)|year to month|day to hour|day to minute|day to second(0)
hour to minute|hour to second|minute to second`) {
		var modifier int32
		o.Exec(t, "DROP TABLE IF EXISTS spans; CREATE TABLE spans(v interval "+fields+")")
		const query = "SELECT atttypmod FROM pg_attribute WHERE attrelid = to_regclass($1) AND attnum = 1"
		o.Scan(t, &modifier, query, "spans")
		for _, text := range intervals {
			cases = append(cases, codectest.Case{
				SQL: "interval " + codectest.Quote(text) + " " + fields,
				Go:  func(env *eval.Env) string { return IntervalType.Parse(env, text, modifier).String() },
			})
		}
	}
	o.Compare(t, cases)
}

func testZoneNames(t *testing.T, o *codectest.Oracle) {
	const instant = "2015-07-01 12:00:00+00"
	for _, name := range []string{"+3", "-5.5", "+03:00", "utc-2", "<+0330>-3:30", "etc/gmt+5", "UTC"} {
		setZone(t, o, name)
		o.Compare(t, []codectest.Case{{SQL: "to_char(timestamptz '" + instant + "', 'HH24:MI TZ')", Go: func(env *eval.Env) string {
			text, _ := FormatTimestampTZ(env, parseTimestampTZ(env, instant, codec.NoModifier), PrepareFormat("HH24:MI TZ"))
			return text
		}}})
	}
	names := o.Outcomes(t, []string{`(SELECT string_agg(lower(name), ' ') FROM
		(SELECT name FROM pg_timezone_names UNION SELECT abbrev FROM pg_timezone_abbrevs) s)`})[0]
	var cases []codectest.Case
	for _, name := range append(strings.Fields(names), "Local", "../etc/passwd", "zone.tab", "America", "") {
		if strings.HasSuffix(name, "localtime") || name == "posixrules" || strings.HasPrefix(name, "posix/") {
			continue
		}
		cases = append(cases, codectest.Case{SQL: "timestamptz '" + instant + "' AT TIME ZONE '" + name + "'", Go: func(env *eval.Env) string {
			return TimestampTZAtZone(PrepareZone(env, name), parseTimestampTZ(env, instant, codec.NoModifier)).String()
		}})
	}
	o.Compare(t, cases)
}

func TestUnknownDateOrder(t *testing.T) {
	env := &eval.Env{Settings: eval.Settings{DateOrder: eval.UnknownOrder}}
	read := func(text string) string {
		return codectest.Outcome(func() string { return parseDate(env, text, codec.NoModifier).String() })
	}
	for _, text := range list("2024-01-31|2024/1/31|20240131|31 Jan 2024|Jan 31, 2024|31-Jan-2024|2024.01.31 10:30") {
		if got := read(text); got != "2024-01-31" {
			t.Errorf("%s: got %s", text, got)
		}
	}
	for _, text := range list("01/02/2024|31.01.2024|1/31/2024 10:30|24-01-31|31-Jan-24|Jan 31 24|240131") {
		if got := read(text); !strings.Contains(got, text) || !strings.Contains(got, "--date-order") {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

func TestDumpedFormsDoNotAllocate(t *testing.T) {
	env := new(eval.Env)
	allocations := testing.AllocsPerRun(10, func() {
		DateType.Parse(env, "2024-01-31", codec.NoModifier)
		TimeTZType.Parse(env, "10:30:00.5-08", codec.NoModifier)
		TimestampType.Parse(env, "2024-01-31 10:30:00.123456", 3)
		TimestampTZType.Parse(env, "2024-01-31 10:30:00+05:30", codec.NoModifier)
		IntervalType.Parse(env, "1 year 2 mons -3 days +04:05:06.5", codec.NoModifier)
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
