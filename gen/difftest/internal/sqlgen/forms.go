package sqlgen

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
)

// A form is SQL in which $name stands for an expression of that type, or for an
// item of that pool. $T is any one type. Forms are listed by their result's type.
type forms map[string][]string

// safeForms never fail.
var safeForms = forms{
	"T": {
		"CASE WHEN $bool THEN $T ELSE $T END", "CASE WHEN $bool THEN $T WHEN $bool THEN $T END", "coalesce($T, $T)",
		"CASE $int4 WHEN 1 THEN $T WHEN $int4 THEN $T ELSE $T END",
	},
	"bool": {
		"$bool AND $bool", "$bool AND $bool", "$bool OR $bool", "$bool OR $bool", "NOT $bool", "$bool IS $truth", "$T IS NULL", "$T IS NOT NULL",
		"$T IS DISTINCT FROM $T", "$T IS NOT DISTINCT FROM $T", "$T $between $T AND $T", "$T $in ($T, $T, $T)",
		"($T, $int4) $compare ($T, $int4)", "($int4, $T) $in (($int4, $T), ($int4, $T))", "$text $like $pattern",
	},
	"int4":    {"$int4 % 5", "$int2::int4 + $int2", "length($text)", "$bool::int4"},
	"int8":    {"$int4::int8 * $int4", "$int4::int8 - $int2", "$int8 / 3"},
	"numeric": {"$numeric + $numeric", "$numeric - $int4", "$numeric * $numeric", "$numeric * (1 - $numeric)", "-$numeric", "$int8::numeric", "round($numeric, 1)"},
	"text":    {"$text || $text", "$T::text", "left($text, 2)", "upper($text)"},
}

// syntaxForms are those that the table of functions does not list.
var syntaxForms = forms{
	"T": {
		"nullif($T, $T)", "greatest($T, $T)", "least($T, $T, $T)", "($T[])[$small]", "($T[])[$small][$small]",
		"$T::text::$TYPE", "$text::$TYPE",
	},
	"T[]": {"ARRAY[$T, $T]", "($T[])[$small:$small]", "($T[])[:$small]"},
	"bool": {
		"$T $compare $quantifier ($T[])", "$T $compare $quantifier (ARRAY[$T, $T])", "$text $like $pattern ESCAPE '!'", "$text SIMILAR TO $similar",
		"random($int4, 2147483647) <= 2147483647 + random()",
		"pg_input_is_valid($text, 'numeric(3, 1)')", "pg_input_is_valid($T::text, 'jsonb')",
		"$text LIKE ANY (ARRAY[$pattern, $pattern])", `$text < $text COLLATE "C"`, "($T, $text) IS NULL",
	},
	"int4": {"position($text IN $text)", "num_nulls($T, $text)", "num_nonnulls($T, $int4)"},
	"text": {
		"format('%s: %-6L|%4s%%', $T, $text, $bool)",
		"format($template, $small, $text, $T)", "concat_ws($text, VARIADIC $T[])", "format('%s%L', VARIADIC $T[])",
		"concat($T, $text, $bool)", "concat_ws($text, $T, $int4)", "trim(BOTH $text FROM $text)", "substring($text FROM $small FOR $small)",
		"overlay($text PLACING $text FROM $small)", "jsonb_extract_path_text($jsonb, $key, $key)", "json_extract_path_text($json, $key)",
	},
	"jsonb":       {"jsonb_set_lax($jsonb, $path, $jsonb, true, 'delete_key')", "($jsonb)[$key]", "($jsonb)[$small]", "jsonb_extract_path($jsonb, $key)"},
	"timestamp":   {"$timestamptz AT TIME ZONE $zone"},
	"timestamptz": {"$timestamp AT TIME ZONE $zone"},
	"interval":    {"make_interval(days => $int4, secs => $float8)"},
}

// castFamilies have casts among their members, though not between every two.
var castFamilies = mapped([]string{
	"int2 int4 int8 float4 float8 numeric", "int4 int8 numeric money", "int4 int8 oid", "bool int4", "text varchar bpchar name",
	"date timestamp timestamptz", "time timetz timestamp timestamptz interval", "inet cidr", "json jsonb", "jsonb int4 numeric bool float8",
	"int4[] int8[] numeric[] text[]",
}, strings.Fields)

var pools = map[string][]string{
	"truth":      bars("TRUE|NOT TRUE|FALSE|NOT FALSE|UNKNOWN"),
	"between":    bars("BETWEEN|BETWEEN|NOT BETWEEN|BETWEEN SYMMETRIC"),
	"in":         bars("IN|NOT IN"),
	"compare":    bars("=|=|<>|<|<=|>|>="),
	"quantifier": bars("ANY|ALL"),
	"like":       bars("LIKE|NOT LIKE|ILIKE"),
	"small":      bars("0|1|1|2|2|3|5|(-1)|(-2)"),
	"exponent":   bars("0|2|3|(-1)|0.5|(-2.5)"),
	"pattern":    literals(`%|a%|%b|%a%b%|_|a_%|%é%||abc|%\%%|%!%%|A%|% `),
	"similar":    {"'(a|b)%'", "'a_*'", "'[a-c]+'"},
	"regex":      append(literals(`a|^a|b$|a+|[a-c]{2}|(a)(b)?|\d+|\s|^$|.|é|(.),|[^a]*|\ma|\w\M|\y|a(?=b)|(?<!a).|(.)\1|(a*?)(.+)|(?x) a b`), "'a|ab'", "'(a|ab)(b*)+'"),
	"marked":     literals(`%!"a_!"%|_!"%|a%`),
	"escape":     literals("!"),
	"nth":        bars("1|1|2|3"),
	"bit":        bars("0|1"),
	"flags":      literals("i|g|gi|c|n|x|q"),
	"key":        literals("a|b|abc||0|-1"),
	"path":       literals("{a}|{a,b}|{a,b,1,abc}|{0}|{-1,0}|{}|{a,NULL}"),
	"zone":       literals("UTC|America/New_York|Asia/Kolkata|Australia/Lord_Howe|EST|+03"),
	"unit": literals("microseconds|milliseconds|second|minute|hour|day|week|month|quarter|year|decade|century|millennium|" +
		"epoch|dow|isodow|doy|isoyear|julian|timezone|timezone_hour"),
	"datePattern":   literals(`YYYY-MM-DD|YYYY-MM-DD HH24:MI:SS.US|FMDay, FMDDth Mon YY|IYYY-"W"IW-ID|HH12:MI AM|Q DDD J|Month BC`),
	"spanPattern":   literals("YYYY-MM-DD|HH24:MI:SS.US|FMDD HH12"),
	"dateInput":     literals("YYYY-MM-DD|YYYY-MM-DD HH24:MI:SS|DD|YYYYMMDD"),
	"numberPattern": literals("999|FM9990.00|9,999,999.99|S0000|999D9MI|FM999G999"),
	"template":      literals(`%*s|%s%I%L|%2$-*1$s%s|%3$5L%%|%4$s|%d`),
	"format":        literals("hex|base64|escape"),
	"encoding":      literals("UTF8"),

	"jsonKind":      bars("JSON|JSON ARRAY|JSON SCALAR|JSON OBJECT WITH UNIQUE KEYS"),
	"onNull":        bars("NULL ON NULL|ABSENT ON NULL"),
	"uniqueKeys":    bars("WITH UNIQUE KEYS|WITHOUT UNIQUE KEYS"),
	"wrapper":       bars("WITH WRAPPER|WITH CONDITIONAL WRAPPER|KEEP QUOTES|OMIT QUOTES"),
	"existsOnError": bars("TRUE|FALSE|UNKNOWN|ERROR"),
	"queryBehavior": bars("NULL|ERROR|EMPTY ARRAY|EMPTY OBJECT|DEFAULT '7'"),
	"field":         literals("f1|f2"),
	"variables":     literals(`{"v": 1}|{"v": "a"}`),
	"jsonpath": literals(`$|$.a|strict $.a.b[*]|$[last]|$.*|$.**.type()|$[*] ? (@ == $v)|$v|$ > 0|$.a + 1|exists($.a.b)|$.keyvalue().key|` +
		`$[*] ? (@ like_regex "^A" flag "i")|$.size() == 2|$.double().floor()`),
}

func literals(text string) []string { return mapped(bars(text), quote) }

// poolArguments has the arguments that random values would seldom suit, or would make huge.
// Each key is the start of a signature, and its items replace those that are not _.
var poolArguments = [][2]string{
	{"repeat(|lpad(|rpad(|round(|trunc(", "_ small"},
	{"power(numeric|pow(numeric|^(numeric", "_ exponent"},
	{"~~|!~~", "_ pattern"},
	{"substring(text, text, text", "_ marked escape"},
	{"~(text|~(bpchar|~*|!~|substring(text, text", "_ regex"},
	{"regexp_like|regexp_match|regexp_split", "_ regex flags"},
	{"regexp_count", "_ regex nth flags"},
	{"regexp_substr", "_ regex nth nth flags small"},
	{"regexp_instr", "_ regex nth nth bit flags small"},
	{"regexp_replace(string text, pattern text, replacement text, start", "_ regex _ nth small flags"},
	{"regexp_replace", "_ regex _ flags"},
	{"date_part|extract|date_trunc", "unit _ zone"},
	{"date_add|date_subtract", "_ _ zone"},
	{"timezone(text", "zone"},
	{"make_timestamptz", "_ _ _ _ _ _ zone"},
	{"to_char(time", "_ datePattern"},
	{"to_char(interval", "_ spanPattern"},
	{"to_char", "_ numberPattern"},
	{"to_date|to_timestamp(text", "_ dateInput"},
	{"encode|decode", "_ format"},
	{"convert_|convert(|length(bytea, ", "_ encoding encoding"},
	{"->(jsonb, text|->(json, text|->>(jsonb, text|->>(json, text", "_ key"},
	{"#>|#-|jsonb_set|jsonb_insert|jsonb_delete_path", "_ path"},
	{"-(jsonb, text)", "_ key"},
	{"jsonb_path_|@?|@@(jsonb", "_ jsonpath variables"},
}

var (
	// untested functions are random, read the clock, or are reached through syntax.
	untested = bars("random|array_shuffle(|array_sample(|array_fill(|timeofday(|gen_random_uuid(|uuidv|clock_timestamp(|pg_input_is_valid(|jsonb_set_lax(|json_populate_|jsonb_populate_|json_to_record|jsonb_to_record|row_to_json(|" +
		"now(|statement_timestamp(|transaction_timestamp(|age(timestamp)|age(timestamptz)|like_escape(|similar_to_escape(")
	// inexact functions may differ from the server's C library in the last place.
	inexact = strings.Fields("exp ln log log10 pow power ^ cbrt ||/ sin cos tan cot asin acos atan atan2 " +
		"sind cosd tand cotd asind acosd atand atan2d sinh cosh tanh asinh acosh atanh erf erfc gamma lgamma")

	polymorphic = strings.NewReplacer("anyarray", "T[]", "anyelement", "T", "anynonarray", "T", "anyenum", "mood")
)

func hasAnyPrefix(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

type signature struct {
	text, name, result string
	args               []string
}

// signatures come from the compiler's own table, so a new function is tested as soon as it has a row.
var signatures = sync.OnceValue(func() (all []signature) {
	for _, name := range builtin.Names() {
		for _, text := range slices.Concat(mapped(builtin.Signatures(name), withRanges)...) {
			args, result, _ := strings.Cut(polymorphic.Replace(text[len(name)+1:]), ") ")
			for _, types := range argumentLists(args) {
				if !slices.ContainsFunc(types, isNeverMade) {
					all = append(all, signature{text, name, result, types})
				}
			}
		}
	}
	return all
})

// isNeverMade reports whether a type is one of which tables have no columns.
func isNeverMade(name string) bool { return name != "T" && name != "T[]" && typeNamed(name) == nil }

// argumentLists returns the types that a call may have: with and without defaults, and with one or two variadic arguments.
func argumentLists(params string) (lists [][]string) {
	var types []string
	for param := range strings.FieldsFuncSeq(params, func(c rune) bool { return c == ',' }) {
		param, _, optional := strings.Cut(param, " = ")
		if optional {
			lists = append(lists, slices.Clone(types))
		}
		words := strings.Fields(param)
		typ := words[len(words)-1]
		if typ == "any" {
			typ = "T"
		}
		if words[0] == "variadic" {
			typ = strings.TrimSuffix(typ, "[]")
			lists, types = append(lists, append(slices.Clone(types), typ)), append(types, typ)
		}
		types = append(types, typ)
	}
	return append(lists, types)
}

func (s signature) form() string {
	args := mapped(s.args, func(arg string) string { return "$" + arg })
	if i := slices.IndexFunc(poolArguments, func(p [2]string) bool { return hasAnyPrefix(s.text, bars(p[0])) }); i >= 0 {
		for j, pool := range strings.Fields(poolArguments[i][1]) {
			if j < len(args) && pool != "_" {
				args[j] = "$" + pool + "::" + s.args[j]
			}
		}
	}
	call := fmt.Sprintf(`"%s"(%s)`, s.name, list(args))
	if builtin.IsOperator(s.name) {
		call = "(" + strings.Join(slices.Insert(args, len(args)-1, s.name), " ") + ")"
	}
	if s.result == "float8" && slices.Contains(inexact, s.name) {
		return call + "::float4::float8"
	}
	return call
}

// allForms may fail, or not suit the type that $T stands for.
var allForms = sync.OnceValue(func() forms {
	all := forms{}
	for _, some := range []forms{safeForms, syntaxForms, jsonForms, containerForms} {
		for result, listed := range some {
			all[result] = append(all[result], listed...)
		}
	}
	for _, s := range signatures() {
		if builtin.AggregateNamed(s.name) == nil && builtin.WindowNamed(s.name) == nil && !hasAnyPrefix(s.text, untested) {
			all[s.result] = append(all[s.result], s.form())
		}
	}
	for _, family := range castFamilies {
		for _, from := range family {
			for _, to := range family {
				all[to] = append(all[to], "$"+from+"::"+to)
			}
		}
	}
	for _, t := range scalars {
		for _, variant := range kept(t.variants, func(v string) bool { return strings.HasPrefix(v, t.name) || strings.HasPrefix(v, "char") }) {
			all[t.name] = append(all[t.name], "$"+t.name+"::"+variant)
		}
	}
	return all
})
