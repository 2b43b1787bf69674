package declared

import (
	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
)

func (s *Schema) createType(t sqltext.Cursor) {
	switch name := t.Name(); {
	case t.Accept("as enum"):
		var labels []string
		for _, label := range t.List() {
			labels = append(labels, label[0].Value())
		}
		s.types[name] = schema.Column{Type: sqltype.EnumOf(name, labels)}
	case t.Accept("as") && t.Peek().Is("("):
		s.composites[name] = s.readColumns(t.List())
	}
}

func (s *Schema) createDomain(t sqltext.Cursor) {
	name := t.Name()
	t.Accept("as")
	s.types[name] = s.readType(&t)
}

// readType consumes a type, and returns a column of it with domains resolved.
// The column has the collation of any COLLATE clause in what follows.
func (s *Schema) readType(t *sqltext.Cursor) (column schema.Column) {
	typ := sqltype.Read(t, func(name sqltext.Name) sqltype.Type {
		defined, found := s.types[name]
		if !found {
			return sqltype.Named(name)
		}
		column = defined
		return defined.Type
	})
	column.Type = typ
	if rest := *t; rest.Find("collate") {
		column.Collation = &schema.Collation{Name: rest.Name()}
	}
	return column
}
