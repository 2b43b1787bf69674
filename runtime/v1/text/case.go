package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/ctype"
)

const caseCount = unicode.MaxCase

// Upper is upper.
func Upper(c *Collator, s string) string { return c.toCase(unicode.UpperCase, s) }

// Lower is lower.
func Lower(c *Collator, s string) string { return c.toCase(unicode.LowerCase, s) }

func (c *Collator) toCase(letterCase int, s string) string {
	if c.inDoubt && hasCaseBeyondASCII(s) {
		c.doubt()
	}
	return c.mapCase(letterCase, s)
}

func hasCaseBeyondASCII(s string) bool {
	return !chars.IsASCII(s) && strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII && unicode.SimpleFold(r) != r })
}

func (c *Collator) mapCase(letterCase int, s string) string {
	switch provider := c.ctype.Provider; {
	case provider == ctype.ASCII || !c.turkic && chars.IsASCII(s):
		return c.toASCIICase(letterCase, s)
	case provider == ctype.ICU || provider == ctype.UnicodeFast:
		return c.mapFully(letterCase, s)
	}
	b := c.env.Sized(len(s))
	for _, r := range s {
		b = utf8.AppendRune(b, c.ctype.To(letterCase, r))
	}
	return c.env.Keep(b)
}

func (c *Collator) toASCIICase(letterCase int, s string) string {
	const letters, caseBit = 26, 'a' - 'A'
	first := byte('A')
	if letterCase == unicode.UpperCase {
		first = 'a'
	}
	i := 0
	for i < len(s) && s[i]-first >= letters {
		i++
	}
	if i == len(s) {
		return s
	}
	b := append(c.env.Sized(len(s)), s...)
	for ; i < len(b); i++ {
		if b[i]-first < letters {
			b[i] ^= caseBit
		}
	}
	return c.env.Keep(b)
}

// mapFully applies Unicode's full mappings, in which one character may become several.
func (c *Collator) mapFully(letterCase int, s string) string {
	const substitute = '\x1a' // what ICU writes for a character that the encoding lacks
	if c.icuLanguage == "lt" && letterCase == unicode.LowerCase {
		s = strings.ReplaceAll(s, "İ", "i\u0307") // package cases would give it two dots
	}
	s = c.caser(letterCase).String(s)
	if !c.env.Encoding.Converted() {
		return s
	}
	return strings.Map(func(r rune) rune {
		if c.ctype.Storable(r) {
			return r
		}
		return substitute
	}, s)
}

func (c *Collator) caser(letterCase int) *cases.Caser {
	if c.casers[letterCase] == nil {
		tag := language.Und
		if c.ctype.Provider == ctype.ICU {
			tag = languageOf(c.locale)
		}
		constructors := [...]func(language.Tag, ...cases.Option) cases.Caser{
			unicode.UpperCase: cases.Upper, unicode.LowerCase: cases.Lower, unicode.TitleCase: cases.Title,
		}
		c.casers[letterCase] = new(constructors[letterCase](tag))
	}
	return c.casers[letterCase]
}

// InitCap is initcap.
func InitCap(c *Collator, s string) string {
	if c.inDoubt && !chars.IsASCII(s) {
		c.doubt()
	}
	b := c.env.Sized(len(s))
	for s != "" {
		end := c.wordEnd(s)
		b, s = c.appendWord(b, s[:end], s[end:]), s[end:]
	}
	return c.env.Keep(b)
}

// wordEnd returns the length of the word that s starts with, or else of its first character.
func (c *Collator) wordEnd(s string) int {
	if c.ctype.Provider == ctype.ICU {
		return unicodeWordEnd(s)
	}
	end := strings.IndexFunc(s, func(r rune) bool { return !c.ctype.Is(ctype.Alnum, r) })
	if end < 0 {
		return len(s)
	}
	return max(end, chars.Width(c.env, s))
}

func (c *Collator) appendWord(dst []byte, word, following string) []byte {
	for len(word) > 1 && word[0] == '_' { // only ICU has these in words, and it looks past them
		dst, word = append(dst, '_'), word[1:]
	}
	if c.icuLanguage == "nl" && len(word) >= 2 && strings.EqualFold(word[:2], "ij") {
		return append(append(dst, "IJ"...), Lower(c, word[2:])...)
	}
	first := chars.Width(c.env, word)
	full := c.ctype.Provider == ctype.ICU || c.ctype.Provider == ctype.UnicodeFast
	if !full || chars.IsASCII(word) {
		return append(append(dst, Upper(c, word[:first])...), Lower(c, word[first:])...)
	}
	// Whether a sigma is final depends on the text on both sides of it.
	const context = 8
	following = Left(c.env, following, context)
	rest := Lower(c, word+following)
	rest = rest[min(len(Lower(c, word[:first])), len(rest)):min(len(Lower(c, word)), len(rest))]
	return append(append(dst, c.mapFully(unicode.TitleCase, word[:first])...), rest...)
}

// unicodeWordEnd follows Unicode's word boundaries, for the scripts that have case.
func unicodeWordEnd(s string) int {
	inWord := func(r rune) bool {
		return r == '_' || unicode.IsDigit(r) || unicode.IsLetter(r) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
	}
	previous, end := utf8.DecodeRuneInString(s)
	for inWord(previous) && end < len(s) {
		r, size := utf8.DecodeRuneInString(s[end:])
		next, _ := utf8.DecodeRuneInString(s[end+size:])
		switch {
		case inWord(r):
			previous = r
		case unicode.In(r, unicode.M, unicode.Cf):
		case strings.ContainsRune("'’.:·", r) && unicode.IsLetter(previous) && unicode.IsLetter(next) && inWord(next):
		case strings.ContainsRune("'’.,;", r) && unicode.IsDigit(previous) && unicode.IsDigit(next):
		default:
			return end
		}
		end += size
	}
	return end
}
