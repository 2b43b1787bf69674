package ranges_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/values/codectest"
	"github.com/pgspecialize/specialize/runtime/internal/values/functest"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/datetime"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
	"github.com/pgspecialize/specialize/runtime/v1/ranges"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

var (
	ints    = ranges.New("int4range", "int4multirange", arith.Int4Type, ranges.NextInt4)
	bigints = ranges.New("int8range", "int8multirange", arith.Int8Type, ranges.NextInt8)
	dates   = ranges.New("daterange", "datemultirange", datetime.DateType, ranges.NextDate)
	numbers = ranges.New("numrange", "nummultirange", numeric.Type, nil)
	words   = ranges.New("wordrange", "wordmultirange", text.Type, nil)

	singles = strings.Fields("empty (,) [1,1] [1,3) (1,3] [3,5] (3,5.0) (,3) [3.0,) [2,4]")
	several = strings.Fields("{} {(,)} {[1,3)} {[1,2),(2,3]} {(,1),[3,4],(5,)} {[0,1],[2,2],[4,9)} {[3,3]} {(3,4),[5,6]}")
)

// heapEnv has Load read PostgreSQL's layout.
func heapEnv() *eval.Env {
	return &eval.Env{Settings: eval.Settings{StoredRow: func(*eval.Env, string, func(string, bool)) {}}}
}

func checkTypes[T any](t *testing.T, o *codectest.Oracle, typ *ranges.Type[T], literals ...string) {
	t.Helper()
	codectest.CheckType(t, o, typ.Range, typ.Range.Name, literals...)
	lists := []string{"{}"}
	for i, literal := range literals {
		lists = append(lists, "{"+literal+"}", "{"+literal+", "+literals[(i+3)%len(literals)]+"}")
	}
	codectest.CheckType(t, o, typ.Multirange, typ.Multirange.Name, lists...)
}

func TestAgainstServer(t *testing.T) {
	o := codectest.Start(t)
	o.Env = heapEnv()
	o.Exec(t, `CREATE TYPE wordrange AS RANGE (subtype = text, collation = "C")`)
	t.Run("types", func(t *testing.T) {
		checkTypes(t, o, ints, "[1,2]", " EMPTY ", "(1,2)", "(1,1)", "[2,1]", "[,]", "(,2147483647]", "(2147483647,)", "[x,", "[x,1]", "[1,2,3]", "emptyx", "")
		checkTypes(t, o, bigints, "(1,5]", "[7,9)", "(,-1)", "[1,9223372036854775807]", "(20,)")
		checkTypes(t, o, dates, "(2024-02-28,2024-03-01]", "(-infinity,infinity]", "[infinity,infinity]", "(,5874897-12-31]", "(infinity,)")
		checkTypes(t, o, numbers, singles...)
		checkTypes(t, o, words, `["",a]`, `(" ","a""\\b")`, `[\,,\]]`, "[b,"+strings.Repeat("c", 200)+")", "["+strings.Repeat("d", 130)+",e]", "(x,y)")
	})
	t.Run("random literals", func(t *testing.T) {
		random, pieces := rand.New(rand.NewPCG(1, 2)), []string{"[", "(", "]", ")", ",", ",", "a", " ", `"`, `\`, "empty", "[a,b]", "(b,"}
		literals := make([]string, 1500)
		for i := range literals {
			for range random.IntN(6) {
				literals[i] += pieces[random.IntN(len(pieces))]
			}
			literals[i] = "{" + literals[i] + "}"
		}
		functest.Check(t, o, "%s", func(r string) string { return r }, functest.Of(words.Multirange), functest.Of(words.Multirange, literals...))
	})
	checkOperators(t, o)
}

func checkOperators(t *testing.T, o *codectest.Oracle) {
	typ, single, multi := functest.Fixed(numbers), functest.Of(numbers.Range, singles...), functest.Of(numbers.Multirange, several...)
	for _, predicate := range []struct {
		operator string
		f        func(*ranges.Type[numeric.Value], string, string) bool
	}{
		{"@>", ranges.Contains[numeric.Value]}, {"&&", ranges.Overlaps[numeric.Value]}, {"<<", ranges.Before[numeric.Value]},
		{"&<", ranges.NotRightOf[numeric.Value]}, {"&>", ranges.NotLeftOf[numeric.Value]}, {"-|-", ranges.Adjacent[numeric.Value]},
	} {
		for _, pair := range [][2]functest.Arg{{single, single}, {single, multi}, {multi, single}, {multi, multi}} {
			functest.Check(t, o, "%s "+predicate.operator+" %s", predicate.f, functest.Of(arith.BoolType), typ, pair[0], pair[1])
		}
	}
	functest.Check(t, o, "%s @> %s", ranges.Has[numeric.Value], functest.Of(arith.BoolType), typ, multi, functest.Of(numeric.Type, "1", "2", "3", "NaN"))
	functest.Check(t, o, "%s + %s", ranges.Union[numeric.Value], single, typ, single, single)
	functest.Check(t, o, "%s - %s", ranges.Minus[numeric.Value], single, typ, single, single)
	functest.Check(t, o, "%s * %s", ranges.Intersect[numeric.Value], single, typ, single, single)
	functest.Check(t, o, "range_merge(%s, %s)", ranges.Merge[numeric.Value], single, typ, single, single)
	functest.Check(t, o, "%s + %s", ranges.MultiUnion[numeric.Value], multi, typ, multi, multi)
	functest.Check(t, o, "%s - %s", ranges.MultiMinus[numeric.Value], multi, typ, multi, multi)
	functest.Check(t, o, "%s * %s", ranges.Intersect[numeric.Value], multi, typ, multi, multi)
}

func FuzzRange(f *testing.F) {
	for _, literal := range append(singles, several...) {
		f.Add(literal)
	}
	f.Add("\x06\x00\x00\x00\x04\x00\x00\x00\x01\x00\x00\x00\x04\x00\x00\x00\x02")
	f.Add("\x00\x00\x00\x00\x01\x00\x00\x00\x02\x00\x00\x00\x02")
	f.Fuzz(func(t *testing.T, input string) {
		for _, typ := range []*codec.Type[string]{ints.Range, ints.Multirange, words.Range, words.Multirange} {
			codectest.RoundTripSource(t, heapEnv(), typ, input)
		}
	})
}
