package load

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/declared"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/script"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// piece is a statement of the DDL, which is a script without its rows.
type piece struct {
	before, text string // before has space and comments
	unfinished   bool   // it has no semicolon
	table        *declared.Table

	subject          sqltext.Name // the table, view or type that it creates or alters
	isType, setsPath bool
}

func (p *piece) describe(kind sqltext.Token, schema *declared.Schema, name sqltext.Name) {
	p.isType = kind.Is("type", "domain", "collation", "schema")
	if kind.Is("table", "view", "type", "domain") {
		p.subject = schema.NewName(name)
	}
}

func (s *session) keep(p piece) {
	if s.keepsDDL {
		p.before, s.pending = s.pending, ""
		s.ddl = append(s.ddl, p)
	}
}

func render(pieces []piece, sizes map[*declared.Table]int64) string {
	var ddl strings.Builder
	for _, p := range pieces {
		if size := sizes[p.table]; p.table != nil && size > 0 {
			p.text = p.table.WithEstimate(p.text, size)
		}
		ddl.WriteString(p.before + p.text)
	}
	return ddl.String()
}

// Declarations are SQL that is added to a source's own, a file at a time.
type Declarations [][]piece

// Add reads one more file, and leaves out any rows that it has.
func (d Declarations) Add(r *script.Reader) (Declarations, error) {
	s := d.session()
	s.keepsDDL = true
	if err := s.run(r); err != nil {
		return nil, err
	} else if !s.creates {
		return nil, errors.New("it declares nothing")
	}
	return append(slices.Clip(d), s.ddl), nil
}

// session returns one in which the declarations have been made.
func (d Declarations) session() *session {
	s := newSession()
	for _, file := range d {
		// Text in memory cannot fail to be read, and what was decoded once must not be again.
		_ = s.run(script.FromText([]byte(render(file, nil)), script.Syntax{Recoded: true}))
		_ = s.connect("") // the settings were taken without fault a moment ago, or are in failure
	}
	s.creates, s.declaredOutside, s.database, s.unclosed = false, s.schema.MakeProvisional(), "", 0
	return s
}

// Schema returns the tables and types that are declared.
func (d Declarations) Schema() *declared.Schema { return d.session().schema }

// Over returns a source whose DDL has the declarations too. What both declare is as the source has it.
func (d Declarations) Over(base table.Source) table.Source {
	if len(d) == 0 {
		return base
	}
	return &extended{base, d}
}

type extended struct {
	table.Source
	declarations Declarations
}

// DDL puts the added types first, since the source's tables may use them, and
// the rest last, since it may use those tables.
func (e *extended) DDL(ctx context.Context) (string, error) {
	text, err := e.Source.DDL(ctx)
	if err != nil && !errors.Is(err, ErrNoTables) {
		return "", err
	}
	own := newSession()
	own.keepsDDL = true
	if err := own.run(script.FromText([]byte(text), script.Syntax{Recoded: true})); err != nil {
		return "", err
	}
	has := map[sqltext.Name]bool{}
	for _, p := range own.ddl {
		has[p.subject] = p.subject.Name != ""
	}
	var ddl strings.Builder
	write := func(pieces []piece, wanted func(piece) bool) {
		pieces = slices.DeleteFunc(slices.Clone(pieces), func(p piece) bool { return !wanted(p) && !p.setsPath })
		if !slices.ContainsFunc(pieces, func(p piece) bool { return p.text != "" && !p.setsPath }) {
			return
		}
		ddl.WriteString(strings.TrimSpace(render(pieces, nil)) + "\n")
		if slices.ContainsFunc(pieces, func(p piece) bool { return p.unfinished }) {
			ddl.WriteString(";\n")
		}
		if slices.ContainsFunc(pieces, func(p piece) bool { return p.setsPath }) {
			ddl.WriteString("RESET search_path;\n")
		}
	}
	for _, file := range e.declarations {
		write(file, func(p piece) bool { return p.isType && !has[p.subject] })
	}
	write(own.ddl, func(piece) bool { return true })
	for _, file := range e.declarations {
		write(file, func(p piece) bool { return !p.isType && !has[p.subject] })
	}
	return ddl.String(), nil
}
