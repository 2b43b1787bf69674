package datetime

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
	"github.com/pgspecialize/specialize/runtime/internal/values/codectest"
	"github.com/pgspecialize/specialize/runtime/internal/values/zone"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

var (
	seed   = flag.Uint64("seed", 1, "seed of the random cases")
	rounds = flag.Int("rounds", 1, "multiplies the number of random cases")
)

// testZones have histories on which versions of the zone database agree.
var testZones = []string{"UTC", "america/new_york", "Australia/Lord_Howe", "America/Sao_Paulo", "Pacific/Apia", "ASIA/KOLKATA", "UTC+3:30"}

func TestAgainstServer(t *testing.T) {
	o := codectest.Start(t)
	o.Varies(t) // with the day and the zone database
	// One transaction keeps now() still.
	o.Exec(t, "BEGIN")
	o.Scan(t, &o.Env.Now, "SELECT now()")
	g := &generator{Rand: rand.New(rand.NewPCG(*seed, 0))}
	for _, name := range testZones {
		t.Run(name, func(t *testing.T) {
			setZone(t, o, name)
			g.zone = o.Env.Zone
			t.Run("functions", func(t *testing.T) { testFunctions(t, o, g) })
			t.Run("spellings", func(t *testing.T) { testSpellings(t, o) })
			t.Run("scrambled", func(t *testing.T) { testScrambledInput(t, o, g) })
		})
	}
	t.Run("layouts", func(t *testing.T) { testLayouts(t, o) })
	t.Run("scrambled layouts", func(t *testing.T) { testScrambledLayouts(t, o, g) })
	t.Run("modifiers", func(t *testing.T) { testIntervalModifiers(t, o) })
	t.Run("zones", func(t *testing.T) { testZoneNames(t, o) })
}

func setZone(t *testing.T, o *codectest.Oracle, name string) {
	t.Helper()
	location, err := zone.Setting(name)
	if err != nil {
		t.Fatal(err)
	}
	o.Exec(t, "SET TimeZone = "+codectest.Quote(name))
	o.Env.Zone = location
}

// generator makes values, with a bias towards limits and changes of offset.
type generator struct {
	*rand.Rand
	zone *time.Location
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) around(limit int64) int64 { return g.Int64N(2*limit+1) - limit }

func (g *generator) clock() int64 {
	step := pick[int64](g, 1, 1000, calendar.Second, 30*calendar.Minute, 12*calendar.Hour)
	return g.Int64N(calendar.Day/step+1) * step
}

func (g *generator) stamp() int64 {
	switch g.IntN(10) {
	case 0:
		return pick[int64](g, earliest, latest, firstStamp, endStamp-1, firstStamp+g.clock(), endStamp-1-g.clock())
	case 1:
		return pick(g, g.Int64N(endStamp), -g.Int64N(-firstStamp))
	case 2:
		year := pick(g, -1000, -999, -100, -10, -1, 0, 1, 1000, 1883, 2000, 2001, 2100, 2500, 10000)
		return join(calendar.Days(year, 1, 1)+int(g.around(4)), g.clock())
	case 3, 4, 5, 6:
		if _, change := time.Date(1980+g.IntN(70), time.Month(g.IntN(12)), 1, 0, 0, 0, 0, g.zone).ZoneBounds(); !change.IsZero() {
			near := pick(g, calendar.StampOf(change), calendar.StampOf(change.UTC()))
			return near + g.around(4)*30*calendar.Minute + pick[int64](g, 0, 0, -1, 1, -30)*calendar.Day
		}
	}
	return join(int(g.around(20000)), g.clock())
}

func (g *generator) interval() Interval {
	if g.IntN(12) == 0 {
		return pick(g, longest, shortest, Interval{Days: math.MaxInt32}, Interval{Months: math.MinInt32}, Interval{Microseconds: latest},
			Interval{g.around(1<<62 - 1), int32(g.Uint32()), int32(g.Uint32())})
	}
	return Interval{
		pick(g, 0, g.clock(), -g.clock(), g.around(100*calendar.Day)),
		int32(pick(g, 0, 0, g.around(1), g.around(400))),
		int32(pick(g, 0, 0, g.around(1), g.around(30), g.around(30000))),
	}
}

func (g *generator) format() string {
	var format string
	for range g.IntN(5) {
		keyword := pick(g, strings.Fields(pick(g,
			"YYYY YYY YY Y Y,YYY MM DD DDD HH HH12 HH24 MI SS SSSS SSSSS MS US FF1 FF4 AM P.M. Q W WW CC FX",
			"Month MONTH Mon MON Day DAY Dy DY D ID BC A.D. TZ TZH TZM OF"))...)
		format += pick(g, "", "", "FM") + pick(g, keyword, keyword, strings.ToLower(keyword)) +
			pick(g, "", "", "", "th", "TH") + pick(g, " ", "-", ":", `"at \"Y"`, `\"`, "é", "FM/")
	}
	return format
}

// argument returns a value of a Go type, and the same value in SQL.
func (g *generator) argument(env *eval.Env, typ reflect.Type, call string) (value any, sql string) {
	typed := func(v fmt.Stringer, name string) (any, string) { return v, codectest.Quote(v.String()) + "::" + name }
	switch reflect.Zero(typ).Interface().(type) {
	case Date:
		return typed(pick(g, TimestampToDate(Timestamp(g.stamp())), TimestampToDate(Timestamp(g.stamp())),
			Date(g.around(9000)), pick[Date](g, endDay-1, endStampDay, 59, 30)), "date")
	case Time:
		return typed(Time(g.clock()), "time")
	case TimeTZ:
		return typed(TimeTZ{Time(g.clock()), int32(pick(g, g.around(15)*3600, g.around(57599)))}, "timetz")
	case Timestamp:
		return typed(Timestamp(g.stamp()), "timestamp")
	case TimestampTZ:
		return typed(TimestampTZ(g.stamp()), "timestamptz")
	case Interval:
		v := g.interval()
		if strings.HasPrefix(call, "timezone") { // the server misbehaves on offsets of many years
			v.Microseconds %= calendar.Day
		}
		return typed(v, "interval")
	case int32:
		n := int32(pick(g, 1+g.Int64N(12), 1+g.Int64N(12), 1+g.Int64N(12), g.Int64N(32), g.Int64N(13), pick(g, g.around(3000), g.around(math.MaxInt32))))
		return n, fmt.Sprintf("(%d)", n)
	case float64:
		f := pick(g, float64(g.around(60)), g.Float64()*60, float64(g.IntN(100))/10, g.NormFloat64()*1e9, pick(g, 0, 60, 1e13, math.NaN(), math.Inf(1), math.Inf(-1)))
		return f, codectest.Quote(strconv.FormatFloat(f, 'g', -1, 64)) + "::float8"
	case Unit:
		name := pick(g, strings.Fields("microseconds milliseconds second minute HOUR day week month quarter year decade century millennium "+
			"epoch dow isodow doy isoyear julian timezone timezone_hour timezone_minute mm today Fortnight")...)
		if strings.HasPrefix(call, "date_trunc") {
			return PrepareUnit(name), codectest.Quote(name)
		}
		return PrepareField(name), codectest.Quote(name)
	case Zone:
		name := pick(g, pick(g, testZones...), pick(g, "EST", "pdt", "IST", "MSK", "LHDT", "CET", "utc", "+05:30", "-8", "3", "<+03>-3", "Etc/GMT+5", "us/eastern", "Mars/Olympus",
			"abc3def", "CET-1CEST,M3.5.0,M10.5.0/3", "<+10>-10<+11>-10:30,M10.1.0/-1,M4.1.6"))
		return PrepareZone(env, name), codectest.Quote(name) + "::text"
	}
	format := g.format()
	if !strings.Contains(call, "interval") {
		format += pick(g, "", "IYYY IW IDDD", "FMIY-FMIWth I", "J RM", "rm|")
	} else {
		format += pick(g, "", "", "RM|FMrm")
	}
	return PrepareFormat(format), codectest.Quote(format)
}

// call makes a case from a runtime function and its SQL, with ? for each argument.
func (g *generator) call(env *eval.Env, sql string, function any) codectest.Case {
	f := reflect.ValueOf(function)
	var args []reflect.Value
	for typ := range f.Type().Ins() {
		var value any = env
		if typ != reflect.TypeOf(env) {
			var literal string
			value, literal = g.argument(env, typ, sql)
			sql = strings.Replace(sql, "?", literal, 1)
		}
		args = append(args, reflect.ValueOf(value))
	}
	return codectest.Case{SQL: sql, Go: func(env *eval.Env) string {
		results := f.Call(args)
		if len(results) == 2 && results[1].Bool() {
			return codectest.Null
		}
		switch v := results[0].Interface().(type) {
		case TimestampTZ:
			return TimestampTZType.Text(env, v)
		case float64:
			return arith.Float8Type.Text(env, v)
		case bool:
			return arith.BoolType.Text(env, v)
		default:
			return fmt.Sprint(v)
		}
	}}
}
