package accum_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/pgspecialize/specialize/internal/pgtest/recorded"
	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
	"github.com/pgspecialize/specialize/runtime/v1/accum"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
)

// oracle compares aggregates of lists of values with the server's.
type oracle struct {
	*testing.T
	session *recorded.Session
}

// lists returns seeded lists of the usual values, some with a few odd ones.
func lists(usual func(*rand.Rand) string, odd ...string) [][]string {
	random := rand.New(rand.NewPCG(1, 2))
	all := make([][]string, 200)
	for i := range all {
		for range 2 + random.IntN(12) {
			if random.IntN(8) < i%5 {
				all[i] = append(all[i], odd[random.IntN(1+i%len(odd))])
			} else {
				all[i] = append(all[i], usual(random))
			}
		}
	}
	return all
}

func compare[T any](o oracle, typ *codec.Type[T], call string, all [][]string, ours func([]T) T) {
	o.Helper()
	wanted := o.session.Ask(o, fmt.Sprintf("%s %s %q", call, typ.Name, all), func(conn *pgx.Conn) []string {
		query, wanted := fmt.Sprintf("SELECT (%s)::text FROM unnest($1::text[]::%s[]) x", call, typ.Name), make([]string, len(all))
		for i, list := range all {
			if err := conn.QueryRow(o.Context(), query, list).Scan(&wanted[i]); err != nil {
				wanted[i] = err.Error()
			}
		}
		return wanted
	})
	for n, list := range all {
		want := wanted[n]
		env := new(eval.Env)
		values := make([]T, len(list))
		for i, text := range list {
			values[i] = typ.Parse(env, text, codec.NoModifier)
		}
		got, err := fault.Try(func() string { return typ.Text(env, ours(values)) })
		if got != want && (err == nil || !strings.HasPrefix(want, "ERROR: "+err.Error()+" (")) {
			o.Fatalf("%s of %v: got %s, %v, want %s", call, list, got, err, want)
		}
	}
}

func TestAgainstServer(t *testing.T) {
	session := recorded.Open(t)
	t.Run("numeric", func(t *testing.T) { testNumeric(oracle{t, session}) })
	t.Run("float", func(t *testing.T) { testFloat(oracle{t, session}) })
}

func testNumeric(o oracle) {
	pool := memory.NewPool(memory.NewBudget(64<<20), 4096)
	defer pool.Close()
	blobs := new(record.NewBlobs(&memory.Account{Owner: memory.NewOwner(pool)}))
	all := lists(func(r *rand.Rand) string { return numeric.FromScaled(int64(r.Uint64()), 2).String() },
		"400000000000000000000000000000000000.00", "-400000000000000000000000000000000000.00", "1701411834604692317316873037158841057.27",
		"0.000", "1.00000000000000000000000000000000000000000001", "-1e60", "7", "Infinity", "-Infinity", "NaN")
	for i := range all {
		all[i] = append(all[i], "0.00")
	}
	compare(o, numeric.Type, "sum(x)", all, func(values []numeric.Value) numeric.Value {
		var sums [2]accum.Sum
		for i, v := range values {
			if hi, lo, scale, ok := numeric.Wide(v); ok && scale == 2 && hi == int64(lo)>>63 && i%3 > 0 {
				sums[i%2].AddScaled(int64(lo))
			} else {
				sums[i%2].AddAt(blobs, v, 2)
			}
		}
		sums[0].MergeAt(blobs, &sums[1], 2)
		sums[1].AddAt(blobs, numeric.FromScaled(1, 3), 2) // must not reach the copy
		return sums[0].ValueAt(2)
	})
	compare(o, numeric.Type, "sum(x)", all, func(values []numeric.Value) numeric.Value {
		var sums [2]accum.FreeSum
		for i, v := range values {
			sums[i%2].Add(blobs, v)
		}
		sums[0].Merge(blobs, &sums[1])
		return sums[0].Value()
	})
	compare(o, numeric.Type, "min(x)", all, func(values []numeric.Value) numeric.Value {
		var least accum.Numeric
		for i, v := range values {
			if i == 0 || numeric.Compare(v, least.Get()) <= 0 {
				least.Set(blobs, v)
			}
		}
		return least.Get()
	})
	integers := lists(func(r *rand.Rand) string { return strconv.Itoa(int(r.Uint64())) }, "-9223372036854775808", "9223372036854775807")
	compare(o, numeric.Type, "sum(x::int8)", integers, func(values []numeric.Value) numeric.Value {
		var sums [2]accum.IntSum
		for i, v := range values {
			sums[i%2].Add(numeric.ToInt8(v))
		}
		sums[0].Merge(&sums[1])
		return sums[0].Value()
	})
}

func moments(values []float64) *accum.Moments {
	var m accum.Moments
	for _, v := range values {
		m.Add(v)
	}
	return &m
}

func testFloat(o oracle) {
	all := lists(func(r *rand.Rand) string { return fmt.Sprint(r.NormFloat64() * math.Pow10(r.IntN(6))) },
		"-0", "1e-300", "1e153", "Infinity", "-Infinity", "NaN", "1.7e308", "-1e200")
	all = append(all, []string{"-0", "-0"}, []string{"1.7e308", "1.7e308"}, []string{"NaN", "1.7e308"})
	compare(o, arith.Float8Type, "avg(x)", all, func(v []float64) float64 { return moments(v).Mean() })
	compare(o, arith.Float8Type, "var_pop(x)", all, func(v []float64) float64 { return moments(v).Variance(false, false) })
	compare(o, arith.Float8Type, "stddev(x)", all, func(values []float64) float64 {
		var m accum.Moments
		for i := range values {
			m.Merge(moments(values[i : i+1]))
			m.Merge(moments(nil))
		}
		return m.Variance(true, true)
	})
	o.session.Exec(o, "CREATE AGGREGATE state(float8) (sfunc = float8_accum, stype = float8[], initcond = '{0,0,0}')")
	compare(o, arith.Float8Type, "float8_var_samp(float8_combine(state(x), state(x / 2)))", all, func(values []float64) float64 {
		m := moments(values)
		for i := range values {
			values[i] /= 2
		}
		m.Merge(moments(values))
		return m.Variance(true, false)
	})
	for _, fraction := range []float64{0, 0.1, 1.0 / 3, 0.5, 0.7, 1, 1.23456789, -1e-7, 1e6, math.Inf(1), math.Inf(-1), math.NaN()} {
		rest := fmt.Sprintf("('%v') WITHIN GROUP (ORDER BY x + 0)", fraction)
		sorted := func(values []float64) int64 {
			for i := range values {
				values[i] += 0 // so that the two zeros do not tie
			}
			slices.SortFunc(values, arith.CompareFloat)
			return int64(len(values))
		}
		compare(o, arith.Float8Type, "percentile_cont"+rest, all[:40], func(values []float64) float64 {
			lower, upper, weight := accum.ContRank(fraction, sorted(values))
			return accum.Lerp(values[lower], values[upper], weight)
		})
		compare(o, arith.Float8Type, "percentile_disc"+rest, all[:40], func(values []float64) float64 {
			return values[accum.DiscRank(fraction, sorted(values))]
		})
	}
}
