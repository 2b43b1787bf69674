package arith

import (
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/values/numtext"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// CompareBool orders false before true.
func CompareBool(a, b bool) int { return int(BoolToInt4(a) - BoolToInt4(b)) }

// BoolToInt4 is the cast from boolean to integer.
func BoolToInt4(v bool) int32 {
	if v {
		return 1
	}
	return 0
}

// Int4ToBool is the cast from integer to boolean.
func Int4ToBool(v int32) bool { return v != 0 }

// BoolToText is the cast from boolean to text, which spells the word out.
func BoolToText(v bool) string { return strconv.FormatBool(v) }

// boolWords may be cut short, down to the length that tells them apart.
var boolWords = [...]struct {
	word     string
	shortest int
	value    bool
}{
	{"true", 1, true}, {"yes", 1, true}, {"on", 2, true}, {"1", 1, true},
	{"false", 1, false}, {"no", 1, false}, {"off", 2, false}, {"0", 1, false},
}

func parseBool(_ *eval.Env, text string, _ int32) bool {
	if text == "t" || text == "f" {
		return text == "t"
	}
	s := strings.Trim(text, numtext.Spaces)
	for _, w := range &boolWords {
		if len(s) >= w.shortest && len(s) <= len(w.word) && strings.EqualFold(s, w.word[:len(s)]) {
			return w.value
		}
	}
	panic(numtext.Invalid("boolean", text))
}

func appendBool(_ *eval.Env, dst []byte, v bool) []byte { return append(dst, "ft"[BoolToInt4(v)]) }

func appendBoolJSON(_ *eval.Env, dst []byte, v bool) []byte { return strconv.AppendBool(dst, v) }

func receiveBool(_ *eval.Env, field string, _ int32) bool {
	checkReceived(field, 1)
	return field[0] != 0
}

func loadBool(_ *eval.Env, datum string) bool {
	checkStored(datum, 1)
	return datum[0] != 0
}

func storeBool(dst []byte, v bool) []byte { return append(dst, byte(BoolToInt4(v))) }

func hashBool(v bool) uint64 { return hashWord(BoolToInt4(v)) }
