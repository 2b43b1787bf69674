package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/suggest"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// IsUserDatabase reports whether a database is not one of those that initdb makes.
func IsUserDatabase(name string) bool {
	return name != "postgres" && name != "template0" && name != "template1"
}

// ChooseDatabase returns name if it is among all. In place of an empty name it
// returns the only one of users, or postgres if there is none.
func ChooseDatabase(name string, all, users []string) (string, error) {
	switch {
	case name != "":
	case len(users) == 0:
		name = "postgres"
	case len(users) == 1:
		name = users[0]
	default:
		return "", fmt.Errorf("the cluster has several databases: choose one of %s with --db", strings.Join(users, ", "))
	}
	if !slices.Contains(all, name) {
		return "", fmt.Errorf("database %q does not exist%s: choose one of %s with --db",
			name, suggest.Hint(name, all), strings.Join(all, ", "))
	}
	return name, nil
}

// LocaleName names a locale so that its provider can be told too. Providers are as in pg_database.
func LocaleName(provider byte, locale string) string {
	switch {
	case provider == 'i':
		return locale + "-x-icu"
	case provider == 'b' && strings.HasPrefix(strings.ToUpper(locale), "C.UTF"):
		return "pg_c_utf8"
	}
	return locale
}

// EncodingNamed returns the encoding that PostgreSQL calls name, if it can be read.
func EncodingNamed(name string) (eval.Encoding, bool) {
	for encoding := eval.UTF8; encoding <= eval.Win1252; encoding++ {
		if encoding.String() == name {
			return encoding, true
		}
	}
	return 0, false
}
