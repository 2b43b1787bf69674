package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/inventory"
	"github.com/pgspecialize/specialize/internal/suggest"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// IsUserDatabase reports whether a database is not one of those that initdb makes.
func IsUserDatabase(name string) bool {
	return name != "postgres" && name != "template0" && name != "template1"
}

// WithoutTemplates returns the names of databases, other than initdb's templates.
func WithoutTemplates(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "template0" || name == "template1" })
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
		return "", &inventory.UndecidedError{Users: users, All: WithoutTemplates(all)}
	}
	if !slices.Contains(all, name) {
		return "", fmt.Errorf("database %q does not exist%s: choose one of %s with --db",
			name, suggest.Hint(name, all), strings.Join(all, ", "))
	}
	return name, nil
}

// MissingError says that a database lacks a table. Of those that it has, it
// suggests the same table in another schema, or else a similar name.
func MissingError(database string, name Name, tables []Name) error {
	typed, names := name.String(), make([]string, len(tables))
	for i, other := range tables {
		names[i] = other.String()
		if other.Table == name.Table {
			typed = names[i]
		}
	}
	return fmt.Errorf("relation %q does not exist in database %q%s", name, database, suggest.Hint(typed, names))
}

// ViewError says that a database has a view in place of a table.
func ViewError(database string, name Name) error {
	return fmt.Errorf("%q is a view in database %q, but a table in the schema that the code was generated from", name, database)
}

// Locale is a database's default collation, as pg_database has it.
type Locale struct {
	Provider byte   // 'i' for ICU and 'b' for builtin; any other is libc
	Name     string // under libc, LC_COLLATE
	Ctype    string // LC_CTYPE, which matters only under libc
	Rules    string // ICU's custom rules
}

// String names the locale as text.NewCollator reads it.
func (l Locale) String() string {
	switch {
	case l.Provider == 'i' && l.Rules != "":
		return l.Name + "@rules=custom-x-icu"
	case l.Provider == 'i':
		return l.Name + "-x-icu"
	case l.Provider == 'b' && strings.HasPrefix(strings.ToUpper(l.Name), "C.UTF"):
		return "pg_c_utf8"
	case l.Provider != 'b' && l.Ctype != "" && l.Ctype != l.Name:
		return l.Name + ";ctype=" + l.Ctype
	}
	return l.Name
}

// encodingAliases has the other names of encodings, as encodingKey leaves them.
var encodingAliases = map[string]string{
	"unicode": "utf8", "ascii": "sqlascii", "koi8": "koi8r", "win": "win1251", "alt": "win866",
	"iso88591": "latin1", "iso88592": "latin2", "iso88593": "latin3", "iso88594": "latin4", "iso88599": "latin5",
	"iso885910": "latin6", "iso885913": "latin7", "iso885914": "latin8", "iso885915": "latin9", "iso885916": "latin10",
}

var encodingKey = strings.NewReplacer("_", "", "-", "", " ", "", "windows", "win", "cp", "win").Replace

// EncodingNamed returns the encoding that PostgreSQL calls name, if it can be read.
func EncodingNamed(name string) (eval.Encoding, bool) {
	key := encodingKey(strings.ToLower(name))
	key = cmp.Or(encodingAliases[key], key)
	for encoding := eval.UTF8; encoding.String() != ""; encoding++ {
		if encodingKey(strings.ToLower(encoding.String())) == key {
			return encoding, true
		}
	}
	return 0, false
}

// DatabaseEncoding is EncodingNamed, with the error for a database that cannot be read.
func DatabaseEncoding(database, name string) (eval.Encoding, error) {
	if encoding, ok := EncodingNamed(name); ok {
		return encoding, nil
	}
	return 0, fmt.Errorf("database %q has encoding %s, which is not supported: only UTF8 and the single-byte encodings are", database, name)
}
