package text_test

import (
	"errors"
	"math"
	"runtime"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/codectest"
	"github.com/pgspecialize/specialize/runtime/v1/array"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/jsonb"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
	"github.com/pgspecialize/specialize/runtime/v1/regex"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

func TestTooLargeForTheServer(t *testing.T) {
	codectest.Start(t).Compare(t, []codectest.Case{
		{SQL: "repeat('ab', 2147483647)", Go: func(env *eval.Env) string { return text.Repeat(env, "ab", math.MaxInt32) }},
		{SQL: "lpad('a', 2147483647)", Go: func(env *eval.Env) string { return text.PadLeftSpaces(env, "a", math.MaxInt32) }},
		{SQL: "rpad('a', 268435455, 'x')", Go: func(env *eval.Env) string { return text.PadRight(env, "a", 268435455, "x") }},
	})
}

// Each of these would make far more text than the budget from small arguments.
func TestTooLargeForTheBudget(t *testing.T) {
	const budget = 1 << 20
	env := &eval.Env{Settings: eval.Settings{MaxValue: budget}}
	c, long := text.NewCollator(env, "C"), strings.Repeat("a", 1<<17)
	numbers := array.Of(numeric.Type)
	stored := array.AppendPacked(numeric.Type, nil, numeric.Type.Parse(env, "1e131000", codec.NoModifier), false)
	many := array.FromPacked(env, numeric.Type, strings.Repeat(string(stored), 30000))
	for name, grow := range map[string]func(){
		"repeat":          func() { text.Repeat(env, long, 8000) },
		"lpad":            func() { text.PadLeft(env, "", 1<<27, "😀") },
		"replace":         func() { text.Replace(env, long, "a", long[:8000]) },
		"many matches":    func() { regex.ReplaceWith(env, c, long, regex.Compile("a"), long, "g") },
		"one match":       func() { regex.Replace(env, c, long, regex.Compile("a+"), strings.Repeat(`\&`, 1<<16)) },
		"array_to_string": func() { array.ToString(env, numeric.Type, many, ",") },
		"array as text":   func() { numbers.Append(env, nil, many) },
		"array as JSON":   func() { numbers.AppendJSON(env, nil, many) },
		"jsonb as text":   func() { jsonb.ToText(env, jsonb.FromText(env, "["+strings.Repeat("1e16000,", 100)+"0]")) },
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		failure, ok := errors.AsType[*fault.Error](fault.Catch(grow))
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; !ok || failure.Code != fault.LimitExceeded || allocated > 500*budget {
			t.Errorf("%s: got %v after allocating %d bytes", name, failure, allocated)
		}
	}
}
