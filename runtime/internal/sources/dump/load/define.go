package load

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
)

// define follows CREATE, ALTER and DROP.
func (s *session) define(statement *piece, t sqltext.Cursor) (err error) {
	s.defineDatabase(statement.text, t)
	s.ForgetTypes()
	verb := t.Take()
	for t.AcceptAny("or replace", "constraint", "global", "local", "temp", "temporary", "unlogged", "foreign", "materialized", "recursive") {
		continue
	}
	kind := t.Take()
	t.AcceptAny("if not exists", "if exists")
	t.Accept("only")
	name := t.Name()
	statement.describe(kind, s.schema, name)
	s.beyondUndo = s.beyondUndo || s.marks != nil && (verb.Is("drop") || verb.Is("alter") && kind.Is("sequence"))
	statement.table, err = s.schema.Apply(statement.text)
	if kind.Is("table") {
		s.touch(s.schema.Table(name))
	}
	switch {
	case !verb.Is("create"):
		if verb.Is("drop") && kind.Is("trigger", "rule") && t.Accept("on") {
			target := s.schema.Table(t.Name())
			s.hooks[target] = slices.DeleteFunc(s.hooks[target], func(h hook) bool { return h.name == name.Name })
		}
	case kind.Is("function", "procedure"):
		s.routines[name.Name] = append(s.routines[name.Name], unquoted(t)...)
	case kind.Is("view"):
		s.views[name.Name] = t
	case kind.Is("trigger", "rule"):
		s.addHook(hook{name: name.Name, isRule: kind.Is("rule")}, t)
	case kind.Is("event"):
		return errors.New("an event trigger may change any table, and is not executed")
	case kind.Is("table") && t.Has("as"):
		s.mayRun(t, "CREATE TABLE AS")
	case kind.Is("table") && t.Has("on commit"):
		s.refuse(statement.table, "ON COMMIT")
	}
	return err
}

func (s *session) addHook(h hook, t sqltext.Cursor) {
	beforeTable, beforeCode := "on", "execute"
	if h.isRule {
		beforeTable, beforeCode = "to", "do"
	}
	for len(t) > 0 && !t.Accept(beforeTable) {
		token := t.Take()
		for _, c := range changes {
			if verb, _, _ := strings.Cut(c.phrase, " "); token.Is(verb) {
				h.events |= c.event
			}
		}
	}
	name := t.Name()
	t.Find(beforeCode)
	if target := s.schema.Table(name); target != nil {
		h.code = t
		s.hooks[target] = append(s.hooks[target], h)
	} else {
		s.views[name.Name] = slices.Concat(s.views[name.Name], t)
	}
}

// block follows DO. Scripts wrap a declaration in one to mean "unless that was done already".
func (s *session) block(t sqltext.Cursor) {
	for _, body := range t {
		if body.Kind != sqltext.String {
			continue
		}
		text := body.Value()
		for rest := sqltext.NewCursor(text); len(rest) > 0; {
			start := rest
			if !rest.Find(";") {
				rest = nil
			}
			statement := start[:len(start)-len(rest)]
			switch declaration := declarationIn(statement); {
			case declaration != nil:
				nested := piece{text: text[declaration[0].Start:declaration[len(declaration)-1].End()]}
				_ = s.define(&nested, sqltext.NewCursor(nested.text)) // one that fails is taken to have been skipped
			case !statement.Has("add constraint"):
				s.mayRun(statement, "a DO block")
			}
		}
	}
}

// declarationIn passes over the likes of IF ... THEN. It returns nil if no declaration follows.
func declarationIn(t sqltext.Cursor) sqltext.Cursor {
	for ; len(t) > 0; t.Skip() {
		if new(t).AcceptAny("create", "alter type") {
			return t
		}
	}
	return nil
}

// setSequence follows a statement if it is just a call of setval.
func (s *session) setSequence(sql string, t sqltext.Cursor) bool {
	if !t.AcceptAny("select setval", "select pg_catalog . setval") {
		return false
	}
	arguments := t.List()
	if len(arguments) < 2 || len(t) > 1 {
		return false
	}
	q := s.schema.SequenceOf(arguments[0])
	if err := fault.Catch(func() {
		called := len(arguments) == 2 || s.Assign(s.Evaluate(sql, arguments[2]), sqltype.Of(sqltype.Bool)).Text == "t"
		value, err := strconv.ParseInt(s.Evaluate(sql, arguments[1]).Text, 10, 64)
		q.Set(value, called)
		q.Lost = q.Lost || err != nil
	}); err != nil {
		q.Lost = true
	}
	s.sharesSequences = s.sharesSequences || strings.Count(strings.ToLower(sql), "val") > 1
	return true
}
