package load

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/declared"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/literal"
)

// tokens goes through a statement that may be too long to hold all the tokens of.
type tokens struct {
	sql    string
	at     int
	buffer sqltext.Cursor
}

// through returns the tokens up to and including the first outside parentheses
// for which last holds. They are valid until the next call.
func (t *tokens) through(last func(sqltext.Token) bool) sqltext.Cursor {
	t.buffer = t.buffer[:0]
	for depth := 0; ; {
		token, ok := sqltext.Next(t.sql, t.at)
		if !ok {
			return t.buffer
		}
		t.at = token.End()
		switch {
		case token.Kind == sqltext.Comment:
			continue
		case token.Text == "(":
			depth++
		case token.Text == ")":
			depth--
		}
		t.buffer = append(t.buffer, token)
		if depth <= 0 && last(token) {
			return t.buffer
		}
	}
}

func isValues(token sqltext.Token) bool { return token.Is("values") }
func isComma(token sqltext.Token) bool  { return token.Text == "," }

// receive notes that a statement adds rows to a table. It returns nil if there is no such table.
func (s *session) receive(name sqltext.Name, statement string, copying bool) *declared.Table {
	s.hasData, s.visited = true, map[visit]bool{}
	target := s.schema.Table(name)
	if target == nil {
		s.changeNamed(name, onAny, "an INSERT into a view")
		if s.views[name.Name] == nil {
			s.fail(fmt.Errorf("table %s is not declared: declare it with --schema FILE", name.Relative()))
		}
		return nil
	}
	s.sizes[target] += int64(len(statement))
	s.touch(target)
	receivers := []*declared.Table{target}
	if target.Key != nil {
		receivers = target.Family()
		if len(receivers) == 1 {
			s.refuse(target, "rows for which it has no partition")
		}
	}
	for _, receiver := range receivers {
		receiver.Filled = true
		s.fire(receiver, onInsert, copying)
	}
	for _, d := range target.Defaults {
		if d.Sequence != nil {
			s.sharesSequences = s.sharesSequences || cmp.Or(s.sequenceUsers[d.Sequence], target) != target
			s.sequenceUsers[d.Sequence] = target
		} else if strings.Contains(d.SQL, "(") {
			s.searchCalls(sqltext.NewCursor(d.SQL))
		}
	}
	return target
}

// searchCalls looks in constants, or what should be, for calls that reach beyond their own table.
func (s *session) searchCalls(t sqltext.Cursor) {
	for ; len(t) > 0; t = t[1:] {
		if t[0].Kind == sqltext.Word || t[0].Kind == sqltext.QuotedName {
			s.sharesSequences = s.sharesSequences || t[0].Is("nextval", "currval", "setval")
			s.searchCall(t, "a function")
		}
	}
}

func (s *session) insert(sql string) error {
	statement := &tokens{sql: sql}
	head := statement.through(isValues)
	head.Accept("insert into")
	target := s.receive(head.Name(), sql, false)
	if target == nil {
		return nil
	}
	if head.Accept("as") {
		head.Take()
	}
	columns := head.Values()
	overrides, empty := head.Accept("overriding system value"), head.Accept("default")
	if !head.Accept("values") || len(head) > 0 {
		s.mayRun(sqltext.NewCursor(sql), "an INSERT that is not of VALUES")
		return nil
	}
	b := s.writer.begin(s, target, columns, false)
	if b == nil && s.writer != nil && !s.writer.everyTable && len(s.routines) == 0 {
		return nil // the first reading has looked at it
	}
	for more := true; more; {
		row := statement.through(isComma)
		s.searchCalls(row)
		s.rows[target]++
		var values []sqltext.Cursor
		if !empty {
			values = row.List()
		}
		more = row.Accept(",")
		if !more && len(row) > 0 && !row.AcceptAny(";", "returning") {
			s.refuseInsert(target, row)
			return nil
		}
		if b != nil {
			b.add(func() { b.fromSQL(sql, values, overrides) })
		}
		more = more && !empty
	}
	return b.end()
}

func (s *session) refuseInsert(target *declared.Table, rest sqltext.Cursor) {
	if rest.Accept("on conflict") {
		s.change(target, onInsert, "INSERT ... ON CONFLICT")
		if rest.Has("do update") {
			s.change(target, onUpdate, "INSERT ... ON CONFLICT")
		}
		return
	}
	s.change(target, onInsert, fmt.Sprintf("an INSERT that goes on with %.20q", rest[0].Text))
}

// fromSQL sets the columns that a row of VALUES gives.
func (b *batch) fromSQL(sql string, values []sqltext.Cursor, overrides bool) {
	if b.width == unsettled {
		b.width = len(values)
	}
	switch {
	case len(values) > len(b.positions):
		fault.Check(errors.New("INSERT has more expressions than target columns"))
	case len(values) != b.width:
		fault.Check(errors.New("INSERT has fewer expressions than target columns, or rows of different lengths"))
	}
	for i, t := range values {
		if len(t) == 1 && t[0].Is("default") {
			continue
		}
		b.current = &b.target.Columns[b.positions[i]]
		if b.current.Generated || !overrides && b.target.Defaults[b.current.Name].Always {
			fault.Check(errors.New("cannot insert a non-DEFAULT value into a column that is GENERATED ALWAYS"))
		}
		b.set(b.positions[i], b.session.Evaluate(sql, t))
	}
}

// fromFields sets the columns that a row of COPY data gives.
func (b *batch) fromFields(fields [][]byte) {
	if len(b.positions) == 0 && len(fields) == 1 && len(fields[0]) == 0 {
		return
	}
	if len(fields) != len(b.positions) {
		fault.Check(fmt.Errorf("the row has %d fields for %d columns", len(fields), len(b.positions)))
	}
	for i, field := range fields {
		b.current = &b.target.Columns[b.positions[i]]
		if field == nil {
			b.set(b.positions[i], literal.Value{Null: true})
		} else {
			b.set(b.positions[i], literal.Untyped(string(field)))
		}
	}
}
