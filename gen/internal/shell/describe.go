package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/check"
	"github.com/pgspecialize/specialize/gen/internal/driver"
	"github.com/pgspecialize/specialize/internal/inventory"
	"github.com/pgspecialize/specialize/internal/runflags"
	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/internal/suggest"
)

// pattern is psql's: up to three names, in which * and ? are wild outside double quotes.
type pattern []*regexp.Regexp

func parsePattern(text string) (p pattern) {
	part := ""
	for _, token := range regexp.MustCompile(`(?s)"(?:[^"]|"")*"|.`).FindAllString(strings.ToValidUTF8(text, "?")+".", -1) {
		switch {
		case token == ".":
			p, part = append(p, regexp.MustCompile("(?s)^"+part+"$")), ""
		case token == "*":
			part += ".*"
		case token == "?":
			part += "."
		case len(token) == 1:
			part += regexp.QuoteMeta(strings.ToLower(token))
		default:
			part += regexp.QuoteMeta(unquoted(token))
		}
	}
	return p
}

// matches takes a pattern of two names for either a schema's or an attached source's.
func (p pattern) matches(source string, name catalog.Name) bool {
	switch named := p[len(p)-1].MatchString(name.Name); len(p) {
	case 1:
		return named
	case 2:
		return named && p[0].MatchString(cmp.Or(source, name.Schema))
	default:
		return named && len(p) == 3 && p[0].MatchString(source) && p[1].MatchString(name.Schema)
	}
}

// lister returns the command that lists relations of some kinds, or with none, of all.
func lister(kinds ...inventory.Kind) func(*shell, context.Context, []string) error {
	return func(s *shell, ctx context.Context, args []string) error {
		relations, err := s.session.Relations(ctx)
		if err != nil {
			return err
		}
		wanted := parsePattern(append(args, "*")[0])
		relations = slices.DeleteFunc(relations, func(r driver.Relation) bool {
			return kinds != nil && !slices.Contains(kinds, r.Kind) || !wanted.matches(r.Source, r.Name)
		})
		return errors.Join(append(driver.Problems(relations), s.print(driver.ListRelations(relations), "", nil))...)
	}
}

func (s *shell) listDatabases(ctx context.Context, _ []string) error {
	names, err := s.session.Databases(ctx)
	if err != nil {
		return err
	} else if len(names) == 0 {
		fmt.Fprintln(s.messages, "The source holds one database, and does not name it.")
	}
	listing := runflags.Listing{Headings: []runflags.Heading{{Name: "database"}}}
	for _, name := range names {
		listing.Rows = append(listing.Rows, []runflags.Cell{{Text: name}})
	}
	return s.print(listing, "", nil)
}

// catalogsOf returns the main source's and then the attached ones'.
func catalogsOf(schemas *driver.Schemas) []*catalog.Catalog {
	all := []*catalog.Catalog{schemas.Catalog}
	for _, name := range slices.Sorted(maps.Keys(schemas.Attached)) {
		all = append(all, schemas.Attached[name])
	}
	return all
}

func (s *shell) describe(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return lister()(s, ctx, nil)
	}
	schemas, err := s.session.Schemas(ctx, true)
	if err != nil {
		return err
	}
	var known []string
	wanted, found := parsePattern(args[0]), false
	for _, cat := range catalogsOf(schemas) {
		for _, name := range cat.Relations.Names() {
			known = append(known, name.Name)
			if wanted.matches(cat.Name, name) && (cat.Name == "" || len(wanted) > 1) {
				if err := s.describeTable(cat, cat.Relations[name], schemas.Kind(cat.Relations[name])); err != nil {
					return err
				}
				found = true
			}
		}
	}
	if !found {
		return fmt.Errorf("no table or view is named %s%s", args[0], suggest.Hint(args[0], known))
	}
	return nil
}

func (s *shell) describeTable(cat *catalog.Catalog, table *catalog.Table, kind inventory.Kind) error {
	columns, err := columnsOf(cat, table)
	notes := notesOn(table, columns)
	if err != nil {
		columns, notes = untypedColumns(cat, table), []string{"Cannot be read: " + err.Error()}
	}
	listing := runflags.Listing{Headings: []runflags.Heading{{Name: "column"}, {Name: "type"}, {Name: "collation"}, {Name: "nullable"}}}
	for _, c := range columns {
		nullable := ""
		if c.NotNull {
			nullable = "not null"
		}
		listing.Rows = append(listing.Rows, []runflags.Cell{{Text: c.Name}, {Text: typeOf(c)}, {Text: c.Collation.Locale}, {Text: nullable}})
	}
	return s.print(listing, strings.ToUpper(string(kind[:1]))+string(kind[1:])+" "+fullName(table), notes)
}

func columnsOf(cat *catalog.Catalog, table *catalog.Table) ([]*catalog.Column, error) {
	if table.View != nil {
		return check.Describe(cat, table)
	}
	return slices.DeleteFunc(slices.Clone(table.Columns), func(c *catalog.Column) bool { return c.Dropped }), nil
}

// untypedColumns returns what is known of a view whose query is not supported.
func untypedColumns(cat *catalog.Catalog, view *catalog.Table) (columns []*catalog.Column) {
	database, _ := cat.Facts() // without them, no column is known
	for _, r := range database.Relations {
		if cat.Relations[r.Name] == view {
			for _, values := range r.Columns {
				columns = append(columns, &catalog.Column{Name: values["column_name"]})
			}
		}
	}
	return columns
}

// typeOf spells a column's type as psql does.
func typeOf(c *catalog.Column) string {
	if c.Type == (sqltype.Type{}) {
		return ""
	}
	element := c.Type.Element()
	name, brackets := element.String(), strings.TrimPrefix(c.Type.String(), element.String())
	if precise, zone, ok := strings.Cut(name, " with"); ok && element.Def == nil { // time zone
		return precise + element.ModifierSQL() + " with" + zone + brackets
	}
	return name + element.ModifierSQL() + brackets
}

func fullName(table *catalog.Table) string {
	name := sqltext.Identifier(table.Schema) + "." + sqltext.Identifier(table.Name)
	if table.Source != nil {
		return sqltext.Identifier(table.Source.Name) + "." + name
	}
	return name
}

// notesOn returns the lines that go under a table's columns.
func notesOn(table *catalog.Table, columns []*catalog.Column) (notes []string) {
	note := func(heading string, items []string) {
		if items != nil {
			notes = append(notes, heading+": "+strings.Join(items, ", "))
		}
	}
	var key, generated []string
	if table.HasPrimaryKey {
		for _, c := range table.Unique[0] {
			key = append(key, sqltext.Identifier(c.Name))
		}
	}
	note("Primary key", key)
	for _, c := range columns {
		if c.Generated != nil {
			generated = append(generated, sqltext.Identifier(c.Name))
		}
		if c.Type.Kind == sqltype.Enum {
			note("Labels of "+sqltext.Identifier(c.Name), c.Type.Labels())
		}
	}
	note("Generated", generated)
	parents, children := "Inherits", "Child tables"
	if table.Bound != nil {
		parents = "Partition of"
	}
	if table.Partitioning != nil {
		children = "Partitions"
	}
	note(parents, fullNames(table.Parents))
	note(children, fullNames(table.Children))
	if table.Unusable != "" {
		note("Cannot be read", []string{table.Unusable})
	}
	return notes
}

func fullNames(tables []*catalog.Table) (names []string) {
	for _, table := range tables {
		names = append(names, fullName(table))
	}
	return names
}
