package text_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/codectest"
	"github.com/pgspecialize/specialize/runtime/internal/values/functest"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

func alphabet(characters string) []string { return strings.Split(characters, "") }

// samples are the kinds of text for which docs/collation.md gives figures.
var samples = []struct {
	name    string
	strings []string
}{
	{"letters and digits", randomStrings(1000, 8, alphabet("abcehlzABCEHZ0129")...)},
	{"words", randomStrings(1000, 8, alphabet("abceABC019  -'.,_@/")...)},
	{"all of ASCII", randomStrings(1000, 5, alphabet("abAB01 !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~")...)},
	{"accents", randomStrings(1000, 6, alphabet("aeouncszlAEOUéèêëÉáàâäÄãåçñöÖøüÜßæœłżźšč")...)},
	{"other scripts", randomStrings(1000, 4, alphabet("azабвеёйяАЯαβάωΩאבابあアか中文日한글")...)},
	{"symbols and emoji", randomStrings(1000, 4, alphabet("ab1€£©°±→“”–…😀🙂🚀🥲❤")...)},
}

// disagreement returns the percentage of pairs that c orders unlike the server.
func disagreement(t *testing.T, o *codectest.Oracle, collation string, sample []string) float64 {
	var sorted []string
	query := `SELECT array_agg(s ORDER BY s COLLATE "` + collation + `") FROM (SELECT DISTINCT unnest($1::text[])) u(s)`
	o.Scan(t, &sorted, query, sample)
	c := text.NewCollator(o.Env, collation)
	keys, wrong := make([]string, len(sorted)), 0
	for i, s := range sorted {
		keys[i] = c.Key(s)
		for _, earlier := range keys[:i] {
			if earlier >= keys[i] {
				wrong++
			}
		}
	}
	return 100 * float64(wrong) / float64(len(keys)*(len(keys)-1)/2)
}

func requireCollation(t *testing.T, o *codectest.Oracle, collation string) {
	if outcome := o.Outcomes(t, []string{`'' COLLATE "` + collation + `"`})[0]; outcome != "" {
		t.Skip(outcome)
	}
}

func TestOrder(t *testing.T) {
	o := codectest.Start(t)
	o.Varies(t) // with the server's locales
	// The most disagreement allowed for each sample, in percent.
	for collation, limits := range map[string][]float64{
		"C": {0, 0, 0, 0, 0, 0}, "C.utf8": {0, 0, 0, 0, 0, 0}, "ucs_basic": {0, 0, 0, 0, 0, 0}, "pg_unicode_fast": {0, 0, 0, 0, 0, 0},
		"en-US-x-icu": {0, 0, 0, 0, 0, 10}, "unicode": {0}, "sv-x-icu": {0, 0, 0, 0}, "cs-x-icu": {0, 0, 0, 0}, "de-x-icu": {0, 0, 0, 0},
		"en_US.utf8": {0, 0.05, 0.05, 0, 10, 5},
	} {
		t.Run(collation, func(t *testing.T) {
			requireCollation(t, o, collation)
			for i, limit := range limits {
				got := disagreement(t, o, collation, samples[i].strings)
				t.Logf("%s: %.3f%% of pairs differ", samples[i].name, got)
				if got > limit {
					t.Errorf("%s: more than %v%%", samples[i].name, limit)
				}
			}
		})
	}
	for _, locale := range []string{"de-u-co-phonebk", "und-u-ks-level1", "en-u-ka-shifted"} {
		o.Exec(t, `CREATE COLLATION "`+locale+`" (provider = icu, locale = '`+locale+`')`)
		if got := disagreement(t, o, locale, randomStrings(500, 5, alphabet("aeoAäöÄ0129 -")...)); got > 0 {
			t.Errorf("%s: %.2f%% of pairs differ", locale, got)
		}
	}
}

func TestOrderOfStoredBytes(t *testing.T) {
	o := codectest.Start(t, "-EWIN1252")
	o.Env.Encoding = eval.Win1252
	if got := disagreement(t, o, "C", randomStrings(200, 3, alphabet("az€ŠœéÿŸ")...)); got > 0 {
		t.Errorf("%.2f%% of pairs differ", got)
	}
}

func TestKeyAgreesWithCompare(t *testing.T) {
	all := randomStrings(120, 4, "a", "A", "l", "·", "\u0301", "á", "=", "\u0338", "\x01", "\u200b", " ", "c", "h", "1", "\xff")
	for _, sample := range samples {
		all = append(all, sample.strings[:30]...)
	}
	for _, locale := range []string{"C", "en_US.UTF-8", "English_United States.1252", "und", "cs-CZ", "fr-CA", "de_DE@euro", "en-u-ka-shifted"} {
		c := text.NewCollator(new(eval.Env), locale)
		sorted := slices.SortedFunc(slices.Values(all), func(a, b string) int { return cmp.Compare(c.Key(a), c.Key(b)) })
		sorted = slices.Compact(sorted)
		for i, a := range sorted {
			for j, b := range sorted {
				if got := c.Compare(a, b); got != cmp.Compare(i, j) {
					t.Fatalf("%s: Compare(%q, %q) = %d, unlike their keys", locale, a, b, got)
				}
			}
		}
	}
}

func TestWarnsOnlyWhenOrderingByLanguage(t *testing.T) {
	warnings := 0
	env := &eval.Env{Settings: eval.Settings{Collation: "en_US.UTF-8", Warn: func(string) { warnings++ }}}
	c := text.NewCollator(env, "")
	text.NewCollator(env, "C").Compare("a", "B")
	text.Upper(c, "é")
	if warnings != 0 {
		t.Error("warned without ordering by language")
	}
	if c.Compare("a", "B") >= 0 || c.Compare("B", "c") >= 0 || warnings != 1 {
		t.Errorf("wrong order, or %d warnings", warnings)
	}
}

func TestRefusesUnknownLocales(t *testing.T) {
	for _, locale := range []string{"no such locale", "en-u-kf-upper", "en-u-kn", "de@collation=phonebook"} {
		err := fault.Catch(func() { text.NewCollator(new(eval.Env), locale).Compare("a", "b") })
		if err == nil || !strings.Contains(err.Error(), locale) {
			t.Errorf("%s: got %v", locale, err)
		}
	}
}

func TestCase(t *testing.T) {
	o := codectest.Start(t)
	o.Varies(t) // with the server's locales
	words := functest.Of(text.Type, append(randomStrings(300, 7, alphabet("aBiIsSéÉßΣσ19 _-'.,:中")...),
		"o'neil mcDONALD-smith", "ǆemal ǅ", "ΟΔΟΣ ΟΔΟΣ.", "İstanbul ıI", "ﬁn ÿµ", "привет МИР", "e\u0301cole", "john.doe@example.com")...)
	for _, collation := range []string{"C", "ucs_basic", "C.utf8", "en_US.utf8", "pg_c_utf8", "pg_unicode_fast", "en-US-x-icu", "tr-x-icu"} {
		t.Run(collation, func(t *testing.T) {
			requireCollation(t, o, collation)
			c, operand := functest.Fixed(text.NewCollator(o.Env, collation)), `%s COLLATE "`+collation+`"`
			functest.Check(t, o, "upper("+operand+")", text.Upper, texts, c, words)
			functest.Check(t, o, "lower("+operand+")", text.Lower, texts, c, words)
			functest.Check(t, o, "initcap("+operand+")", text.InitCap, texts, c, words)
			functest.Check(t, o, operand+" ILIKE %s", text.ILike, boolean, c, words, functest.Of(text.Type, "%É%", "%σ", "%I_", "%SS%"))
		})
	}
}
