package catalog

import (
	"regexp"
	"sync"

	"github.com/pgspecialize/specialize/internal/sqltext"
)

// builtinLocales are the collations that every server has.
var builtinLocales = map[string]string{
	"default":         "",
	"C":               "C",
	"POSIX":           "C",
	"ucs_basic":       "C",
	"pg_c_utf8":       "pg_c_utf8",
	"pg_unicode_fast": "pg_unicode_fast",
	"C.utf8":          "C.UTF-8",
	"C.UTF-8":         "C.UTF-8",
	"unicode":         "und-x-icu",
}

// importedName matches the collations that initdb takes from libc and ICU.
var importedName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[a-z]{2,3}(_[A-Z]{2}(\.[\w-]+)?(@\w+)?|(-[[:alnum:]]+)*-x-icu)$`)
})

// Collation returns the collation that a COLLATE clause names.
func (c *Catalog) Collation(names []string) (Collation, bool) {
	schema, name := SplitName(names)
	system := schema == "" || schema == sqltext.Catalog
	if locale, ok := builtinLocales[name]; ok && system {
		return Collation{Locale: locale}, true
	}
	if full, ok := c.Collations.Find(schema, name); ok {
		return c.Collations[full], true
	}
	if system && importedName().MatchString(name) {
		return Collation{Locale: name}, true
	}
	return Collation{}, false
}
