package literal

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/datum"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

// Assign returns a value as a column of some type holds it.
func (e *Evaluator) Assign(v Value, to sqltype.Type) Value { return e.cast(v, to, false) }

// Hash is the same for equal values of a type. It reports false if the type has no equality here.
func (e *Evaluator) Hash(v Value) (uint64, bool) {
	c := e.codec(v.Type)
	if c == nil || v.Type.AnyPartHas(sqltype.NoEquality) {
		return 0, false
	}
	return c.Hash(c.Parse(&e.Env, v.Text, codec.NoModifier)), true
}

// ForgetTypes is for when an enum may have changed.
func (e *Evaluator) ForgetTypes() { e.codecs = nil }

func (e *Evaluator) codec(t sqltype.Type) *codec.Type[string] {
	if e.codecs == nil {
		e.codecs = map[sqltype.Type]*codec.Type[string]{}
	}
	c, known := e.codecs[t]
	if !known {
		c = datum.Codec(t)
		e.codecs[t] = c
	}
	return c
}

// parse is a type's input function.
func (e *Evaluator) parse(input string, t sqltype.Type) Value {
	c := e.codec(t)
	if c == nil || t.Element().Has(sqltype.NoInput) || t.Is(sqltype.Text) { // a query that reads the column checks it
		return Value{Type: t, Text: input}
	}
	if t.Element().Category() == sqltype.DateCategory && readsClock(input) {
		panic(fault.Newf(fault.FeatureNotSupported, "%q is not a constant, as it depends on when the script is run", input))
	}
	return Value{Type: t, Text: c.Text(&e.Env, c.Parse(&e.Env, input, t.Modifier))}
}

func readsClock(input string) bool {
	lower := strings.ToLower(input)
	return slices.ContainsFunc([]string{"now", "today", "tomorrow", "yesterday"}, func(word string) bool { return strings.Contains(lower, word) })
}

func isNumber(t sqltype.Type) bool { return t.IsInteger() || t.Is(sqltype.Numeric) || isFloat(t) }
func isFloat(t sqltype.Type) bool  { return t.Is(sqltype.Float4, sqltype.Float8) }

// cast goes by way of text: it rewrites the value's so that the input function of the other type does the rest.
func (e *Evaluator) cast(v Value, to sqltype.Type, explicit bool) Value {
	switch {
	case v.Null, to.Kind == sqltype.Opaque && v.items == nil:
		return Value{Type: to, Text: v.Text, Null: v.Null}
	case v.items != nil && to.Array:
		return e.parse(string(e.appendArray(nil, v, to.Element(), elementType(v), explicit)), to)
	case v.items != nil:
		panic(errMismatch("an array", to))
	}
	input, ok := e.rewrite(v, to, explicit)
	switch {
	case !ok:
		panic(errMismatch("a value of type "+v.Type.String(), to))
	case explicit && to.Is(sqltype.Varchar):
		input = text.VarcharType.Fit(&e.Env, input, to.Modifier, true)
	case explicit && to.Is(sqltype.Bpchar):
		input = text.BpcharType.Fit(&e.Env, input, to.Modifier, true)
	}
	return e.parse(input, to)
}

func errMismatch(what string, to sqltype.Type) error {
	const datatypeMismatch = "42804"
	return fault.Newf(datatypeMismatch, "%s cannot be stored as %s", what, to)
}

// byText lists the assignment casts in which the target reads what the source prints.
var byText = map[sqltype.Kind][]sqltype.Kind{
	sqltype.Int2: {sqltype.OID}, sqltype.Int4: {sqltype.OID, sqltype.Money}, sqltype.Int8: {sqltype.OID, sqltype.Money},
	sqltype.Numeric:     {sqltype.Money},
	sqltype.Date:        {sqltype.Timestamp, sqltype.TimestampTZ},
	sqltype.Timestamp:   {sqltype.Date, sqltype.Time, sqltype.TimestampTZ},
	sqltype.TimestampTZ: {sqltype.Date, sqltype.Time, sqltype.TimeTZ, sqltype.Timestamp},
	sqltype.Time:        {sqltype.Interval},
	sqltype.TimeTZ:      {sqltype.Time},
	sqltype.JSON:        {sqltype.JSONB}, sqltype.JSONB: {sqltype.JSON},
	sqltype.CIDR: {sqltype.Inet}, sqltype.Bit: {sqltype.Varbit}, sqltype.Varbit: {sqltype.Bit}, sqltype.MACAddr: {sqltype.MACAddr8},
}

func (e *Evaluator) rewrite(v Value, to sqltype.Type, explicit bool) (input string, ok bool) {
	switch from := v.Type; {
	case from.Kind == sqltype.Unknown, from.Plain() == to.Plain():
		return v.Text, true
	case from.Array && to.Array:
		return v.Text, from.Element().IsInteger() && isNumber(to.Element()) ||
			from.Element().Is(sqltype.Text, sqltype.Varchar) && (explicit || to.Collatable())
	case to.Category() == sqltype.StringCategory:
		input, ok = asString(v) // without a codec, the value is as it was written and not as it prints
		return input, ok && (from.Category() == sqltype.StringCategory || e.codec(from) != nil)
	case from.Category() == sqltype.StringCategory:
		return v.Text, explicit || to.Is(sqltype.Char)
	case isNumber(from) && isNumber(to):
		return e.convertNumber(v, to), true
	case explicit && from.Is(sqltype.Int4) && to.Is(sqltype.Bool):
		return strconv.FormatBool(v.Text != "0"), true
	case explicit && from.Is(sqltype.Bool) && to.Is(sqltype.Int4):
		return strconv.Itoa(strings.Count(v.Text, "t")), true
	}
	return v.Text, !v.Type.Array && to.Is(byText[v.Type.Kind]...)
}

func asString(v Value) (string, bool) {
	switch {
	case v.Type.Is(sqltype.Bpchar):
		return strings.TrimRight(v.Text, " "), true
	case v.Type.Is(sqltype.Bool):
		return strconv.FormatBool(v.Text == "t"), true
	}
	return v.Text, v.Type.Kind != sqltype.Opaque && !v.Type.Is(sqltype.Inet)
}

func (e *Evaluator) convertNumber(v Value, to sqltype.Type) string {
	if !isFloat(v.Type) {
		if to.IsInteger() && v.Type.Is(sqltype.Numeric) {
			return numeric.Type.Text(&e.Env, numeric.Round(numeric.Type.Parse(&e.Env, v.Text, codec.NoModifier)))
		}
		return v.Text
	}
	f, _ := strconv.ParseFloat(v.Text, 8*v.Type.Storage().Length) // it is the type's own output
	switch {
	case to.IsInteger():
		return strconv.FormatFloat(math.RoundToEven(f), 'f', 0, 64)
	case isFloat(to):
		const exact = 800 // digits, so that a real is rounded once
		return strconv.FormatFloat(f, 'g', exact, 64)
	case v.Type.Is(sqltype.Float4):
		return numeric.Type.Text(&e.Env, numeric.FromFloat4(float32(f)))
	}
	return numeric.Type.Text(&e.Env, numeric.FromFloat8(f))
}

// elementType returns the type that the untyped elements of ARRAY[...] take.
func elementType(v Value) (t sqltype.Type) {
	for _, item := range v.items {
		own := item.Type
		if item.items != nil {
			own = elementType(item)
		}
		if t.Kind == sqltype.Unknown || isNumber(t) && isNumber(own) && rank(own) > rank(t) {
			t = own
		}
	}
	return t
}

func rank(t sqltype.Type) int {
	return slices.Index([]sqltype.Kind{sqltype.Int2, sqltype.Int4, sqltype.Int8, sqltype.Numeric, sqltype.Float4, sqltype.Float8}, t.Kind)
}

var elementEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// appendArray casts each element straight to its type if the cast is explicit, as the server does.
func (e *Evaluator) appendArray(dst []byte, v Value, to, common sqltype.Type, explicit bool) []byte {
	if common.Kind == sqltype.Unknown {
		common = sqltype.Of(sqltype.Text)
	}
	dst = append(dst, '{')
	for i, item := range v.items {
		if i > 0 {
			dst = append(dst, to.Delimiter())
		}
		switch {
		case item.items != nil:
			dst = e.appendArray(dst, item, to, common, explicit)
		case item.Null:
			dst = append(dst, "NULL"...)
		case item.Type.Array:
			dst = append(dst, e.cast(item, to.ArrayOf(), explicit).Text...)
		default:
			if !explicit {
				item = e.cast(item, common.Plain(), false)
			}
			dst = append(append(append(dst, '"'), elementEscaper.Replace(e.cast(item, to, explicit).Text)...), '"')
		}
	}
	return append(dst, '}')
}
