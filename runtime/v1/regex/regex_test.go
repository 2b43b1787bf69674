package regex_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/codectest"
	"github.com/pgspecialize/specialize/runtime/internal/values/functest"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/array"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/regex"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

var (
	texts   = functest.Of(text.Type)
	lists   = functest.Of(array.Of(text.Type))
	boolean = functest.Of(arith.BoolType)
)

func patterns(sources ...string) functest.Arg {
	return functest.Prepared(func(_ *eval.Env, source string) *regex.Pattern { return regex.Compile(source) }, sources...)
}

func TestFunctions(t *testing.T) {
	functest.EachEncoding(t, func(t *testing.T, o *codectest.Oracle) {
		c := functest.Fixed(text.NewCollator(o.Env, ""))
		subjects := functest.Of(text.Type, "", "abc", "Héllo  wörld\nbb 12.50\n", "<a><b>\\\b", "https://www.example.com/x")
		sources := patterns("", "b*", "^", "$", "^.", ".$", `\s+`, `(\d+)(\.\d+)?`, "[^a-z]", "<(.*?)>", "(?i)h(É|é)", `(a)|(b)`, `\b|\B`,
			`^https?://(?:www\.)?([^/]+)/.*$`, `\A.|\W\Z`, "(a|ab)(c|bc)?", `[[:upper:][:punct:]]`, `[\D]\x62`, "[^[:print:]]", "  wö", "BC", "]}")
		flags := functest.Of(text.Type, "g", "i", "gn", "gp", "gw", "ic", "z")
		functest.Check(t, o, "%s ~ %s", regex.Like, boolean, c, subjects, sources)
		functest.Check(t, o, "%s !~* %s", regex.NotILike, boolean, c, subjects, sources)
		functest.Check(t, o, "regexp_like(%s, %s, %s)", regex.LikeWith, boolean, c, subjects, sources, flags)
		functest.Check(t, o, "substring(%s FROM %s)", regex.Substring, texts, c, subjects, sources)
		functest.Check(t, o, "regexp_substr(%s, %s)", regex.Substr, texts, c, subjects, sources)
		functest.Check(t, o, "regexp_match(%s, %s)", regex.Match, lists, c, subjects, sources)
		functest.Check(t, o, "regexp_count(%s, %s)", regex.Count, functest.Of(arith.Int4Type), c, subjects, sources)
		functest.Check(t, o, "regexp_replace(%s, %s, %s, %s)", regex.ReplaceWith, texts,
			c, subjects, sources, functest.Of(text.Type, "é", `[\2\1\&\\1\x\0]\`), flags)

		few, some, number := functest.Of(text.Type, "", "éb ab bb"), patterns("b*", `(a)?(b)`, `\m.`, "^"), functest.Of(arith.Int4Type)
		starts, counts, flags := functest.Of(arith.Int4Type, "0", "1", "4", "9", "12"), functest.Of(arith.Int4Type, "-1", "0", "1", "3"), functest.Of(text.Type, "", "g")
		functest.Check(t, o, "regexp_count(%s, %s, %s, %s)", regex.CountWith, number, c, few, some, starts, flags)
		functest.Check(t, o, "regexp_instr(%s, %s, %s, %s, %s)", regex.Instr, number, c, few, some, starts, counts, counts)
		functest.Check(t, o, "regexp_replace(%s, %s, %s, %s, %s, %s)", regex.ReplaceFromWith, texts, c, few, some, functest.Of(text.Type, "-"), starts, counts, flags)
		functest.Check(t, o, "regexp_split_to_array(%s, %s)", regex.SplitToArray, lists, c, subjects, sources)
		functest.Check(t, o, "substring(%s SIMILAR %s ESCAPE %s)", regex.SubstringSimilar, texts,
			c, subjects, functest.Of(text.Type, `%#"b%#"%`, `_#"%`, "a%", `#"#"#"`, `a|H#"%#"_`), functest.Of(text.Type, "#", ""))
	})
}

type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) join(most int, choices ...string) (s string) {
	for range g.IntN(most + 1) {
		s += g.pick(choices...)
	}
	return s
}

// pattern returns a well-formed pattern that can match the same text in many ways.
func (g generator) pattern(depth int) (s string) {
	for range 1 + g.IntN(3) {
		quantifier := g.pick("", "", "", "", "", "*", "*", "+", "?", "?", "{1,2}", "{2}", g.pick("*?", "+?", "??", "{0}", "{1,1}?", "{1,1}", "{2,}?", "{0,2}?", "{2}?"))
		switch n := g.IntN(20); {
		case depth > 0 && n < 9:
			s += g.pick("(", "(", "(?:") + g.pattern(depth-1) + ")" + quantifier
		case depth > 0 && n == 9:
			s += g.pick("(?=", "(?!", "(?<=", "(?<!") + g.pattern(depth-1) + ")"
		case n == 10:
			s += g.pick("^", "$", `\m`, `\M`, `\y`, `\Y`)
		default:
			s += g.pick("a", "a", "b", "b", ".", "[aé]") + quantifier
		}
	}
	if g.IntN(5) == 0 {
		s += "|" + g.pattern(depth-1)
	}
	return s
}

// referring returns a pattern with back-references.
func (g generator) referring() string {
	reference := func() string { return `\1` + g.pick("", "", "", "*", "+", "?", "{2}", "*?", "+?") }
	return "(" + g.pattern(1) + ")" + g.pick("", "", "", "?", "*", "+") +
		g.pick(reference(), g.pattern(0)+reference()+g.pattern(0), "("+reference()+g.pattern(0)+")"+g.pick("*", "+", "{2}", "+?"), "(("+g.pattern(0)+`)\1|b)*`, `(?:([ab]*)\2)+`)
}

// supported leaves out the cases that are refused, which must be a minority.
func supported(t *testing.T, env *eval.Env, cases []codectest.Case) (kept []codectest.Case) {
	for _, c := range cases {
		if !strings.HasSuffix(codectest.Outcome(func() string { return c.Go(env) }), "is not supported") {
			kept = append(kept, c)
		}
	}
	if len(kept) < len(cases)/2 {
		t.Errorf("only %d of %d cases are supported", len(kept), len(cases))
	}
	return kept
}

func TestRandomPatterns(t *testing.T) {
	o, g := codectest.Start(t), generator{rand.New(rand.NewPCG(1, 2))}
	c := text.NewCollator(o.Env, "")
	replace := func(s, source, replacement string) codectest.Case {
		return codectest.Case{
			SQL: fmt.Sprintf("regexp_replace(%s, %s, '%s', 'g')", codectest.Quote(s), codectest.Quote(source), replacement),
			Go: func(env *eval.Env) string {
				first := regex.ReplaceWith(env, c, s, regex.Compile(source), replacement, "g")
				for range 100 { // until the automata keep their states
					if again := regex.ReplaceWith(env, c, s, regex.Compile(source), replacement, "g"); again != first {
						return first + ", and later " + again
					}
				}
				return first
			},
		}
	}
	var matching, syntax, similar []codectest.Case
	for range 2000 {
		source := g.pick("", "", "", "^") + g.pick(g.pattern(2), g.pattern(2), g.referring()) + g.pick("", "", "", "$")
		for range 3 {
			matching = append(matching, replace(g.join(9, "a", "a", "b", "b", "é", " "), source, g.pick(`<\&>`, `<\1,\2,\3>`, `<\1,\2,\3>`)))
		}
		soup := g.pick("", "", "", "(?x)", "(?e)", "(?b)", g.pick("(?q)", "***=", "***:", "(?bx)", "***")) + g.join(6, "a", "b", "-", "[", "[", "]", "]", "^", "$", "(", ")", "(?:", "(?i)", "{", "}", "2", ",", "*", "+", "?", "|", `\`, `\d`, "[:alpha:]", ":", ".",
			" ", "#", `\(`, `\)`, `\{`, `\}`, `\1`, `\<`, "(?#", "(?=", "[.", ".]", "[=a=]", "[.hyphen.]", "0", "[[:<:]]")
		syntax = append(syntax, replace(`aAb-]{2},^\ [:(`, soup, `<\&>`))
		like, escape := g.join(7, "a", "%", "_", "[", "[", "]", "]", "^", "(", ".", "$", `\`, "#", `"`, `#"`, "[:alpha:]"), g.pick(`\`, "#", "", "ab")
		similar = append(similar, codectest.Case{
			SQL: fmt.Sprintf("similar_to_escape('%s', '%s')", like, escape),
			Go:  func(env *eval.Env) string { return regex.FromSimilarEscape(env, like, escape) },
		})
	}
	for name, cases := range map[string][]codectest.Case{"matching": matching, "syntax": syntax, "similar": similar} {
		t.Run(name, func(t *testing.T) { o.Compare(t, supported(t, o.Env, cases)) })
	}
}

func TestClassesFollowTheCollation(t *testing.T) {
	o := codectest.Start(t)
	o.Varies(t) // with the server's locales
	var characters []rune
	for _, block := range [][2]rune{{1, 0x24F}, {0x370, 0x52F}, {0x660, 0x669}, {0x2000, 0x206F}, {0x20A0, 0x20BF}, {0x2160, 0x2189}, {0x3000, 0x30FF}, {0x4E00, 0x4E10}, {0x1F600, 0x1F610}} {
		for c := block[0]; c <= block[1]; c++ {
			if !unicode.Is(unicode.Cn, c) {
				characters = append(characters, c)
			}
		}
	}
	for _, collation := range []string{"C", "C.utf8", "pg_c_utf8", "pg_unicode_fast", "en-US-x-icu"} {
		c := text.NewCollator(o.Env, collation)
		for _, source := range strings.Fields(`\w \s \d \W [[:alpha:]] [[:upper:]] [[:lower:]] [[:punct:]] [[:blank:]] [[:cntrl:]] [[:xdigit:]]
			[[:graph:]] [[:print:]] \y
			(?i)[[:upper:]] (?i)[k-s] (?i)[À-Þ] (?i)σ|ς|ǅ|ı|İ|ß|K`) {
			var matched []int32
			query := `SELECT array_agg(c) FROM unnest($1::int[]) c WHERE chr(c) COLLATE "` + collation + `" ~ $2`
			o.Scan(t, &matched, query, characters, source)
			var wrong []rune
			for _, r := range characters {
				if regex.Like(c, string(r), regex.Compile(source)) != strings.ContainsRune(string(matched), r) {
					wrong = append(wrong, r)
				}
			}
			if wrong != nil {
				t.Errorf("%s under %s differs on %U", source, collation, wrong)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	c := text.NewCollator(new(eval.Env), "en_US.UTF-8")
	for source, name := range map[string]string{
		`(a)(?=(\1))`: "back-reference inside", `((a{200}){200}){200}`: "repetition", strings.Repeat(`\w`, 10000): "length",
		"[" + strings.Repeat(`\w`, 1<<20) + "]": "length", strings.Repeat("|", 1<<20): "length",
		strings.Repeat("a{255}", 1000): "repetition", strings.Repeat("(a?)", 3000): "many groups",
	} {
		err := fault.Catch(func() { regex.Match(new(eval.Env), c, strings.Repeat("a", 3000), regex.Compile(source)) })
		if err == nil || !strings.Contains(err.Error(), name) || !strings.HasSuffix(err.Error(), "is not supported") {
			t.Errorf("%.60s: got %v, want a refusal of %s", source, err, name)
		}
	}
}

func FuzzPattern(f *testing.F) {
	f.Add(`^(?:a|[^\d-]){1,2}(b)?\x41$`, "ab\xffA")
	f.Fuzz(func(t *testing.T, source, s string) {
		env := new(eval.Env)
		c, p := text.NewCollator(env, ""), regex.Compile(source)
		_ = fault.Catch(func() {
			if matches := regex.Like(c, s, p); matches != (regex.Count(c, s, p) > 0) {
				t.Errorf("~ gives %v, unlike regexp_count", matches)
			}
			if same := regex.ReplaceWith(env, c, s, p, `\&`, "g"); same != s {
				t.Errorf("replacing each match with itself gives %q", same)
			}
			regex.Match(env, c, s, p)
		})
	})
}
