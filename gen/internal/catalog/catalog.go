package catalog

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pgspecialize/specialize/internal/facts"
	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// Name is a name with its schema.
type Name = sqltext.Name

// Catalog is everything that DDL has defined.
type Catalog struct {
	Relations            Namespace[*Table]
	Sequences            Namespace[*Table]
	Types                Namespace[*UserType]
	Collations           Namespace[Collation]
	Functions, Operators Overloads

	// SearchPath is the database's setting, or nil if it is not known.
	SearchPath []string
	// FromSource says that the DDL is a source's, and not the user's own.
	FromSource bool
	// Facts returns what information_schema would show, and false if the DDL is too brief for that.
	Facts func() (facts.Database, bool)

	// StoredGenerated says that the source holds the values of stored generated columns.
	StoredGenerated bool

	// Attached are the catalogs of other sources, each of which has a Name and this one as its host.
	Attached map[string]*Catalog
	Name     string
	host     *Catalog

	opaque map[Name]*sqltype.Def // made on first use, so that equal types compare equal
	rows   rowTypes
}

// New returns an empty catalog.
func New() *Catalog {
	return &Catalog{
		Relations: Namespace[*Table]{}, Sequences: Namespace[*Table]{}, Types: Namespace[*UserType]{}, Collations: Namespace[Collation]{},
		Functions: Overloads{}, Operators: Overloads{}, Attached: map[string]*Catalog{},
		opaque: map[Name]*sqltype.Def{}, rows: rowTypes{map[*Table]sqltype.Type{}, map[string]sqltype.Type{}},
	}
}

// Namespace holds the objects of one kind.
type Namespace[T any] map[Name]T

// Find returns the full name of an object. An empty schema means public or,
// failing that, the only schema that has the name.
func (n Namespace[T]) Find(schema, name string) (Name, bool) {
	full := Name{Schema: cmp.Or(schema, "public"), Name: name}
	if _, ok := n[full]; ok || schema != "" {
		return full, ok
	}
	matches := 0
	for candidate := range n {
		if candidate.Name == name {
			full = candidate
			matches++
		}
	}
	if matches != 1 {
		return Name{}, false
	}
	return full, true
}

// Along returns the full name of the first object of a name in some schemas.
func (n Namespace[T]) Along(schemas []string, name string) (Name, bool) {
	for _, schema := range schemas {
		full := Name{Schema: schema, Name: name}
		if _, ok := n[full]; ok {
			return full, true
		}
	}
	return Name{}, false
}

// Names returns the objects' names, ordered by schema and then name.
func (n Namespace[T]) Names() []Name {
	return slices.SortedFunc(maps.Keys(n), Name.Compare)
}

// Table returns the table or view that Namespace.Find finds, or else the search path, or nil.
func (c *Catalog) Table(schema, name string) *Table {
	full, found := c.Relations.Find(schema, name)
	if !found && schema == "" {
		full, _ = c.Relations.Along(c.SearchPath, name)
	}
	return c.Relations[full]
}

// Sequence returns the sequence of a name as a table, or nil.
func (c *Catalog) Sequence(schema, name string) *Table {
	full, _ := c.Sequences.Find(schema, name)
	return c.Sequences[full]
}

// Tables returns every table and view, ordered by schema and then name.
func (c *Catalog) Tables() []*Table {
	var tables []*Table
	for _, name := range c.Relations.Names() {
		tables = append(tables, c.Relations[name])
	}
	return tables
}

// Column returns the column that has this name and is not dropped, or nil.
func (t *Table) Column(name string) *Column {
	for _, column := range t.Columns {
		if column.Name == name && !column.Dropped {
			return column
		}
	}
	return nil
}

// SplitName returns the last two parts of a qualified name.
func SplitName(names []string) (schema, name string) {
	if len(names) > 1 {
		schema = names[len(names)-2]
	}
	if len(names) > 0 {
		name = names[len(names)-1]
	}
	return schema, name
}

// QuotedName returns the table's name, with its schema, as SQL.
func (t *Table) QuotedName() string { return sqltext.Quote(t.Schema) + "." + sqltext.Quote(t.Name) }
