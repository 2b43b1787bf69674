package codectest

import (
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// RoundTrip gives any bytes to Parse, Receive and Load. Each must raise a data
// error, or return a value that survives being printed and being stored.
func RoundTrip[T any](t *testing.T, typ *codec.Type[T], input string) {
	t.Helper()
	env := new(eval.Env)
	for name, read := range map[string]func() T{
		"Parse":   func() T { return typ.Parse(env, input, codec.NoModifier) },
		"Receive": func() T { return typ.Receive(env, input, codec.NoModifier) },
		"Load":    func() T { return typ.Load(env, input) },
	} {
		var v T
		text := Outcome(func() string { v = read(); return typ.Text(env, v) })
		if strings.HasPrefix(text, ErrorPrefix) {
			continue
		}
		for _, again := range []T{typ.Parse(env, text, codec.NoModifier), typ.Load(env, string(typ.Store(nil, v)))} {
			if got := typ.Text(env, again); got != text {
				t.Errorf("%s: %s gave %.99q, which comes back as %.99q", typ.Name, name, text, got)
			}
			if typ.Compare != nil && (typ.Compare(v, again) != 0 || typ.Hash(v) != typ.Hash(again)) {
				t.Errorf("%s: %s gave %.99q, which comes back unequal", typ.Name, name, text)
			}
		}
	}
}
