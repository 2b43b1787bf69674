// Package declared learns the tables of a dump or a script from its statements.
//
// It follows what decides a table's rows, and takes for granted that a server
// accepted the statements. The compiler reads them again, with a parser.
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

	statements   []statement
	size         int
	restorations []string // of statistics

	dumped          bool   // pg_dump wrote the statements
	text            string // of the statement being applied
	created         int    // tables so far
	provisional     int
	path, pathInDDL []string // the search path, and as the kept statements leave it

	tables       map[table.Name]*Table
	types        map[sqltext.Name]column
	composites   map[sqltext.Name][]column
	sequences    map[sqltext.Name]*Sequence
	materialized map[table.Name]bool
	// unfinished has the views that stand as placeholders, because their real
	// definitions depend on something that is created after the data.
	unfinished map[sqltext.Name]bool
}

// statement is one that belongs in the DDL.
type statement struct {
	text        string
	table       *Table       // that it creates, if any
	placeholder sqltext.Name // of the view that it stands in for, if any
}

// New returns an empty schema.
func New() *Schema {
	return &Schema{
		tables:       map[table.Name]*Table{},
		types:        map[sqltext.Name]column{},
		composites:   map[sqltext.Name][]column{},
		sequences:    map[sqltext.Name]*Sequence{},
		materialized: map[table.Name]bool{},
		unfinished:   map[sqltext.Name]bool{},
	}
}

// Empty reports whether no statement has shaped the schema, as in a data-only dump.
func (s *Schema) Empty() bool { return len(s.statements) == 0 }

// Unfinished reports whether a view's definition is still to come.
func (s *Schema) Unfinished() bool { return len(s.unfinished) > 0 }

// Add takes note of a statement of a dump, if it is of a kind that matters.
func (s *Schema) Add(text string) error {
	if strings.HasPrefix(text, "SELECT pg_catalog.binary_upgrade_") {
		return errors.New("a dump made with --binary-upgrade cannot be read: make one without")
	}
	if strings.HasPrefix(text, restoring) && s.size+len(text) < maxSize/2 {
		s.restorations, s.size = append(s.restorations, text), s.size+len(text)
	}
	s.dumped = true
	s.Follow(text)
	if verb, _ := sqltext.Next(text, 0); !verb.Is("create", "alter") {
		return nil
	}
	kept := statement{text: text}
	keep, err := s.apply(&kept)
	if err != nil || !keep {
		return err
	}
	s.size += len(text)
	if s.size > maxSize {
		return fmt.Errorf("the schema is larger than the limit of %d MB", maxSize>>20)
	}
	s.keepPath()
	s.statements = append(s.statements, kept)
	return nil
}

// Apply follows a statement of a script, which keeps its own DDL. It returns
// the table that the statement creates, if any.
func (s *Schema) Apply(text string) (*Table, error) {
	applied := statement{text: text}
	s.Follow(text)
	if t := sqltext.NewCursor(text); t.Accept("drop") {
		return nil, s.drop(t)
	}
	_, err := s.apply(&applied)
	return applied.table, err
}

func (s *Schema) apply(kept *statement) (keep bool, err error) {
	s.text = kept.text
	t := sqltext.NewCursor(kept.text)
	switch kind, createsTable := acceptCreateTable(&t); {
	case createsTable:
		kept.table, err = s.createTable(t, kind)
		return kept.table != nil, err
	case t.AcceptAny("alter table", "alter foreign table"):
		return s.alterTable(t)
	case t.Accept("create type"):
		s.createType(t)
	case t.Accept("alter type"):
		return s.alterType(t), nil
	case t.Accept("create domain"):
		s.createDomain(t)
	case t.AcceptAny("create sequence", "create unlogged sequence", "create temp sequence", "create temporary sequence"):
		s.createSequence(t)
		return false, nil
	case t.Accept("alter sequence"):
		t.Accept("if exists")
		s.Sequence(t.Name()).alter(t)
		return false, nil
	case !s.dumped && (t.Accept("alter domain") && t.Has("default") || t.Accept("alter schema") && t.Has("rename")):
		return false, errNotFollowed
	case s.dumped && t.Accept(`create rule "_RETURN" as on select to`):
		return s.turnIntoView(t, kept), nil
	case t.Accept("create view"):
		if name := s.NewName(t.Name()); isPlaceholder(kept.text, t) {
			kept.placeholder, s.unfinished[name] = name, true
		}
	case t.Accept("create or replace view"):
		name := s.NewName(t.Name())
		delete(s.unfinished, name)
		if isPlaceholder(kept.text, t) {
			return false, nil // --clean uses one to untie a view before dropping it
		}
	case t.AcceptAny("create function", "create or replace function"):
		return !t.Has("returns trigger") && !t.Has("returns event_trigger"), nil
	case t.AcceptAny("create aggregate", "create operator"):
		return !t.Peek().Is("class", "family"), nil
	case t.Accept("create materialized view"):
		t.Accept("if not exists")
		s.materialized[schema.TableName(s.NewName(t.Name()))] = true
	default:
		return t.Accept("create schema") && t.Peek().Value() != "public" || t.Accept("create collation"), nil
	}
	return true, nil
}

// isPlaceholder goes by layout: the server indents the SELECT of a real view,
// and pg_dump does not indent its own.
func isPlaceholder(text string, t sqltext.Cursor) bool {
	return len(t) > 0 && t[0].Is("as") && strings.HasPrefix(text[t[0].End():], "\nSELECT")
}

// turnIntoView follows the rule by which old dumps finish a view that began as a table.
func (s *Schema) turnIntoView(t sqltext.Cursor, rule *statement) (keep bool) {
	r := s.Table(t.Name())
	if r == nil || !t.Accept("do instead") || len(t) == 0 {
		return false
	}
	var nulls []string
	for _, c := range r.Columns {
		nulls = append(nulls, "NULL::"+c.Type.SQL()+" AS "+sqltext.Identifier(c.Name))
	}
	for i := range s.statements {
		if s.statements[i].table == r {
			s.statements[i] = statement{text: "CREATE VIEW " + r.Name.String() + " AS\nSELECT " + strings.Join(nulls, ", ") + ";"}
		}
	}
	delete(s.tables, schema.TableName(r.Name))
	rule.text = "CREATE OR REPLACE VIEW " + r.Name.String() + " AS\n " + rule.text[t[0].Start:]
	return true
}

// AddsChild reports whether a statement gives a table a partition or an inheritor.
func AddsChild(text string) bool {
	if !strings.Contains(text, "ATTACH PARTITION") && !strings.Contains(text, "INHERITS") && !strings.Contains(text, "PARTITION OF") {
		return false
	}
	t := sqltext.NewCursor(text)
	return t.Accept("alter table") && t.Find("attach partition") || t.Accept("create") && (t.Has("inherits (") || t.Has("partition of"))
}
