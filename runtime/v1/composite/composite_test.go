package composite_test

import (
	"math/rand/v2"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/values/codectest"
	"github.com/pgspecialize/specialize/runtime/internal/values/functest"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/composite"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

var (
	pair = composite.New("pair", []composite.Field{
		composite.FieldOf("a", text.Type, codec.NoModifier), composite.FieldOf("b", text.Type, codec.NoModifier),
	})
	nested = composite.New("nested", []composite.Field{
		composite.FieldOf("n", arith.Int2Type, codec.NoModifier), composite.FieldOf("p", pair, codec.NoModifier),
	})
)

func TestRandomLiterals(t *testing.T) {
	o := codectest.Start(t)
	o.Exec(t, "CREATE TYPE pair AS (a text, b text)")
	random, pieces := rand.New(rand.NewPCG(1, 2)), []string{"(", ")", ",", ",", "a", " ", `"`, `""`, `\`, "a,b"}
	literals := make([]string, 1000)
	for i := range literals {
		for range random.IntN(6) {
			literals[i] += pieces[random.IntN(len(pieces))]
		}
		literals[i] = "(" + literals[i] + ")"
	}
	functest.Check(t, o, "%s::text", pair.Text, functest.Of(text.Type), functest.Of(pair, literals...))
}

func FuzzRow(f *testing.F) {
	f.Add(`(1,"(""a,"",)")`)
	f.Add("\x00\x00\x00\x02\x00\x00\x00\x15\x00\x00\x00\x02\x00\x01\x00\x00\x00\x00\xff\xff\xff\xff")
	f.Fuzz(func(t *testing.T, input string) {
		halves := func(_ *eval.Env, datum string, visit func(string, bool)) {
			visit(datum[:len(datum)/2], datum == "")
			visit(datum[len(datum)/2:], false)
		}
		codectest.RoundTripSource(t, &eval.Env{Settings: eval.Settings{StoredRow: halves}}, nested, input)
	})
}
