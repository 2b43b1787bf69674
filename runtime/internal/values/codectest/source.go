package codectest

import (
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// RoundTripSource is RoundTrip for a type that is held otherwise than in heap files, which
// heap has the settings for. What Load makes of damaged bytes need only be printable.
func RoundTripSource(t *testing.T, heap *eval.Env, typ *codec.Type[string], input string) {
	t.Helper()
	Outcome(func() string { return typ.Text(heap, typ.Load(heap, input)) })
	for _, read := range []func(*eval.Env, string, int32) string{typ.Parse, typ.Receive} {
		v, err := fault.Try(func() string { return read(heap, input, codec.NoModifier) })
		if err != nil {
			continue
		}
		if again := typ.Parse(heap, typ.Text(heap, v), codec.NoModifier); typ.Compare(v, again) != 0 || typ.Hash(v) != typ.Hash(again) {
			t.Errorf("%s: %.99q comes back unequal", typ.Name, typ.Text(heap, v))
		}
	}
}
