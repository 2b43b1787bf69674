package text

import (
	"strings"

	"golang.org/x/text/language"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/ctype"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

const icuSuffix = "-x-icu"

// classify returns whose character rules a locale has, and whether it orders by code point.
func classify(locale string) (_ ctype.Provider, bytewise bool) {
	switch strings.ToLower(locale) {
	case "", "c", "posix", "ucs_basic":
		return ctype.ASCII, true
	case "c.utf-8", "c.utf8":
		return ctype.Libc, true
	case "pg_c_utf8":
		return ctype.Builtin, true
	case "pg_unicode_fast":
		return ctype.UnicodeFast, true
	}
	if strings.ContainsAny(locale, "_.") && !strings.HasSuffix(locale, icuSuffix) {
		return ctype.Libc, false
	}
	return ctype.ICU, false
}

// libcProvider is classify for a name that is known to be libc's, such as macOS's "UTF-8".
func libcProvider(locale string) ctype.Provider {
	if provider, _ := classify(locale); provider == ctype.ASCII {
		return provider
	}
	return ctype.Libc
}

// windowsLanguages has the languages that Windows spells out in locale names.
const windowsLanguages = " english=en german=de french=fr spanish=es italian=it portuguese=pt dutch=nl" +
	" swedish=sv danish=da norwegian=nb finnish=fi polish=pl czech=cs slovak=sk hungarian=hu romanian=ro" +
	" turkish=tr greek=el russian=ru ukrainian=uk japanese=ja korean=ko chinese=zh "

// languageOf reads a libc, Windows or ICU locale name.
func languageOf(locale string) language.Tag {
	name, _, _ := strings.Cut(strings.TrimSuffix(locale, icuSuffix), "@")
	name, _, _ = strings.Cut(name, ".")
	first, _, _ := strings.Cut(strings.ReplaceAll(name, "_", " "), " ")
	if _, rest, found := strings.Cut(windowsLanguages, " "+strings.ToLower(first)+"="); found {
		name = rest[:2]
	}
	if name == "" || name == "unicode" || name == "root" {
		name = "und"
	}
	tag, err := language.Parse(name)
	if err != nil {
		panic(unsupportedLocale(locale, "its name is not understood"))
	}
	return tag
}

func unsupportedLocale(locale, why string) *fault.Error {
	return fault.Newf(fault.FeatureNotSupported,
		`collation "%s" is not supported, as %s: choose another with COLLATE or --collation`, locale, why)
}

// languageCode returns the start of a locale's name, such as "tr".
func languageCode(locale string) string {
	if end := strings.IndexAny(locale, "_-.@"); end >= 0 {
		return locale[:end]
	}
	return locale
}

func isTurkic(locale string) bool {
	code := languageCode(locale)
	return code == "tr" || code == "az" || code == "Turkish"
}

// HasPlainCase reports whether the database's collation is sure to change the case of s as ASCII would.
func HasPlainCase(env *eval.Env, s string) bool {
	return chars.IsASCII(s) && !isTurkic(characterLocale(env.Collation))
}

func characterLocale(locale string) string {
	if _, characters, split := strings.Cut(locale, ";ctype="); split {
		return characters
	}
	return locale
}
