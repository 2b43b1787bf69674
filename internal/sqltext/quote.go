package sqltext

import (
	"cmp"
	"strings"
)

// Identifier returns a name as SQL, quoted unless it is safe bare.
func Identifier(name string) string {
	if isPlain(name) && !strings.Contains(keywords, " "+name+" ") {
		return name
	}
	return Quote(name)
}

// Quote returns a name in double quotes.
func Quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

func isPlain(name string) bool {
	for i, c := range []byte(name) {
		if (c < 'a' || c > 'z') && c != '_' && (i == 0 || c < '0' || c > '9') {
			return false
		}
	}
	return name != ""
}

// Identifiers returns names as a list in parentheses.
func Identifiers(names []string) string { return list(names, Identifier) }

// Literals returns strings as a list in parentheses.
func Literals(texts []string) string { return list(texts, Literal) }

func list(items []string, quote func(string) string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = quote(item)
	}
	return "(" + strings.Join(quoted, ", ") + ")"
}

// Literal returns text as a string constant that means the same under any setting.
func Literal(text string) string {
	quoted := "'" + strings.ReplaceAll(text, "'", "''") + "'"
	if strings.Contains(text, `\`) {
		return "E" + strings.ReplaceAll(quoted, `\`, `\\`)
	}
	return quoted
}

// Catalog is the schema of PostgreSQL's own types and collations.
const Catalog = "pg_catalog"

// Name is a schema-qualified name, unquoted.
type Name struct{ Schema, Name string }

// Compare orders names by schema first.
func (n Name) Compare(other Name) int {
	return cmp.Or(cmp.Compare(n.Schema, other.Schema), cmp.Compare(n.Name, other.Name))
}

// String returns the name as SQL. Built-in names need no schema.
func (n Name) String() string {
	if n.Schema == Catalog {
		return Identifier(n.Name)
	}
	return Identifier(n.Schema) + "." + Identifier(n.Name)
}

// Relative is String for a name that may have no schema.
func (n Name) Relative() string {
	if n.Schema == "" {
		return Identifier(n.Name)
	}
	return n.String()
}
