package text

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/collate"

	"github.com/pgspecialize/specialize/runtime/internal/values/ctype"
)

// terminator ends a level of a sort key. It is lower than any weight.
const terminator = "\x00\x00"

// These stand in for the first-level weight of a byte that has none of its own.
const (
	unknownWeight = 0
	ignoredWeight = 1
)

// languageOrder is the Unicode collation algorithm, tailored to a language.
type languageOrder struct {
	rules *collate.Collator
	// glibc weighs spaces, punctuation and symbols only to break a tie. The
	// library's own options for that miss newer symbols, and rank them otherwise.
	glibc bool
	byKey bool // the library's direct comparison will not do

	primary [256]uint16 // the first-level weight of each ASCII character

	buffer  collate.Buffer
	scratch []byte
	keys    [2][]byte
}

func newLanguageOrder(locale string) *languageOrder {
	if _, modifier, _ := strings.Cut(strings.TrimSuffix(locale, icuSuffix), "@"); strings.Contains(modifier, "=") {
		panic(unsupportedLocale(locale, "it has the option @"+modifier))
	}
	tag := languageOf(locale)
	for _, option := range []string{"kb", "kc", "kf", "kn", "kr", "kv"} {
		if strings.Contains(tag.String()+"-", "-"+option+"-") && tag.TypeForKey(option) != "false" {
			panic(unsupportedLocale(locale, "it has the option "+option))
		}
	}
	provider, _ := classify(locale)
	isWindows := unicode.IsUpper(rune(locale[0]))
	o := &languageOrder{rules: collate.New(tag), glibc: provider == ctype.Libc && !isWindows}
	hasOptions := len(tag.Extensions()) > 0
	o.byKey = o.glibc || hasOptions
	// These languages never weigh two ASCII letters as one, as Czech does "ch".
	plain := []string{"und", "en", "de", "fr", "es", "it", "pt", "nl", "ru"}
	if base, _, _ := tag.Raw(); !hasOptions && slices.Contains(plain, base.String()) {
		for c := ' '; c <= '~'; c++ {
			key := o.key(0, string(c))
			o.primary[c] = max(uint16(key[0])<<8|uint16(key[1]), ignoredWeight)
		}
	}
	return o
}

// key returns the weights of s, which are valid until the slot is used again.
func (o *languageOrder) key(slot int, s string) []byte {
	o.buffer.Reset()
	if !o.glibc {
		o.keys[slot] = append(o.keys[slot][:0], o.rules.KeyFromString(&o.buffer, s)...)
		return o.keys[slot]
	}
	o.scratch = o.scratch[:0]
	for _, r := range s {
		if !onlyBreaksTies(r) {
			o.scratch = utf8.AppendRune(o.scratch, r)
		}
	}
	key := append(append(o.keys[slot][:0], o.rules.Key(&o.buffer, o.scratch)...), terminator...)
	for _, r := range s {
		if onlyBreaksTies(r) {
			key = utf8.AppendRune(key, r)
		} else {
			key = append(key, 0xFF)
		}
	}
	o.keys[slot] = key
	return key
}

func onlyBreaksTies(r rune) bool {
	if r < utf8.RuneSelf {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '$'
	}
	return !unicode.In(r, unicode.L, unicode.N, unicode.M, unicode.Sc)
}

func (o *languageOrder) compare(a, b string) int {
	if order := o.compareASCII(a, b); order != 0 {
		return order
	}
	if o.byKey {
		return bytes.Compare(o.key(0, a), o.key(1, b))
	}
	return o.rules.CompareString(a, b)
}

// compareASCII returns zero unless leading ASCII decides the order at the first level.
func (o *languageOrder) compareASCII(a, b string) int {
	for a != "" && b != "" {
		switch x, y := o.primary[a[0]], o.primary[b[0]]; {
		case x == unknownWeight || y == unknownWeight:
			return 0
		case x == y:
			a, b = a[1:], b[1:]
		case x == ignoredWeight:
			a = a[1:]
		case y == ignoredWeight:
			b = b[1:]
		case standsAlone(a) && standsAlone(b):
			return cmp.Compare(x, y)
		default:
			return 0
		}
	}
	return 0
}

// standsAlone reports whether what follows the first character of s cannot combine with it.
func standsAlone(s string) bool { return len(s) == 1 || s[1] < utf8.RuneSelf }
