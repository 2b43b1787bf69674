package text_test

import (
	"math/rand/v2"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/values/codectest"
	"github.com/pgspecialize/specialize/runtime/internal/values/functest"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

func TestFormatAgainstServer(t *testing.T) {
	random, pieces := rand.New(rand.NewPCG(1, 2)), []string{"%", "s", "s", "I", "L", "-", "*", "$", "1$", "2$", "3$", "0", "5", "é", "3000000000"}
	templates := make([]string, 3000)
	for i := range templates {
		templates[i] = []string{"%", "%s%"}[i%2]
		for range random.IntN(5) {
			templates[i] += pieces[random.IntN(len(pieces))]
		}
	}
	format := func(env *eval.Env, template string) string {
		return text.Format(env, template, eval.Argument{Text: "-4"}, eval.Argument{Text: `é'"\`}, eval.Argument{Null: true})
	}
	functest.Check(t, codectest.Start(t), `format(%s, -4, 'é''"\', NULL)`, format, functest.Of(text.Type), functest.Of(text.Type, templates...))
}
