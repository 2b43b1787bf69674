package schema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
)

// Function is a user's function or aggregate that a query could call, and that no extension owns.
type Function struct {
	Name              sqltext.Name
	Arguments, Result string // in SQL
	Language          string
	Aggregate         bool

	Strict, SecurityDefiner bool
	Settings                []string // as name=value
	// A function in SQL has either Source, which is its text, or Body, such as RETURN 1.
	Source, Body string

	Operators []Operator // that it implements
}

// Operator is a user's operator.
type Operator struct {
	Name        sqltext.Name
	Left, Right string // types in SQL; a prefix operator has no Left
}

func (d *Database) functions() (statements []string) {
	if len(d.Functions) > 0 {
		statements = append(statements, "SET check_function_bodies = false")
	}
	for _, f := range slices.SortedFunc(slices.Values(d.Functions), func(a, b Function) int {
		return cmp.Or(a.Name.Compare(b.Name), strings.Compare(a.Arguments, b.Arguments))
	}) {
		statements = append(statements, f.Create())
		for _, o := range f.Operators {
			if IsOperator(o.Name.Name) {
				statements = append(statements, o.create(f.Name))
			}
		}
	}
	return statements
}

// IsOperator reports whether a name can be written as an operator's.
func IsOperator(name string) bool {
	return strings.Trim(name, "+-*/<>=~!@#%^&|`?") == "" && !strings.Contains(name, "--") && !strings.Contains(name, "/*")
}

// Create returns the statement that declares f. It leaves out code in any language but SQL.
func (f *Function) Create() string {
	if f.Aggregate {
		return "CREATE AGGREGATE " + f.Name.String() + "(" + cmp.Or(f.Arguments, "*") + ") (sfunc = omitted, stype = " + f.Result + ")"
	}
	text := "CREATE FUNCTION " + f.Name.String() + "(" + f.Arguments + ") RETURNS " + f.Result + "\nLANGUAGE " + sqltext.Identifier(f.Language)
	if f.Language != "sql" {
		return text + " AS ''"
	}
	if f.Strict {
		text += " STRICT"
	}
	if f.SecurityDefiner {
		text += " SECURITY DEFINER"
	}
	for _, setting := range f.Settings {
		name, value, _ := strings.Cut(setting, "=")
		values := []string{value}
		if name == "search_path" && value != "" {
			values = new(sqltext.NewCursor("(" + value + ")")).Values()
		}
		text += "\nSET " + sqltext.Identifier(name) + " = " + strings.TrimSuffix(strings.TrimPrefix(sqltext.Literals(values), "("), ")")
	}
	if f.Body != "" {
		return text + "\n" + f.Body
	}
	quote := "$$"
	for strings.Index(f.Source+quote, quote) < len(f.Source) {
		quote = "$_" + quote[1:]
	}
	return text + "\nAS " + quote + f.Source + quote
}

func (o *Operator) create(function sqltext.Name) string {
	options := "function = " + function.String() + ", rightarg = " + o.Right
	if o.Left != "" {
		options += ", leftarg = " + o.Left
	}
	return "CREATE OPERATOR " + sqltext.Identifier(o.Name.Schema) + "." + o.Name.Name + " (" + options + ")"
}
