package declared

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

const maxColumns = 1600 // PostgreSQL's own limit

// Table is a table with its inherited columns.
type Table struct {
	schema.Table
	// ID tells it from any other that has had its name, and is the same at each reading of the statements.
	ID       int
	Defaults map[string]Default // by column
	Unique   [][]string
	// ReferencedBy has the foreign keys that point at it.
	ReferencedBy []ForeignKey
	PartitionOf  *Table

	// Filled says that a script may have put rows in it.
	Filled      bool
	TriggersOff bool

	children  []*Table
	sequences []sqltext.Name // that go when it does
	foreign   bool
	listStart int // the offset after the parenthesis that opens its columns, or 0
}

// ForeignKey is one of a table, and says which changes at its other end change that table too.
type ForeignKey struct {
	Table              *Table
	OnUpdate, OnDelete bool
}

// Refuse makes the table unreadable. The first reason stands.
func (r *Table) Refuse(reason error) { r.Unreadable = cmp.Or(r.Unreadable, reason) }

// Family returns the table and its descendants.
func (r *Table) Family() []*Table {
	return table.Family(r, func(t *Table) []*Table { return t.children })
}

// Column returns the position of a column, or -1.
func (r *Table) Column(name string) int {
	return slices.IndexFunc(r.Columns, func(c schema.Column) bool { return c.Name == name })
}

// lacks notes that the dump does not have an ancestor or a row type.
func (s *Schema) lacks(r *Table, absent sqltext.Name) {
	r.Refuse(fmt.Errorf("table %s takes columns from %s, which is not in the dump", r.Name, s.NewName(absent)))
}

type tableKind uint8

const (
	ordinary tableKind = iota
	foreign
	temporary
)

func acceptCreateTable(t *sqltext.Cursor) (kind tableKind, ok bool) {
	rest := *t
	if !rest.Accept("create") {
		return kind, false
	}
	rest.AcceptAny("global", "local", "unlogged")
	if rest.AcceptAny("temp", "temporary") {
		kind = temporary
	} else if rest.Accept("foreign") {
		kind = foreign
	}
	ok = rest.Accept("table")
	if ok {
		*t = rest
	}
	return kind, ok
}

// MakeProvisional lets later statements create the tables so far anew. It returns the last of their IDs.
func (s *Schema) MakeProvisional() int {
	s.provisional = s.created
	return s.created
}

// createTable returns nil for a table that exists, if the statement allows for that.
func (s *Schema) createTable(t sqltext.Cursor, kind tableKind) (*Table, error) {
	optional := t.Accept("if not exists")
	s.created++
	r := &Table{Table: schema.Table{Name: s.NewName(t.Name())}, ID: s.created, Defaults: map[string]Default{}, foreign: kind == foreign}
	if kind == temporary {
		r.Name.Schema = temporarySchema
	}
	if old := s.tables[schema.TableName(r.Name)]; old != nil && old.ID <= s.provisional {
		s.dropTable(old)
	}
	if exists := s.tables[schema.TableName(r.Name)] != nil; exists && optional {
		return nil, nil
	} else if exists {
		return nil, fmt.Errorf("table %s is created twice", r.Name)
	}
	s.tables[schema.TableName(r.Name)] = r
	switch {
	case t.Has("as"):
		r.Filled = true
		r.Refuse(fmt.Errorf("table %s is made by a query, which is not executed", r.Name))
	case t.Accept("of"):
		name := t.Name()
		columns, found := s.composites[s.resolve(name, keyOf(s.composites))]
		r.merge(columns...)
		if !found {
			s.lacks(r, name)
		}
		s.addElements(r, t.List(), true)
	case t.Accept("partition of"):
		name := t.Name()
		parent := s.Table(name)
		if parent == nil {
			s.lacks(r, name)
			break
		}
		r.inherit(parent)
		s.addElements(r, t.List(), true)
		if err := s.attach(parent, r, t); err != nil {
			return nil, err
		}
	case t.Peek().Is("("):
		r.listStart = t[0].End()
		elements := t.List()
		if t.Accept("inherits") {
			s.addParents(r, t.List())
		}
		s.addElements(r, elements, false)
	default:
		return nil, fmt.Errorf("table %s is declared without its columns", r.Name)
	}
	if len(r.Columns) > maxColumns {
		return nil, fmt.Errorf("table %s has more than %d columns", r.Name, maxColumns)
	}
	if t.Find("partition by") {
		r.Key = r.readKey(t)
	}
	return r, nil
}

func (s *Schema) addParents(r *Table, parents []sqltext.Cursor) {
	for _, element := range parents {
		name := element.Name()
		if parent := s.Table(name); parent == nil || parent == r {
			s.lacks(r, name)
		} else {
			r.inherit(parent)
			parent.adopt(r)
		}
	}
}

func (r *Table) adopt(child *Table) {
	r.Children, r.children = append(r.Children, &child.Table), append(r.children, child)
}

func (r *Table) inherit(parent *Table) {
	r.Refuse(parent.Unreadable)
	for _, c := range parent.Columns {
		inherited := column{c, parent.Defaults[c.Name]}
		if inherited.identity && parent.Key == nil {
			inherited.Default = Default{}
		}
		r.merge(inherited)
	}
}

// merge adds the columns whose names are new, and lets the others add to what is known.
func (r *Table) merge(columns ...column) {
	for _, c := range columns {
		if i := r.Column(c.Name); i >= 0 {
			old := &r.Columns[i]
			old.Generated, old.Expression = old.Generated || c.Generated, cmp.Or(c.Expression, old.Expression)
			old.NotNull = old.NotNull || c.NotNull
		} else if len(r.Columns) <= maxColumns {
			r.Columns = append(r.Columns, c.Column)
		}
		r.Defaults[c.Name] = cmp.Or(c.Default, r.Defaults[c.Name])
	}
}

// addElements reads what stands in a CREATE TABLE's parentheses. The columns
// of a typed table or a partition have options but no types.
func (s *Schema) addElements(r *Table, elements []sqltext.Cursor, untyped bool) {
	for _, t := range elements {
		switch {
		case isConstraint(t):
			s.addConstraint(r, t)
		case t.Accept("like"):
			s.addLike(r, t)
		case untyped:
			c := column{Column: schema.Column{Name: t.Take().Value()}}
			s.readOptions(r, &c, t)
			if r.Column(c.Name) >= 0 {
				r.merge(c)
			}
		default:
			r.merge(s.readColumn(r, t))
		}
	}
}

func (s *Schema) addLike(r *Table, t sqltext.Cursor) {
	name := t.Name()
	model := s.Table(name)
	if model == nil {
		s.lacks(r, name)
		return
	}
	includes := func(what string) bool {
		return t.Has("including "+what) || t.Has("including all") && !t.Has("excluding "+what)
	}
	for _, original := range model.Columns {
		c := column{original, model.Defaults[original.Name]}
		c.Generated = c.Generated && includes("generated")
		switch {
		case c.identity && includes("identity"):
			c.Sequence = s.ownSequence(r, c.Name, c.Sequence.restarted())
		case c.identity || !includes("defaults"):
			c.Default = Default{}
		}
		r.merge(c)
	}
	if includes("indexes") {
		r.Unique = append(r.Unique, model.Unique...)
	}
}

// isConstraint relies on words that are reserved, so that no unquoted column has such a name.
func isConstraint(t sqltext.Cursor) bool {
	return t.AcceptAny("constraint", "not", "check", "primary", "unique", "foreign", "exclude using", "exclude (")
}

func (s *Schema) addConstraint(r *Table, t sqltext.Cursor) (primary bool) {
	if t.Accept("constraint") {
		t.Take()
	}
	primary = t.Accept("primary key")
	if primary || t.Accept("unique") {
		if key := t.Values(); key != nil && !t.Has("deferred") {
			r.Unique = append(r.Unique, key)
		}
	} else if t.Find("references") {
		s.addForeignKey(r, t)
	}
	return primary
}

func (s *Schema) addForeignKey(r *Table, t sqltext.Cursor) {
	if target := s.Table(t.Name()); target != nil {
		acts := func(event string) bool { return t.Has("on "+event+" cascade") || t.Has("on "+event+" set") }
		target.ReferencedBy = append(target.ReferencedBy, ForeignKey{r, acts("update"), acts("delete")})
	}
}
