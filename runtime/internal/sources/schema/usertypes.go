package schema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// Composite is a composite type that is no table's.
type Composite struct {
	Name    sqltext.Name
	Columns []Column
}

// Range is a user's range type.
type Range struct {
	Type      sqltype.Type
	Collation *Collation
	// Class is the subtype's operator class, unless that is the default, and
	// Canonical the canonical function, if there is one.
	Class, Canonical *sqltext.Name
}

// Domain is a domain, for casts to it.
type Domain struct {
	Name      sqltext.Name
	Base      Resolved
	Collation *Collation
	NotNull   bool
	Checks    []Check
}

// Check is a domain's constraint.
type Check struct{ Name, Expression string }

// definition is a statement that creates something, and the names of the types that it needs.
type definition struct {
	name  string
	sql   string
	needs []string
}

// definitions returns the statements that create tables and types other than enums, each after those it needs.
func (d *Database) definitions(tables []*Table) []string {
	var all []definition
	for _, r := range d.Ranges {
		single := r.Type.SQL()
		all = append(all, definition{single, r.create(), []string{r.Type.Def.Subtype.Element().SQL()}},
			definition{r.Type.Partner().SQL(), "", []string{single}})
	}
	for _, c := range d.Composites {
		needs := typeNames(c.Columns)
		for _, column := range c.Columns {
			needs = append(needs, strings.TrimSuffix(column.Domain, "[]"))
		}
		all = append(all, definition{c.Name.String(), c.create(), needs})
	}
	for _, domain := range d.Domains {
		all = append(all, definition{domain.Name.String(), domain.create(), []string{strings.TrimSuffix(domain.Base.Spelling(), "[]")}})
	}
	slices.SortFunc(all, func(a, b definition) int { return strings.Compare(a.name, b.name) })
	for _, t := range tables {
		all = append(all, definition{t.Name.String(), t.create(d.Detail), typeNames(t.Columns)})
	}
	return inOrder(all)
}

func inOrder(all []definition) (statements []string) {
	pending := map[string]definition{}
	for _, one := range all {
		pending[one.name] = one
	}
	var add func(name string)
	add = func(name string) {
		one := pending[name]
		delete(pending, name)
		for _, need := range one.needs {
			add(need)
		}
		if one.sql != "" {
			statements = append(statements, one.sql)
		}
	}
	for _, one := range all {
		add(one.name)
	}
	return statements
}

func typeNames(columns []Column) (names []string) {
	for _, c := range columns {
		if c.Type.Def != nil {
			names = append(names, c.Type.Element().SQL())
		}
	}
	return names
}

// typeSchemas returns the schema of each type that definitions creates.
func (d *Database) typeSchemas() (schemas []string) {
	for _, r := range d.Ranges {
		schemas = append(schemas, r.Type.Def.Schema, r.Type.Partner().Def.Schema)
	}
	for _, c := range d.Composites {
		schemas = append(schemas, c.Name.Schema)
	}
	for _, domain := range d.Domains {
		schemas = append(schemas, domain.Name.Schema)
	}
	return schemas
}

// typeCollations returns the collations that those types name.
func (d *Database) typeCollations() (used []Collation) {
	add := func(c *Collation) {
		if c != nil {
			used = append(used, *c)
		}
	}
	for _, r := range d.Ranges {
		add(r.Collation)
	}
	for _, c := range d.Composites {
		for _, column := range c.Columns {
			add(column.Collation)
		}
	}
	for _, domain := range d.Domains {
		add(domain.Collation)
	}
	return used
}

func (c *Composite) create() string {
	var fields []string
	for _, column := range c.Columns {
		if !column.Dropped {
			fields = append(fields, "\n    "+column.definition(cmp.Or(column.Domain, column.Type.SQL())))
		}
	}
	return "CREATE TYPE " + c.Name.String() + " AS (" + strings.Join(fields, ",") + "\n)"
}

func (r *Range) create() string {
	options := "subtype = " + r.Type.Def.Subtype.SQL() + ", multirange_type_name = " + r.Type.Partner().SQL()
	if r.Collation != nil {
		options += ", collation = " + r.Collation.Name.String()
	}
	if r.Class != nil {
		options += ", subtype_opclass = " + r.Class.String()
	}
	if r.Canonical != nil {
		options += ", canonical = " + r.Canonical.String()
	}
	return "CREATE TYPE " + r.Type.SQL() + " AS RANGE (" + options + ")"
}

func (d *Domain) create() string {
	text := "CREATE DOMAIN " + d.Name.String() + " AS " + d.Base.Spelling()
	if d.Collation != nil {
		text += " COLLATE " + d.Collation.Name.String()
	}
	if d.NotNull {
		text += " NOT NULL"
	}
	for _, check := range slices.SortedFunc(slices.Values(d.Checks), func(a, b Check) int { return strings.Compare(a.Name, b.Name) }) {
		text += "\n    CONSTRAINT " + sqltext.Identifier(check.Name) + " CHECK (" + check.Expression + ")"
	}
	return text
}
