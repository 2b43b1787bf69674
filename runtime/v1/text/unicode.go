package text

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/ctype"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

const syntaxError = "42601"

func requireUTF8(env *eval.Env, what string) {
	if env.Encoding != eval.UTF8 {
		panic(fault.Newf(syntaxError, "Unicode %s can only be performed if server encoding is UTF8", what))
	}
}

func normalForm(env *eval.Env, name string) norm.Form {
	requireUTF8(env, "normalization")
	for form, known := range [...]string{norm.NFC: "NFC", norm.NFD: "NFD", norm.NFKC: "NFKC", norm.NFKD: "NFKD"} {
		if strings.EqualFold(name, known) {
			return norm.Form(form)
		}
	}
	panic(fault.Newf(fault.InvalidParameter, "invalid normalization form: %s", name))
}

// Normalize is normalize.
func Normalize(env *eval.Env, s, form string) string {
	const joiner = "\u034f" // which package norm puts into a run of over 30 combining marks
	normal := normalForm(env, form).String(s)
	if strings.Count(normal, joiner) != strings.Count(s, joiner) {
		panic(fault.Newf(fault.FeatureNotSupported, "normalizing more than 30 combining marks in a row is not supported"))
	}
	return normal
}

// IsNormalized is IS NORMALIZED.
func IsNormalized(env *eval.Env, s, form string) bool { return Normalize(env, s, form) == s }

// CaseFold is casefold. Under a collation of the C library it is lower.
func CaseFold(c *Collator, s string) string {
	requireUTF8(c.env, "case folding")
	switch provider := c.ctype.Provider; {
	case chars.IsASCII(s) || provider == ctype.ASCII || provider == ctype.Libc:
		return Lower(c, s)
	case !c.turkic && (provider == ctype.ICU || provider == ctype.UnicodeFast):
		return cases.Fold().String(s)
	}
	panic(fault.Newf(fault.FeatureNotSupported, `casefold of text beyond ASCII is not supported under collation "%s"`, c.locale))
}

// Unistr is unistr.
func Unistr(env *eval.Env, s string) string {
	errPair := fault.Newf(syntaxError, "invalid Unicode surrogate pair")
	b, first := env.Buffer(), rune(0) // of a surrogate pair
	for s != "" {
		if s[0] != '\\' || strings.HasPrefix(s, `\\`) {
			if first != 0 {
				panic(errPair)
			}
			b, s = append(b, s[0]), strings.TrimPrefix(s, `\`)[1:]
			continue
		}
		var r rune
		r, s = cutEscape(s[1:])
		switch {
		case first != 0:
			r, first = utf16.DecodeRune(first, r), 0
			if r == unicode.ReplacementChar {
				panic(errPair)
			}
		case utf16.IsSurrogate(r):
			first = r
			continue
		}
		if r > unicode.MaxASCII && env.Encoding == eval.SQLASCII {
			panic(fault.Newf(fault.FeatureNotSupported, "conversion between UTF8 and SQL_ASCII is not supported"))
		}
		b = utf8.AppendRune(b, r)
	}
	if first != 0 {
		panic(errPair)
	}
	s = env.Keep(b)
	env.Encode(s) // raises an error if the database could not hold it
	return s
}

// cutEscape reads the code point that follows a backslash.
func cutEscape(s string) (r rune, rest string) {
	for _, form := range [...]struct {
		prefix string
		digits int
	}{{"", 4}, {"u", 4}, {"+", 6}, {"U", 8}} {
		rest, found := strings.CutPrefix(s, form.prefix)
		if !found || len(rest) < form.digits {
			continue
		}
		if code, err := strconv.ParseUint(rest[:form.digits], 16, 32); err == nil {
			if code == 0 || code > unicode.MaxRune {
				panic(fault.Newf(fault.InvalidParameter, "invalid Unicode code point: %04X", code))
			}
			return rune(code), rest[form.digits:]
		}
	}
	panic(fault.Newf(syntaxError, "invalid Unicode escape"))
}
