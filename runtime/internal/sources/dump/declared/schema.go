// Package declared learns a dump's tables from the statements that pg_dump writes.
//
// It relies on their regularity: every name is qualified, every type is in its
// canonical spelling, and whatever a statement uses has been created before.
package declared

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// maxSize bounds the statements that are kept, all together.
const maxSize = 1 << 30

// Schema is the tables of one database. Once built it is only read.
type Schema struct {
	Context
	marked sync.Once // for markElsewhere

	statements []statement
	size       int

	tables       map[table.Name]*relation
	types        map[sqltext.Name]schema.Column
	composites   map[sqltext.Name][]schema.Column
	materialized map[table.Name]bool
	// unfinished has the views that stand as placeholders, because their real
	// definitions depend on something that is created after the data.
	unfinished map[sqltext.Name]bool
}

// statement is one that belongs in the DDL.
type statement struct {
	text        string
	table       *relation    // that it creates, if any
	placeholder sqltext.Name // of the view that it stands in for, if any
}

// New returns an empty schema.
func New() *Schema {
	return &Schema{
		tables:       map[table.Name]*relation{},
		types:        map[sqltext.Name]schema.Column{},
		composites:   map[sqltext.Name][]schema.Column{},
		materialized: map[table.Name]bool{},
		unfinished:   map[sqltext.Name]bool{},
	}
}

// Empty reports whether no statement has shaped the schema, as in a data-only dump.
func (s *Schema) Empty() bool { return len(s.statements) == 0 }

// Unfinished reports whether a view's definition is still to come.
func (s *Schema) Unfinished() bool { return len(s.unfinished) > 0 }

// Add takes note of a statement, if it is of a kind that matters.
func (s *Schema) Add(text string) error {
	if strings.HasPrefix(text, "SELECT pg_catalog.binary_upgrade_") {
		return errors.New("a dump made with --binary-upgrade cannot be read: make one without")
	}
	s.Follow(text)
	if !strings.HasPrefix(text, "CREATE ") && !strings.HasPrefix(text, "ALTER ") {
		return nil
	}
	kept := statement{text: text}
	keep, err := s.apply(sqltext.NewCursor(text), &kept)
	if err != nil || !keep {
		return err
	}
	if s.size += len(text); s.size > maxSize {
		return fmt.Errorf("the schema is larger than the limit of %d MB", maxSize>>20)
	}
	s.statements = append(s.statements, kept)
	return nil
}

func (s *Schema) apply(t sqltext.Cursor, kept *statement) (keep bool, err error) {
	switch {
	case t.Accept("create table"), t.Accept("create unlogged table"):
		kept.table, err = s.createTable(t, false)
	case t.Accept("create foreign table"):
		kept.table, err = s.createTable(t, true)
	case t.Accept("alter table"), t.Accept("alter foreign table"):
		return s.alterTable(t)
	case t.Accept("create type"):
		s.createType(t)
	case t.Accept("create domain"):
		s.createDomain(t)
	case t.Accept("create view"):
		if name := t.Name(); isPlaceholder(kept.text, t) {
			kept.placeholder, s.unfinished[name] = name, true
		}
	case t.Accept("create or replace view"):
		name := t.Name()
		if delete(s.unfinished, name); isPlaceholder(kept.text, t) {
			return false, nil // --clean uses one to untie a view before dropping it
		}
	case t.Accept("create materialized view"):
		s.materialized[schema.TableName(t.Name())] = true
	default:
		return t.Accept("create schema") || t.Accept("create collation"), nil
	}
	return true, err
}

// isPlaceholder goes by layout: the server indents the SELECT of a real view,
// and pg_dump does not indent its own.
func isPlaceholder(text string, t sqltext.Cursor) bool {
	return len(t) > 0 && t[0].Is("as") && strings.HasPrefix(text[t[0].End():], "\nSELECT")
}

func (s *Schema) alterTable(t sqltext.Cursor) (keep bool, err error) {
	t.Accept("only")
	r := s.tables[schema.TableName(t.Name())]
	switch {
	case r == nil:
		return false, nil
	case t.Accept("attach partition"):
		return s.attach(r, t)
	case t.Accept("add constraint"):
		t.Take()
		return t.Accept("primary key"), nil
	case t.Accept("alter column"):
		t.Take()
		return t.Accept("set not null"), nil
	}
	return false, nil
}

// AddsChild reports whether a statement gives a table a partition or an inheritor.
func AddsChild(text string) bool {
	if !strings.Contains(text, "ATTACH PARTITION") && !strings.Contains(text, "INHERITS") {
		return false
	}
	t := sqltext.NewCursor(text)
	return t.Accept("alter table") && t.Find("attach partition") || t.Accept("create") && t.Find("inherits (")
}
