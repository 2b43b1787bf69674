package regex_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/values/codectest"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/regex"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

// These outgrow the automaton's states and the cache, or make trying each start too slow.
func TestLongTextsAndManyPatterns(t *testing.T) {
	o, g := codectest.Start(t), generator{rand.New(rand.NewPCG(3, 4))}
	c := text.NewCollator(o.Env, "")
	var cases []codectest.Case
	count := func(s, source string) {
		cases = append(cases, codectest.Case{
			SQL: fmt.Sprintf("regexp_count('%s', '%s')", s, source),
			Go:  func(*eval.Env) string { return fmt.Sprint(regex.Count(c, s, regex.Compile(source))) },
		})
	}
	var noise strings.Builder
	for range 30_000 {
		noise.WriteString(g.pick("a", "é"))
	}
	count(noise.String()+"caéééééééééééééééc", "a[aé]{15}c")
	count(strings.Repeat("a", 3000)+"cab\nb", "(?n)^b|a*b")
	for i := range 400 {
		count("x17 x170 x3y", fmt.Sprintf(`x%d\w?`, i%200))
	}
	o.Compare(t, cases)
}

func BenchmarkPatternForEachRow(b *testing.B) {
	c := text.NewCollator(new(eval.Env), "")
	for i := 0; b.Loop(); i++ {
		regex.Like(c, "c4ca4238a0b923820dcc509a6f75849b 123456", regex.Compile(strconv.FormatInt(int64(0x1000+i%0xf000), 16)+"."))
	}
}
