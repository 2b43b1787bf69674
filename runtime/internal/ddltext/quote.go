package ddltext

import (
	"strings"
)

// Identifier returns a name as SQL, quoted unless it is safe bare.
func Identifier(name string) string {
	if isPlain(name) && !strings.Contains(keywords, " "+name+" ") {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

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

// Unsupported returns an expression that stands for a construct that cannot be
// written out. The generator refuses, by that name, any query that needs it.
func Unsupported(construct string) string {
	return "specialize_unsupported(" + Literal(construct) + ")"
}

// String returns the name as SQL. Built-in names need no schema.
func (n Name) String() string {
	if n.Schema == Catalog {
		return Identifier(n.Name)
	}
	return Identifier(n.Schema) + "." + Identifier(n.Name)
}
