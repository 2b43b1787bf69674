package schema

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/internal/statistics"
)

func sortedByName[T any](items []T, name func(T) sqltext.Name) []T {
	return slices.SortedFunc(slices.Values(items), func(a, b T) int { return name(a).Compare(name(b)) })
}

func enumName(enum *sqltype.Def) sqltext.Name {
	return sqltext.Name{Schema: enum.Schema, Name: enum.Name}
}

// Render returns the database as SQL. Equal databases give equal text.
func (d *Database) Render() string {
	var statements []string
	collations := d.usedCollations()
	for _, schema := range d.schemas(collations) {
		statements = append(statements, "CREATE SCHEMA "+sqltext.Identifier(schema))
	}
	for _, collation := range collations {
		statements = append(statements, collation.create())
	}
	for _, enum := range sortedByName(d.Enums, enumName) {
		statements = append(statements, "CREATE TYPE "+enumName(enum).String()+" AS ENUM "+sqltext.Literals(enum.Labels))
	}
	tables := sortedByName(d.Tables, func(t *Table) sqltext.Name { return t.Name })
	statements = append(statements, d.definitions(tables)...)
	for _, table := range tables {
		for _, parent := range table.Parents {
			statements = append(statements, table.attach(parent))
		}
	}
	for _, name := range slices.SortedFunc(slices.Values(d.Sequences), sqltext.Name.Compare) {
		statements = append(statements, "CREATE SEQUENCE "+name.String())
	}
	statements = append(statements, d.functions()...)
	for _, view := range d.Views {
		statements = append(statements, view.create())
	}
	if len(statements) == 0 {
		return d.Facts.Comment()
	}
	return d.Facts.Comment() + d.searchPath() + strings.Join(statements, ";\n\n") + ";\n"
}

func (d *Database) usedCollations() []Collation {
	used := slices.Concat(d.Collations, d.typeCollations())
	for _, table := range d.Tables {
		for _, column := range table.Columns {
			if column.Collation != nil && !column.Dropped {
				used = append(used, *column.Collation)
			}
		}
	}
	used = slices.DeleteFunc(used, func(c Collation) bool {
		return c.Name.Schema == sqltext.Catalog && slices.Contains([]string{"C", "POSIX", "default"}, c.Name.Name)
	})
	used = sortedByName(used, func(c Collation) sqltext.Name { return c.Name })
	return slices.CompactFunc(used, func(a, b Collation) bool { return a.Name == b.Name })
}

func (d *Database) schemas(collations []Collation) []string {
	used := map[string]bool{}
	for _, collation := range collations {
		used[collation.Name.Schema] = true
	}
	for _, schema := range d.typeSchemas() {
		used[schema] = true
	}
	for _, enum := range d.Enums {
		used[enum.Schema] = true
	}
	for _, table := range d.Tables {
		used[table.Name.Schema] = true
	}
	for _, name := range d.Sequences {
		used[name.Schema] = true
	}
	for _, view := range d.Views {
		used[view.Name.Schema] = true
	}
	for _, f := range d.Functions {
		used[f.Name.Schema] = true
	}
	delete(used, "public")
	delete(used, sqltext.Catalog)
	return slices.Sorted(maps.Keys(used))
}

func (c *Collation) create() string {
	provider := "libc"
	switch c.Provider {
	case 'i':
		provider = "icu"
	case 'b':
		provider = "builtin"
	}
	options := "provider = " + provider + ", locale = " + sqltext.Literal(c.Locale)
	if provider == "libc" && c.Ctype != "" && c.Ctype != c.Locale {
		options = "provider = libc, lc_collate = " + sqltext.Literal(c.Locale) + ", lc_ctype = " + sqltext.Literal(c.Ctype)
	}
	if c.Rules != "" {
		options += ", rules = " + sqltext.Literal(c.Rules)
	}
	if c.Nondeterministic {
		options += ", deterministic = false"
	}
	if c.Name.Schema == sqltext.Catalog {
		return "CREATE COLLATION IF NOT EXISTS " + sqltext.Catalog + "." + c.Name.String() + " (" + options + ")"
	}
	return "CREATE COLLATION " + c.Name.String() + " (" + options + ")"
}

func (t *Table) create(detail statistics.Detail) string {
	var elements []string
	for _, column := range t.Columns {
		if !column.Dropped {
			elements = append(elements, "\n    "+column.definition(column.Type.SQL()))
		}
	}
	if len(t.PrimaryKey) > 0 {
		elements = append(elements, "\n    PRIMARY KEY "+sqltext.Identifiers(t.PrimaryKey))
	}
	text := "CREATE TABLE " + t.Name.String() + " (" + t.layout()
	if t.Rows >= 1 && t.Rows < 1<<62 {
		text += fmt.Sprintf("\n    -- specialize:rows %.0f", t.Rows)
	}
	for _, column := range t.Columns {
		text += column.Statistics.Comment(column.Type, detail)
	}
	text += strings.Join(elements, ",") + "\n)"
	if t.KeySQL != "" {
		text += " PARTITION BY " + t.KeySQL
	}
	return text
}

func (t *Table) layout() string {
	if len(t.Columns) == 0 {
		return ""
	}
	text := []byte("\n    -- specialize:layout")
	for _, column := range t.Columns {
		text = append(text, ' ')
		if column.Dropped {
			text = append(text, "dropped:"...)
		}
		switch {
		case column.Length == 0:
			return ""
		case column.Length < 0:
			text = append(text, "var"...)
		default:
			text = strconv.AppendInt(text, int64(column.Length), 10)
		}
		text = strconv.AppendInt(append(text, ':'), int64(column.Align), 10)
	}
	return string(text)
}

func (c *Column) definition(typeName string) string {
	text := sqltext.Identifier(c.Name) + " " + typeName
	if c.Collation != nil {
		text += " COLLATE " + c.Collation.Name.String()
	}
	if c.Generated {
		kind := "STORED"
		if c.Virtual {
			kind = "VIRTUAL"
		}
		text += " GENERATED ALWAYS AS (" + c.Expression + ") " + kind
	}
	if c.NotNull {
		text += " NOT NULL"
	}
	return text
}

func (t *Table) attach(parent sqltext.Name) string {
	if t.BoundSQL == "" {
		return "ALTER TABLE " + t.Name.String() + " INHERIT " + parent.String()
	}
	return "ALTER TABLE " + parent.String() + " ATTACH PARTITION " + t.Name.String() + " " + t.BoundSQL
}

func (v *View) create() string {
	text := "CREATE VIEW " + v.Name.String()
	if len(v.Columns) > 0 {
		text += " " + sqltext.Identifiers(v.Columns)
	}
	return text + " AS\n" + v.Query
}
