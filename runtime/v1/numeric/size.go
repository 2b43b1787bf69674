package numeric

import (
	"errors"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// sizeUnits are each 1024 times the one before.
var sizeUnits = []string{"bytes", "kB", "MB", "GB", "TB", "PB"}

// PrettySize is pg_size_pretty, which shows up to 10239 of a unit.
func PrettySize(env *eval.Env, size Value) string {
	const limit = 10 << 10
	unit := 0
	if Compare(Abs(size), FromScaled(limit, 0)) >= 0 {
		halves := DivTrunc(size, FromScaled(512, 0))
		for unit = 1; unit < len(sizeUnits)-1 && Compare(Abs(halves), FromScaled(2*limit-1, 0)) >= 0; unit++ {
			halves = DivTrunc(halves, FromScaled(1024, 0))
		}
		size = DivTrunc(Add(halves, Sign(halves)), FromScaled(2, 0))
	}
	return env.Keep(append(append(appendText(env, env.Buffer(), size), ' '), sizeUnits[unit]...))
}

// PrettyIntSize is PrettySize of a bigint.
func PrettyIntSize(env *eval.Env, size int64) string { return PrettySize(env, FromInt(size)) }

// SizeInBytes is pg_size_bytes.
func SizeInBytes(env *eval.Env, text string) int64 {
	const spaces = " \t\n\v\f\r"
	trimmed := strings.Trim(text, spaces)
	number := trimmed[:strings.LastIndexAny(trimmed, "0123456789.")+1]
	name := strings.TrimLeft(trimmed[len(number):], spaces)
	unit := slices.IndexFunc(sizeUnits, func(unit string) bool { return strings.EqualFold(unit, name) })
	if name == "" || name == "B" || name == "b" {
		unit = 0
	}
	size, err := fault.Try(func() Value { return Type.Parse(env, number, codec.NoModifier) })
	if errors.Is(err, errOverflow) {
		panic(err)
	}
	if err != nil || unit < 0 || strings.Trim(number, "0123456789.eE+-") != "" {
		panic(fault.Newf(fault.InvalidParameter, `invalid size: "%s"`, text))
	}
	return ToInt8(Mul(size, FromInt(int64(1)<<(10*unit))))
}
