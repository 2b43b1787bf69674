package numeric_test

import (
	"encoding/json"
	"math"
	"math/big"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	ct "github.com/pgspecialize/specialize/runtime/internal/values/codectest"
	"github.com/pgspecialize/specialize/runtime/pg"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
)

func mustParse(t *testing.T, text string) numeric.Value {
	t.Helper()
	v, err := pg.ParseNumeric(text)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestConversionsRoundTrip(t *testing.T) {
	for _, text := range strings.Fields(edges) {
		v := mustParse(t, text)
		var scanned, decoded numeric.Value
		sent, _ := v.Value()
		if err := scanned.Scan(sent); err != nil || scanned.String() != v.String() {
			t.Errorf("%s scans as %s, %v", v, scanned, err)
		}
		encoded, _ := json.Marshal(v)
		if err := json.Unmarshal(encoded, &decoded); err != nil || decoded.String() != v.String() {
			t.Errorf("%s decodes as %s, %v", v, decoded, err)
		}
		exact, finite := new(big.Rat).SetString(text)
		if !finite {
			if v.Rat() != nil || v.Coefficient() != nil || v.IsNaN() != math.IsNaN(v.Float64()) || v.IsInf() != math.IsInf(v.Float64(), 0) {
				t.Errorf("%s converts as if it were finite", v)
			}
			continue
		}
		if nearest, _ := exact.Float64(); v.Rat().Cmp(exact) != 0 || v.Float64() != nearest || v.Sign() != exact.Sign() {
			t.Errorf("%s converts to %s and %g", v, v.Rat(), v.Float64())
		}
		if rebuilt, err := pg.NewNumeric(v.Coefficient(), v.Scale()); err != nil || rebuilt.String() != v.String() {
			t.Errorf("%s is rebuilt as %s, %v", v, rebuilt, err)
		}
	}
}

func TestConstructorsReturnErrors(t *testing.T) {
	if _, err := pg.ParseNumeric("1x"); err == nil {
		t.Error("Parse took 1x")
	}
	for _, scale := range []int32{math.MinInt32, -131072, 16384, math.MaxInt32} {
		if _, err := pg.NewNumeric(big.NewInt(1), scale); err == nil {
			t.Errorf("New took scale %d", scale)
		}
	}
	if err := new(numeric.Value).Scan(nil); err == nil {
		t.Error("Scan took NULL")
	}
}

func TestLowestWideCoefficient(t *testing.T) {
	wide, parsed := numeric.FromWide(math.MinInt64, 0, 0), mustParse(t, "-170141183460469231731687303715884105728")
	if wide.Cmp(parsed) != 0 || numeric.Hash(wide) != numeric.Hash(parsed) {
		t.Errorf("%s differs from %s", wide, parsed)
	}
	for _, f := range []func(numeric.Value) numeric.Value{
		numeric.Neg, numeric.Ceil, numeric.TrimScale,
		func(v numeric.Value) numeric.Value { return numeric.Mul(v, numeric.FromScaled(-1, 0)) },
		func(v numeric.Value) numeric.Value { return numeric.Div(v, numeric.FromScaled(-1, 0)) },
		func(v numeric.Value) numeric.Value { return numeric.Sub(numeric.Value{}, v) },
	} {
		if got, want := f(wide), f(parsed); got.String() != want.String() {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestNoAllocationWithin128Bits(t *testing.T) {
	const modifier = 38<<16 | 2 + 4 // numeric(38,2)
	buffer := make([]byte, 0, 64)
	for _, text := range []string{"12345.67", "-1.005", "1234567890123456789012345.60"} {
		stored := string(numeric.Type.Store(nil, mustParse(t, text)))
		allocations := testing.AllocsPerRun(10, func() {
			a, b := numeric.Type.Parse(nil, text, modifier), numeric.Type.Load(nil, stored)
			v := numeric.Mul(numeric.Sub(numeric.Add(a, b), numeric.Neg(a)), numeric.FromScaled(105, 2))
			v = numeric.RoundTo(numeric.Div(v, numeric.FromScaled(7, 0)), 1)
			numeric.Compare(v, a)
			numeric.Hash(v)
			numeric.Type.Store(numeric.Type.Append(nil, buffer, v), v)
		})
		if allocations != 0 {
			t.Errorf("%s: %g allocations", text, allocations)
		}
	}
}

func FuzzPatterns(f *testing.F) {
	f.Add(`FML9G990D09"x"PR`, "<1,234.5>", -12.5)
	f.Add("RN", "xiv", 14.0)
	f.Fuzz(func(_ *testing.T, pattern, text string, v float64) {
		env := new(eval.Env)
		_ = fault.Catch(func() { numeric.Float8ToChar(env, v, numeric.CompileFormat(pattern)) })
		_ = fault.Catch(func() { numeric.ToChar(env, numeric.FromFloat8(v), numeric.CompileFormat(pattern)) })
		_ = fault.Catch(func() { numeric.ToNumber(env, text, numeric.CompileFormat(pattern)) })
	})
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"-12345.67", "1_0e-4_0", "0xff", "NaN", "\x01\x81\x01\x00\x29\x09\x2c\x1a", "\x00\x01\xff\xff\x40\x00\x00\x02\x13\x88"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) { ct.RoundTrip(t, numeric.Type, input) })
}
