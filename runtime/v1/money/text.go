package money

import (
	"cmp"
	"database/sql/driver"
	"math/big"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/numtext"
	"github.com/pgspecialize/specialize/runtime/internal/values/typeinfo"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Type describes money.
var Type = &codec.Type[Value]{
	Info:  typeinfo.Of(sqltype.Money),
	Parse: parse, Append: appendText,
	Receive: func(env *eval.Env, field string, modifier int32) Value {
		return Value(arith.Int8Type.Receive(env, field, modifier))
	},
	Load:    func(env *eval.Env, datum string) Value { return Value(arith.Int8Type.Load(env, datum)) },
	Store:   func(dst []byte, v Value) []byte { return arith.Int8Type.Store(dst, int64(v)) },
	Compare: cmp.Compare[Value],
	Hash:    func(v Value) uint64 { return hashing.Word(uint64(v)) },
}

// maxCents is the magnitude of the lowest value.
const maxCents = 1 << 63

func parse(_ *eval.Env, text string, _ int32) Value {
	s, negative := strings.CutPrefix(skipSymbol(text), "(")
	if !negative {
		s, negative = numtext.CutSign(s)
	}
	cents, rest := scanCents(skipSymbol(s))
	if cents <= maxCents && strings.Trim(rest, numtext.Spaces+")+-$") != "" {
		panic(numtext.Invalid("money", text))
	}
	if cents <= maxCents && (negative || strings.Contains(rest, "-")) {
		return Value(-cents)
	}
	if cents >= maxCents {
		panic(numtext.OutOfRange("money", text))
	}
	return Value(cents)
}

func skipSymbol(s string) string {
	return strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(s, numtext.Spaces), "$"), numtext.Spaces)
}

// scanCents reads an unsigned amount, rounded. Any result above maxCents means too large.
func scanCents(s string) (cents uint64, rest string) {
	push := func(digit byte) { cents = min(cents, maxCents/10+1)*10 + uint64(digit) }
	places, afterPoint := 0, false
	for ; s != ""; s = s[1:] {
		if digit := s[0] - '0'; digit <= 9 && places < scale {
			push(digit)
			places += int(arith.BoolToInt4(afterPoint))
		} else if s[0] == '.' && !afterPoint {
			afterPoint = true
		} else if s[0] != ',' {
			break
		}
	}
	for range scale - places {
		push(0)
	}
	excess, rest := numtext.CutDigits(s, 10)
	if excess >= "5" {
		cents++
	}
	return cents, rest
}

func appendText(_ *eval.Env, dst []byte, v Value) []byte {
	cents := uint64(v)
	if v < 0 {
		dst, cents = append(dst, '-'), -cents
	}
	dst = append(dst, '$')
	var buffer [20]byte
	units := strconv.AppendUint(buffer[:0], cents/centsPerUnit, 10)
	for i, digit := range units {
		if i > 0 && (len(units)-i)%3 == 0 {
			dst = append(dst, ',')
		}
		dst = append(dst, digit)
	}
	return append(dst, '.', '0'+byte(cents/10%10), '0'+byte(cents%10))
}

// String returns v as PostgreSQL prints it, such as -$1,234.50.
func (v Value) String() string { return string(appendText(nil, nil, v)) }

// Rat returns v in whole units, exactly.
func (v Value) Rat() *big.Rat { return big.NewRat(int64(v), centsPerUnit) }

// MarshalText returns String's text, and so gives the JSON string that to_json does.
func (v Value) MarshalText() ([]byte, error) { return appendText(nil, nil, v), nil }

// UnmarshalText reads an amount as PostgreSQL does.
func (v *Value) UnmarshalText(text []byte) error {
	return fault.Catch(func() { *v = parse(nil, string(text), codec.NoModifier) })
}

// UnmarshalJSON reads a string that holds an amount, or a number of whole units.
func (v *Value) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	return v.Scan(strings.Trim(string(data), `"`))
}

// Value implements driver.Valuer.
func (v Value) Value() (driver.Value, error) { return ToNumeric(v).String(), nil }

// Scan implements sql.Scanner.
func (v *Value) Scan(source any) error { return chars.Scan(v, source) }
