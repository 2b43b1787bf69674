package numeric

import (
	"bytes"
	"math"
	"strconv"

	"github.com/pgspecialize/specialize/runtime/internal/base/recent"
	"github.com/pgspecialize/specialize/runtime/internal/values/numberpattern"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Format is a compiled pattern of to_char or to_number.
type Format struct {
	pattern *numberpattern.Pattern
	empty   bool
}

var formats recent.Cache[Format]

// CompileFormat reads a pattern.
func CompileFormat(pattern string) *Format { return formats.Get(pattern, compileFormat) }

func compileFormat(pattern string) Format {
	return Format{new(numberpattern.Compile(pattern)), pattern == ""}
}

// ToChar is to_char of a numeric.
func ToChar(env *eval.Env, v Value, f *Format) string {
	p := f.pattern
	switch {
	case p.IsRoman() && Compare(Abs(v), FromInt(int32(math.MaxInt32))) > 0:
		return f.printRoman(env, math.NaN())
	case p.IsRoman():
		return f.printRoman(env, ToFloat8(Round(v)))
	case p.IsScientific():
		return f.printScientific(env, v)
	case p.Shifts():
		v = Mul(v, Power(FromScaled(10, 0), FromInt(int64(p.Shift))))
	}
	return f.printRounded(env, v)
}

func (f *Format) printRounded(env *eval.Env, v Value) string {
	var buffer [48]byte
	return f.print(env, appendText(nil, buffer[:0], RoundTo(v, int32(f.pattern.Places))), f.pattern.Places)
}

// IntToChar is to_char of an integer.
func IntToChar[T arith.Int](env *eval.Env, v T, f *Format) string {
	_, isWide := any(v).(int64)
	switch factor := math.Pow10(f.pattern.Shift); { // the server multiplies in the integer's own type
	case f.pattern.IsScientific() && !isWide:
		return Float8ToChar(env, float64(v), f)
	case f.pattern.Shifts() && isWide:
		return f.printRounded(env, FromInt(arith.MulInt8(int64(v), arith.FloatToInt8(factor))))
	case f.pattern.Shifts():
		return f.printRounded(env, FromInt(int32(v)*arith.FloatToInt4(factor))) // and lets this one wrap
	}
	return ToChar(env, FromInt(v), f)
}

// Float4ToChar is to_char of a real.
func Float4ToChar(env *eval.Env, v float32, f *Format) string {
	return f.printFloat(env, float64(v*float32(math.Pow10(f.pattern.Shift))), float4Digits)
}

// Float8ToChar is to_char of a double precision.
func Float8ToChar(env *eval.Env, v float64, f *Format) string {
	return f.printFloat(env, v*math.Pow10(f.pattern.Shift), float8Digits)
}

// printFloat shows no more places than the type has significant digits for.
func (f *Format) printFloat(env *eval.Env, v float64, digits int) string {
	p, finite := f.pattern, math.Abs(v) <= math.MaxFloat64
	switch {
	case p.IsRoman():
		return f.printRoman(env, math.RoundToEven(v))
	case p.IsScientific() && !finite:
		return env.Keep(p.AppendNotFinite(env.Buffer()))
	case p.IsScientific():
		return env.Keep(strconv.AppendFloat(signSpace(env, math.Signbit(v)), v, 'e', p.Places, 64))
	}
	var buffer [48]byte
	text := func(v float64, places int) []byte {
		if !finite {
			return appendText(nil, buffer[:0], FromFloat8(v))
		}
		return strconv.AppendFloat(buffer[:0], v, 'f', places, 64)
	}
	places := min(p.Places, max(digits-len(text(math.Abs(v), 0)), 0))
	return f.print(env, text(v, places), places)
}

// signSpace starts a result with the space that stands for a plus sign.
func signSpace(env *eval.Env, negative bool) []byte {
	if negative {
		return env.Buffer()
	}
	return append(env.Buffer(), ' ')
}

// printScientific rounds after it has chosen the exponent, so 9.99 may be 10.0e+00.
func (f *Format) printScientific(env *eval.Env, v Value) string {
	if !v.isFinite() {
		return env.Keep(f.pattern.AppendNotFinite(env.Buffer()))
	}
	whole, fraction, _ := bytes.Cut(appendText(nil, nil, Abs(v)), []byte("."))
	digits, exponent := bytes.TrimLeft(append(whole, fraction...), "0"), 0
	if len(digits) > 0 {
		exponent, digits = len(digits)-len(fraction)-1, digits[:min(len(digits), f.pattern.Places+2)]
		v = Mul(Sign(v), Type.Parse(env, string(digits[:1])+"."+string(digits[1:]), codec.NoModifier))
	}
	dst := appendText(nil, signSpace(env, v.Sign() < 0), RoundTo(v, int32(f.pattern.Places)))
	dst = append(dst, "e+"...)
	if exponent < 0 {
		dst[len(dst)-1], exponent = '-', -exponent
	}
	if exponent < 10 {
		dst = append(dst, '0')
	}
	return env.Keep(strconv.AppendInt(dst, int64(exponent), 10))
}

func (f *Format) printRoman(env *eval.Env, whole float64) string {
	return f.print(env, numberpattern.AppendRoman(make([]byte, 0, 16), whole), 0)
}

func (f *Format) print(env *eval.Env, number []byte, places int) string {
	return env.Keep(f.pattern.Append(env, env.Buffer(), number, places))
}

// ToNumber is to_number, which is NULL for an empty pattern.
func ToNumber(env *eval.Env, text string, f *Format) (v Value, null bool) {
	if f.empty {
		return v, true
	}
	number, precision := f.pattern.Read(env, text)
	v = Type.Parse(env, number, codec.NoModifier)
	if !v.hasAtMost(precision) {
		panic(errFieldOverflow)
	}
	if f.pattern.Shifts() {
		v = Mul(v, Power(FromScaled(10, 0), FromInt(int64(-f.pattern.Shift))))
	}
	return v, false
}
