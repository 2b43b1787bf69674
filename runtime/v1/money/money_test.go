package money_test

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	ct "github.com/pgspecialize/specialize/runtime/internal/values/codectest"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/money"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
)

var amounts = ct.ArgsOf(money.Type, strings.Fields("0 0.01 -0.05 12.5 -1234567.89 92233720368547758.07 -92233720368547758.08")...)

func TestAgainstServer(t *testing.T) {
	o := ct.Start(t)
	ct.CheckType(t, o, money.Type, "money", append(strings.Split("|$|.|$1,234.50| - $ 5 |$-5|(5)|($5.00)|5-|5 $|+5|--5|-+5|1.004|1.005|1.0049|1.2,3|1.23,5|"+
		"1.2.3|1,,2|1e3|x|5x|5 5|92233720368547758.08|92233720368547758.075|-92233720368547758.085|92233720368547758.08x|"+
		"92233720368547759|99999999999999999999999x", "|"), amounts.Literals...)...)
	ints := ct.ArgsOf(arith.Int8Type, strings.Fields("0 1 2 -3 92233720368547759 -9223372036854775808")...)
	floats := ct.ArgsOf(arith.Float8Type, strings.Fields("0 0.5 -2.5 1 1e308 5e-324 inf nan")...)
	decimals := ct.ArgsOf(numeric.Type, strings.Fields("0 1.005 -1.004 92233720368547758.075 NaN Infinity")...)
	o.Compare(t, slices.Concat(
		ct.Binary("%s + %s", amounts, amounts, money.Type, money.Add), ct.Binary("%s - %s", amounts, amounts, money.Type, money.Sub),
		ct.Binary("%s / %s", amounts, amounts, arith.Float8Type, money.Ratio),
		ct.Binary("%s * %s", ints, amounts, money.Type, money.IntMul), ct.Binary("%s / %s", amounts, ints, money.Type, money.DivInt),
		ct.Binary("%s * %s", floats, amounts, money.Type, money.FloatMul), ct.Binary("%s / %s", amounts, floats, money.Type, money.DivFloat),
		ct.Unary("%s::money", ints, money.Type, money.FromInt), ct.Unary("%s::money", decimals, money.Type, money.FromNumeric),
		ct.Unary("%s::numeric", amounts, numeric.Type, money.ToNumeric)))
}

func TestRandomValuesAgainstServer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := strings.Split("0|1|5|9|49|999|92233720368547758|.|.|,|$|-|+|(|)| ", "|")
	texts := ct.ArgsOf(money.Type)
	for range 5000 {
		var text strings.Builder
		for range random.IntN(7) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		texts.Literals = append(texts.Literals, text.String())
	}
	values, decimals := ct.ArgsOf(money.Type), ct.ArgsOf(numeric.Type)
	ints, reals := ct.ArgsOf(arith.Int2Type, "-32768", "-7", "3"), ct.ArgsOf(arith.Float4Type, "0.1", "-0.5", "1.5", "1e10", "1e-40")
	for range 60 {
		cents := int64(random.Uint64()) >> random.IntN(64)
		values.Literals = append(values.Literals, money.Value(cents).String())
		decimals.Literals = append(decimals.Literals, numeric.FromScaled(cents, random.Int32N(6)).String())
	}
	ct.Start(t).Compare(t, slices.Concat(
		ct.Unary("%s", texts, money.Type, func(v money.Value) money.Value { return v }),
		ct.Binary("%s + %s", values, values, money.Type, money.Add), ct.Binary("%s / %s", values, values, arith.Float8Type, money.Ratio),
		ct.Binary("%s * %s", values, ints, money.Type, money.MulInt), ct.Binary("%s / %s", values, ints, money.Type, money.DivInt),
		ct.Binary("%s * %s", values, reals, money.Type, money.MulFloat), ct.Binary("%s / %s", values, reals, money.Type, money.DivFloat),
		ct.Unary("%s::money", decimals, money.Type, money.FromNumeric), ct.Unary("%s::numeric", values, numeric.Type, money.ToNumeric)))
}

func TestConversionsRoundTrip(t *testing.T) {
	for i := range amounts.Literals {
		v := amounts.Value(nil, i)
		var scanned, decoded money.Value
		sent, _ := v.Value()
		encoded, _ := json.Marshal(v)
		if scanned.Scan(sent) != nil || json.Unmarshal(encoded, &decoded) != nil || scanned != v || decoded != v || v.Rat().FloatString(2) != sent {
			t.Errorf("%s comes back as %s, %s and %s", v, scanned, decoded, v.Rat())
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("($1,234.505)")
	f.Fuzz(func(t *testing.T, input string) { ct.RoundTrip(t, money.Type, input) })
}
