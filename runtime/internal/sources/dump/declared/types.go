package declared

import (
	"fmt"
	"slices"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
)

func (s *Schema) createType(t sqltext.Cursor) {
	switch name := s.NewName(t.Name()); {
	case t.Accept("as enum"):
		s.define(name, sqltype.EnumOf(name, t.Values()))
	case t.Accept("as") && t.Peek().Is("("):
		var columns []schema.Column
		s.composites[name] = nil
		for _, element := range t.List() {
			c := s.readColumn(&Table{}, element)
			s.composites[name], columns = append(s.composites[name], c), append(columns, c.Column)
		}
		s.define(name, rowType(name, columns))
	case t.Accept("range"): // after AS
		s.createRange(name, t.List())
	}
}

func (s *Schema) define(name sqltext.Name, t sqltype.Type) {
	s.types[name] = column{Column: schema.Column{Type: t}}
}

func rowType(name sqltext.Name, columns []schema.Column) sqltype.Type {
	fields := make([]sqltype.Field, len(columns))
	for i, c := range columns {
		fields[i] = sqltype.Field{Name: c.Name, Type: c.Type}
	}
	return sqltype.RowOf(name, fields)
}

func (s *Schema) createRange(name sqltext.Name, options []sqltext.Cursor) {
	subtype, multirange := sqltype.Named(name), sqltype.MultirangeName(name)
	for _, option := range options {
		if option.Accept("subtype =") {
			subtype = s.readType(&option).Type
		} else if option.Accept("multirange_type_name =") {
			multirange = s.NewName(option.Name())
		}
	}
	t := sqltype.RangeOf(name, multirange, subtype)
	s.define(name, t)
	s.define(multirange, t.Partner())
}

func (s *Schema) createDomain(t sqltext.Cursor) {
	name := s.NewName(t.Name())
	t.Accept("as")
	domain := s.readType(&t)
	s.readOptions(&Table{}, &domain, t)
	s.types[name] = domain
}

// alterType follows changes to an enum's labels.
func (s *Schema) alterType(t sqltext.Cursor) (keep bool) {
	enum := s.types[s.resolve(t.Name(), keyOf(s.types))].Type
	if enum.Kind != sqltype.Enum {
		return false
	}
	labels := &enum.Def.Labels
	switch {
	case t.AcceptAny("add value if not exists", "add value"):
		label, at := t.Take().Value(), len(*labels)
		if t.Accept("before") {
			at = max(0, slices.Index(*labels, t.Take().Value()))
		} else if t.Accept("after") {
			at = slices.Index(*labels, t.Take().Value()) + 1
		}
		if !slices.Contains(*labels, label) {
			*labels = slices.Insert(*labels, at, label)
		}
	case t.Accept("rename value"):
		if at := slices.Index(*labels, t.Take().Value()); at >= 0 && t.Accept("to") {
			(*labels)[at] = t.Take().Value()
		}
		for _, r := range s.tablesUsing(enum) {
			s.reshape(r, "ALTER TYPE")
		}
	default:
		return false
	}
	return true
}

func (s *Schema) tablesUsing(typ sqltype.Type) []*Table {
	return slices.DeleteFunc(s.Tables(), func(r *Table) bool {
		return !slices.ContainsFunc(r.Columns, func(c schema.Column) bool { return c.Type.Element() == typ.Element() })
	})
}

func (s *Schema) dropType(name sqltext.Name) {
	name = s.resolve(name, keyOf(s.types))
	if dropped, found := s.types[name]; found {
		for _, r := range s.tablesUsing(dropped.Type) {
			r.Refuse(fmt.Errorf("table %s may lose a column with type %s, which is dropped", r.Name, name))
		}
	}
	delete(s.types, name)
}

// readType consumes a type, and returns a column of it with domains resolved.
func (s *Schema) readType(t *sqltext.Cursor) (c column) {
	typ := sqltype.Read(t, func(name sqltext.Name) sqltype.Type {
		r := s.Table(name)
		name = s.resolve(name, keyOf(s.types))
		defined, found := s.types[name]
		if !found && r != nil {
			return rowType(r.Name, r.Columns)
		} else if !found {
			return sqltype.Named(name)
		}
		c = defined
		return defined.Type
	})
	if typ != c.Type { // a domain's default and constraints are not those of its arrays
		c.Default, c.NotNull = Default{}, false
	}
	c.Type = typ
	return c
}

// ReadType consumes a type.
func (s *Schema) ReadType(t *sqltext.Cursor) sqltype.Type { return s.readType(t).Type }
