package declared

import (
	"cmp"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// Database is what CREATE DATABASE says.
type Database struct{ Name, Encoding, Collation string }

// ReadDatabase reads a statement if it is CREATE DATABASE.
func ReadDatabase(text string) (Database, bool) {
	if !strings.HasPrefix(text, "CREATE DATABASE ") {
		return Database{}, false
	}
	t := sqltext.NewCursor(text)[2:]
	name := t.Take().Value()
	option := func(word string) string {
		if rest := t; rest.Find(word + " =") {
			return rest.Take().Value()
		}
		return ""
	}
	locale := table.Locale{
		Provider: cmp.Or(option("locale_provider"), "libc")[0],
		Name:     cmp.Or(option("icu_locale"), option("builtin_locale"), option("lc_collate"), option("locale")),
		Ctype:    option("lc_ctype"), Rules: option("icu_rules"),
	}
	return Database{Name: name, Encoding: option("encoding"), Collation: locale.String()}, true
}
