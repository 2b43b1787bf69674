package pg_test

import (
	"encoding/json"
	"fmt"
	"math/big"
	"net/netip"
	"testing"
	"time"

	"github.com/pgspecialize/specialize/runtime/internal/values/codectest"
	"github.com/pgspecialize/specialize/runtime/pg"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// checkKey checks a type as the key of a map in JSON, where Go would write an integer type as a number.
func checkKey[T comparable](t *testing.T, o *codectest.Oracle, sqlType, literal string, parse func(string) (T, error)) {
	t.Helper()
	key, err := parse(literal)
	if err != nil {
		t.Fatal(err)
	}
	object := fmt.Sprintf("json_build_object('%s'::%s, 1)", literal, sqlType)
	want := o.Outcomes(t, []string{"replace(" + object + "::text, ' : ', ':')"})[0]
	got, err := json.Marshal(map[T]int{key: 1})
	var decoded map[T]int
	if err != nil || string(got) != want || json.Unmarshal(got, &decoded) != nil || decoded[key] != 1 {
		t.Errorf("%s: got %s, %v, which reads back as %v; want %s", sqlType, got, err, decoded, want)
	}
}

func TestValuesAreJSONKeys(t *testing.T) {
	o := codectest.Start(t)
	o.Exec(t, "SET TimeZone = UTC")
	checkKey(t, o, "numeric", "12.50", pg.ParseNumeric)
	checkKey(t, o, "money", "-1234.5", pg.ParseMoney)
	checkKey(t, o, "date", "2024-01-31", pg.ParseDate)
	checkKey(t, o, "time", "13:45:00.5", pg.ParseTime)
	checkKey(t, o, "timetz", "13:45+02", pg.ParseTimeTZ)
	checkKey(t, o, "timestamp", "2024-01-31 13:45", pg.ParseTimestamp)
	checkKey(t, o, "timestamptz", "0044-03-15 13:45+02 BC", pg.ParseTimestampTZ)
	checkKey(t, o, "interval", "1 month -2 days", pg.ParseInterval)
	checkKey(t, o, "uuid", "a0eebc999c0b4ef8bb6d6bb9bd380a11", pg.ParseUUID)
	checkKey(t, o, "inet", "10.1.2.3/24", pg.ParseInet)
}

func TestConversionsFromGo(t *testing.T) {
	var cases []codectest.Case
	expect := func(sql string, v fmt.Stringer, err error) {
		cases = append(cases, codectest.Case{SQL: sql, Go: func(*eval.Env) string {
			if err != nil {
				return codectest.ErrorPrefix + err.Error()
			}
			return v.String()
		}})
	}
	moment := time.Date(1999, time.December, 31, 23, 30, 0, 1999, time.FixedZone("", -3600))
	const literal = "'1999-12-31 23:30:00.000001-01'"
	expect(literal+"::date", pg.DateOf(moment), nil)
	expect(literal+"::time", pg.TimeOf(moment), nil)
	expect(literal+"::timestamp", pg.TimestampOf(moment), nil)
	expect(literal+"::timestamptz", pg.TimestampTZOf(moment), nil)
	expect("'infinity'::timestamp", pg.TimestampOf(moment.AddDate(300000, 0, 0)), nil)
	expect("'-infinity'::date", pg.DateOf(moment.AddDate(-7000, 0, 0)), nil)
	expect("'-90 minutes'::interval", pg.IntervalOf(-90*time.Minute), nil)
	for _, prefix := range []string{"10.1.2.3/24", "0.0.0.0/0", "::ffff:1.2.3.4/120", "::1/128"} {
		v, err := pg.NewInet(netip.MustParsePrefix(prefix))
		expect("'"+prefix+"'::inet", v, err)
	}
	for scale, sql := range map[int32]string{0: "-1250", 6: "-0.001250", -2: "-125000", -131072: "-1250 * 1e131071"} {
		v, err := pg.NewNumeric(big.NewInt(-1250), scale)
		expect(sql, v, err)
	}
	o := codectest.Start(t)
	o.Exec(t, "SET TimeZone = UTC")
	o.Compare(t, cases)
	if v, err := pg.NewInet(netip.Prefix{}); err == nil {
		t.Errorf("an invalid prefix gave %v", v)
	}
}
