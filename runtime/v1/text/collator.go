package text

import (
	"strings"

	"golang.org/x/text/cases"

	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/ctype"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Collator holds a collation's order and its case rules, for one goroutine.
type Collator struct {
	carrier // of ctype, for package regex

	env       *eval.Env
	locale    string
	ctype     ctype.Rules
	codePoint bool // the order is that of the stored bytes
	bytewise  bool // and that is the order of the bytes in a query too
	inDoubt   bool // the user has yet to be warned that the server's may be another
	turkic    bool // i and I are not a pair

	icuLanguage string // empty under other providers

	// These are built on first use.
	language *languageOrder
	casers   [caseCount]*cases.Caser
}

type carrier = ctype.Carrier

// NewCollator returns the collator of a locale or built-in collation.
// An empty name stands for the database's default. A libc locale may end in
// ";ctype=" and another, which then gives characters their case and class.
func NewCollator(env *eval.Env, locale string) *Collator {
	var doubt func()
	if locale == "" || locale == "default" {
		locale, doubt = env.Collation, env.DoubtCollation
	}
	locale, characters, split := strings.Cut(locale, ";ctype=")
	c := &Collator{env: env, locale: locale}
	c.ctype.Provider, c.codePoint = classify(locale)
	if split {
		c.ctype.Provider = libcProvider(characters)
	} else {
		characters = locale
	}
	c.bytewise = c.codePoint && !env.Encoding.Reordered()
	if env.Encoding == eval.SQLASCII {
		c.ctype.Provider = ctype.ASCII
	}
	c.ctype.Encoding = env.Encoding
	c.turkic = isTurkic(characters) && c.ctype.Provider != ctype.ASCII
	c.ctype.Turkic = c.turkic && c.ctype.Provider == ctype.Libc
	if c.ctype.Provider == ctype.ICU {
		c.icuLanguage = languageCode(locale)
	}
	c.carrier = ctype.Carry(c.ctype, doubt)
	c.inDoubt = doubt != nil
	return c
}

// Compare orders two strings. Only identical strings are equal.
func (c *Collator) Compare(a, b string) int {
	if c.inDoubt && a != b {
		c.doubt()
	}
	if c.bytewise {
		return strings.Compare(a, b)
	}
	if a == b {
		return 0
	}
	if !c.codePoint {
		if order := c.languageOrder().compare(a, b); order != 0 {
			return order
		}
	}
	return strings.Compare(c.tieBreaker(a), c.tieBreaker(b))
}

// Key returns a string whose bytewise order is the order that Compare gives s.
func (c *Collator) Key(s string) string {
	if c.bytewise && !c.inDoubt {
		return s
	}
	return c.key(s)
}

// doubt notes that a result depends on the collation.
func (c *Collator) doubt() {
	c.inDoubt = false
	ctype.Doubt(c)
}

func (c *Collator) key(s string) string {
	if c.inDoubt {
		c.doubt()
	}
	last := c.tieBreaker(s)
	if c.codePoint {
		return last
	}
	weights := c.languageOrder().key(0, s)
	b := append(c.env.Sized(len(weights)+len(terminator)+len(last)), weights...)
	return c.env.Keep(append(append(b, terminator...), last...))
}

// tieBreaker returns bytes that order as the stored bytes of s do.
func (c *Collator) tieBreaker(s string) string {
	if !c.env.Encoding.Reordered() || chars.IsASCII(s) {
		return s
	}
	return c.env.Encode(s)
}

func (c *Collator) languageOrder() *languageOrder {
	if c.language == nil {
		c.language = newLanguageOrder(c.locale)
		if c.env.Warn != nil {
			c.env.Warn(`text is ordered by built-in Unicode rules for collation "` + c.locale +
				`"; the server's collation library may order some strings differently`)
		}
	}
	return c.language
}
