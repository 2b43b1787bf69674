package sqlgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// sqlType is a type, and what it takes to make up its values.
type sqlType struct {
	name     string
	variants []string // with a modifier, or a domain
	edges    []string
	recent   []string // edges that need version 17
	random   func(dice) string
	long     []string // SQL for values that are compressed or moved out of line
	series   string   // SQL that makes many values of the integer n
	bounds   []string // ascending, for partitions
	kin      []string // the types that it compares with, without errors
	// canonical is set if equal values may print differently. It formats SQL that makes them the same.
	canonical string
	element   *sqlType
}

const (
	prelude = `CREATE TYPE mood AS ENUM ('sad', 'ok', 'it''s "fine"', '');
ALTER TYPE mood ADD VALUE 'glum' BEFORE 'ok';
CREATE DOMAIN quantity AS int4;
CREATE DOMAIN label AS varchar(6);
`
	noise = "(SELECT string_agg(md5(i::text), '') FROM generate_series(1, 150) i)"
)

var (
	integers = bars("int2|int4|int8|numeric")
	floats   = bars("float4|float8|int4")
	texts    = bars("text|varchar|bpchar|name")
	moments  = bars("date|timestamp|timestamptz")
	networks = bars("inet|cidr")

	numberBounds = bars("-1|0|2|3|7|100")
	textBounds   = bars("|A|a|ab|b|é")
	momentBounds = bars("-infinity|1999-12-31|2000-01-01|2024-02-29|2024-11-03|infinity")
	words        = bars("|a|A|ab|abc|b|a |  a b  |é|Éß日本😀|a,b,,c|100%_|it's|back\\slash|tab\there|two\nlines\r|\\N|\\.|NULL|\"q\"|12|-1.50|t|2024-02-29")
	timestamps   = bars("2000-01-01|1999-12-31 23:59:59.999999|2024-02-29 12:34:56.789|2024-03-10 02:30|2024-11-03 01:30|2024-11-03 06:00|" +
		"1970-01-01|2021-01-03 00:00:00.5|0001-01-01|0044-03-15 12:00 BC|4713-01-02 BC|294276-12-30 23:59:59|infinity|-infinity")
)

var scalars = append([]*sqlType{
	{name: "bool", edges: bars("t|f"), series: "n % 3 = 0"},
	{name: "int2", edges: bars("0|1|-1|2|7|255|32767|-32768"), random: smallNumber, series: "n % 3001", bounds: numberBounds, kin: integers},
	{name: "int4", variants: bars("quantity"), edges: bars("0|1|-1|2|3|100|65536|2147483647|-2147483648"), random: smallNumber,
		series: "n * 7919 % 100003", bounds: numberBounds, kin: integers},
	{name: "int8", edges: bars("0|1|-1|2|4294967296|9007199254740993|9223372036854775807|-9223372036854775808"), random: smallNumber,
		series: "n::int8 << 33", bounds: numberBounds, kin: integers},
	{name: "float4", edges: bars("0|-0|1|-1.5|0.1|2.5|16777216|1e-45|3.4e38|NaN|Infinity|-Infinity"), random: decimal,
		series: "n / 8.0", bounds: numberBounds, kin: floats, canonical: "(%s + 0::float4)"},
	{name: "float8", edges: bars("0|-0|1|-1.5|0.1|0.5|2.5|1e15|1e-5|5e-324|1.7e308|9223372036854775808|NaN|Infinity|-Infinity"), random: decimal,
		series: "n / 7.0", bounds: numberBounds, kin: floats, canonical: "(%s + 0::float8)"},
	{name: "numeric", variants: bars("numeric(5,2)|numeric(15,2)|numeric(18,0)|numeric(19,4)|numeric(38,10)|numeric(3,3)|numeric(45,5)"),
		edges: bars("0|0.00|1|1.0|1.000|-1|0.5|-2.5|2|10000|0.0001|9223372036854775807|-9223372036854775809|999999999999999999.99|" +
			"170141183460469231731687303715884105727|1e45|1e-40|NaN|Infinity|-Infinity"), random: decimal,
		series: "n % 997 / 1000.0", bounds: numberBounds, kin: integers, canonical: "trim_scale(%s)"},
	{name: "money", edges: bars("0|0.01|-0.01|1|1234567.89|92233720368547758.07|-92233720368547758.08"), random: smallNumber, series: "n"},
	{name: "oid", edges: bars("0|1|2147483648|4294967295"), series: "n"},
	{name: "text", variants: bars(`text COLLATE "C"`), edges: words, random: word, series: "repeat(md5((n % 4001)::text), n % 4)", bounds: textBounds, kin: texts,
		long: []string{"repeat('x', 126)", "repeat('x', 127)", "repeat('aé', 2000)", noise, "repeat(" + noise + ", 2)"}},
	{name: "varchar", variants: bars("varchar(1)|varchar(3)|varchar(200)|label"), edges: words, random: word, series: "n", kin: texts, long: []string{noise}},
	{name: "bpchar", variants: bars("char(1)|char(1)|char(4)|char(130)"), edges: words, random: word, series: "n % 501", kin: texts, canonical: "(%s::text::bpchar)"},
	{name: "name", edges: slices.Concat(words, []string{strings.Repeat("é", 40)}), series: "'n' || n", kin: texts},
	{name: "bytea", edges: bars(`|a|abc|\x00|\x00ff|\xc3a9|\x5c0a27`), series: "int4send(n)", long: []string{noise, "repeat('ab', 3000)"}},
	{name: "date", edges: bars("2000-01-01|1999-12-31|2024-02-29|2024-01-31|2021-01-03|0001-01-01|0001-12-31 BC|4713-01-02 BC|5874897-12-31|infinity|-infinity"),
		random: day, series: "date '2020-01-01' + n % 2000", bounds: momentBounds, kin: moments},
	{name: "time", variants: bars("time(0)|time(3)"), edges: bars("00:00|24:00|12:00|23:59:59.999999|01:02:03.5"), random: clock, series: "n * interval '7 s'"},
	{name: "timetz", variants: bars("timetz(1)"), edges: bars("00:00+00|24:00-15:59|12:00+02|10:00+00|23:59:59.999999+05:30|01:02:03-03:30:15"),
		series: "(n * interval '7 s')::time"},
	{name: "timestamp", variants: bars("timestamp(0)|timestamp(3)"), edges: timestamps, random: moment,
		series: "timestamp '2024-01-01' + n * interval '61 min'", bounds: momentBounds, kin: moments},
	{name: "timestamptz", variants: bars("timestamptz(0)|timestamptz(4)"), edges: timestamps, random: moment,
		series: "timestamp '2024-01-01' + n * interval '59 min'", bounds: momentBounds, kin: moments},
	{name: "interval", variants: bars("interval(1)|interval day to minute|interval year to month"),
		edges:  bars("0|1 mon|30 days|720:00|1 day|24:00|-1 day|1 year 2 mons 3 days 04:05:06.789|-1 mon 1 day -00:00:01|0.000001 s|15 min|100000 years|2000000 hours"),
		recent: bars("infinity|-infinity"), series: "n % 1500 * interval '1 hour'", canonical: "justify_interval(%s)"},
	{name: "uuid", edges: bars("00000000-0000-0000-0000-000000000000|ffffffff-ffff-ffff-ffff-ffffffffffff|" +
		"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11|00000000-0000-0000-8000-000000000001"), series: "md5(n::text)"},
	{name: "inet", edges: bars("0.0.0.0/0|10.1.2.3|10.1.2.3/8|10.0.0.0/8|255.255.255.255|::|::1|::ffff:1.2.3.4|2001:db8::1/64"),
		series: "inet '10.0.0.0' + n", kin: networks},
	{name: "cidr", edges: bars("0.0.0.0/0|10.0.0.0/8|10.1.2.3/32|10.1.0.0/17|::/0|2001:db8::/32"), series: "inet '10.0.0.0' + n", kin: networks},
	{name: "json", edges: documents, series: "json_build_array(n)", long: []string{"to_json(" + noise + ")"}},
	{name: "jsonb", edges: documents, series: "jsonb_build_object('a', n % 900)", long: []string{"jsonb_build_object('a', " + noise + ", 'b', 1)"}},
	{name: "mood", edges: bars(`sad|glum|ok|it's "fine"|`), series: "(enum_range(NULL::mood))[n % 6]", bounds: bars("sad|glum|ok|")},
}, containerTypes...)

var documents = bars(`null|true|1|-2.75|1e3|"a"|""|"é\n\"\\"|[]|{}|[1, "a", null, [2]]|["a","b"]|{"a": 1}|{"b":2, "a":1, "a":"ab"}|` +
	`{"a": {"b": [1, {"abc": null}]}, "": false}| [ {"a" : 1} ] `)

var allTypes = slices.Concat(scalars, mapped(scalars, func(t *sqlType) *sqlType {
	array := &sqlType{name: t.name + "[]", element: t, series: "ARRAY[(" + t.series + ")::" + t.name + "]"}
	array.long = []string{fmt.Sprintf("array_fill(%s::%s, '{700}')", quote(t.edges[1]), t.name)}
	return array
}))

// typeNamed returns nil if there is none.
func typeNamed(name string) *sqlType {
	if i := slices.IndexFunc(allTypes, func(t *sqlType) bool { return t.name == name }); i >= 0 {
		return allTypes[i]
	}
	return nil
}

// sorts reports whether the type has comparison operators.
func (t *sqlType) sorts() bool { return t.name != "json" && t.name != "json[]" }

// isExact reports whether the order of values fixes the order of their text.
func (t *sqlType) isExact() bool {
	return t.sorts() && t.canonical == "" && (t.element == nil || t.element.isExact())
}

// groups reports whether one value can stand for all that equal it.
func (t *sqlType) groups() bool { return t.isExact() || t.canonical != "" }

var everydayTypes = bars("int4|int4|int8|int2|numeric|numeric|text|text|bpchar|varchar|date|timestamptz|float8|bool")

func (d dice) anyType() *sqlType {
	switch {
	case d.oneIn(2):
		return typeNamed(pick(d, everydayTypes))
	case d.oneIn(3):
		return pick(d, allTypes)
	}
	return pick(d, scalars)
}

func (d dice) typeThat(test func(*sqlType) bool) *sqlType {
	for {
		if t := d.anyType(); test(t) {
			return t
		}
	}
}

// value returns the text of a value that a server of this version accepts.
func (d dice) value(t *sqlType, major int) string {
	switch {
	case t.element != nil:
		return d.array(t.element, major)
	case t.random != nil && d.oneIn(2):
		return t.random(d)
	case t.bounds != nil && d.oneIn(5):
		return pick(d, t.bounds)
	case major >= 17:
		return pick(d, slices.Concat(t.edges, t.recent))
	}
	return pick(d, t.edges)
}

func (d dice) array(element *sqlType, major int) string {
	row := func(n int) string {
		return "{" + strings.Join(times(n, func() string {
			if d.oneIn(6) {
				return "NULL"
			}
			return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(d.value(element, major)) + `"`
		}), ",") + "}"
	}
	switch d.IntN(10) {
	case 0:
		return "{" + row(2) + "," + row(2) + "}"
	case 1:
		return "[-1:1]=" + row(3)
	}
	return row(d.IntN(4))
}

func smallNumber(d dice) string { return strconv.Itoa(d.between(-3, 12)) }

func decimal(d dice) string {
	return d.either("", "", "-") + d.digits(d.between(1, 5)) + "." + d.digits(d.IntN(4))
}

// fitting returns a value of numeric(precision, scale).
func (d dice) fitting(precision, scale int) string {
	sign, whole := d.either("", "", "-"), precision-scale
	switch d.IntN(12) {
	case 0:
		return d.either("0", "NaN")
	case 1, 2:
		return sign + strings.Repeat("9", whole) + "." + strings.Repeat("9", scale)
	case 3, 4, 5:
		return sign + "0" + d.digits(min(whole, 1)) + "." + d.either("0", "5")[:min(scale, 1)]
	}
	return sign + "0" + d.digits(d.IntN(whole+1)) + "." + d.digits(scale)
}

func word(d dice) string {
	return strings.Join(times(d.IntN(12), func() string { return d.either("a", "a", "b", "c", "B", " ", "é") }), "")
}

func day(d dice) string {
	return fmt.Sprintf("%d-%02d-%02d", d.between(1995, 2030), d.between(1, 12), d.between(1, 28))
}

func clock(d dice) string {
	return fmt.Sprintf("%02d:%02d:%02d.%s", d.IntN(24), d.IntN(60), d.IntN(60), d.digits(d.between(1, 6)))
}

func moment(d dice) string { return day(d) + " " + clock(d) }
