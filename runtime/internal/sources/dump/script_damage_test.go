package dump

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/internal/sqltext"
)

// TestAGarbledScriptRaisesNoPanic drops, moves and cuts off tokens, which reaches further than changing bytes.
func TestAGarbledScriptRaisesNoPanic(t *testing.T) {
	script := string(must(os.ReadFile("testdata/by_hand.sql")))
	tokens, random := slices.Collect(sqltext.Tokens(script)), rand.New(rand.NewPCG(1, 2))
	for range 300 {
		at := random.IntN(len(tokens) - 3)
		before, after := script[:tokens[at].Start], script[tokens[at+random.IntN(3)].End():]
		garbled := before + []string{after, tokens[random.IntN(len(tokens))].Text + after, ";", ""}[random.IntN(4)]
		for _, name := range []string{"album", "casts"} {
			_, err := fromStream([]byte(garbled), "").read(t.Context(), stored{name: public(name)})
			if err != nil && strings.Contains(err.Error(), "runtime error") {
				t.Errorf("at token %d: %v", at, err)
			}
		}
	}
}
