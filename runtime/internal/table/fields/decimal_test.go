package fields_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/table/fields"
	"github.com/pgspecialize/specialize/runtime/v1/engine"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
)

func readDecimal(field string, d *fields.Decimal) (int64, bool) {
	var text fields.Text
	block := []byte("-" + field + strings.Repeat("7", fields.Slack))
	text.Reset(nil, block, []fields.Span{{Start: 1, Size: uint32(len(field))}}, 1, 1)
	text.Next()
	return text.Decimal(0, d)
}

// The numeric parser, which is tested against the server, says what each text means.
func TestDecimalAgreesWithTheParser(t *testing.T) {
	const letters = "0000112345678999..-+e /:\xae\xb0"
	random := rand.New(rand.NewPCG(1, 2))
	for _, declared := range [][2]int{{1, 0}, {4, 2}, {3, 3}, {2, 5}, {15, 2}, {12, 7}, {12, 8}, {16, 0}, {30, 12}} {
		precision, scale := declared[0], declared[1]
		decimal, modifier := fields.NewDecimal(precision, scale), engine.Modifier(fmt.Sprintf("numeric(%d,%d)", precision, scale))
		for range 5000 {
			want := random.Int64N(1e16) >> random.IntN(54) * (1 - 2*random.Int64N(2))
			text := []byte(numeric.FromScaled(want, int32(scale)).String())
			changed := random.IntN(2) == 0
			if changed {
				text[random.IntN(len(text))] = letters[random.IntN(len(letters))]
				text = text[:len(text)-random.IntN(len(text)+1)*random.IntN(2)]
			}
			var parsed numeric.Value
			err := fault.Catch(func() { parsed = numeric.Type.Parse(nil, string(text), modifier) })
			switch got, ok := readDecimal(string(text), decimal); {
			case ok && (err != nil || numeric.FromScaled(got, int32(scale)).String() != parsed.String()):
				t.Fatalf("numeric%v %q is read as %d, and parsed as %v, %v", declared, text, got, parsed, err)
			case !ok && !changed && err == nil:
				t.Fatalf("numeric%v %q is left to the parser", declared, text)
			}
		}
	}
}
