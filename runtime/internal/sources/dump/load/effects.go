package load

import (
	"fmt"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/declared"
)

// effects is what it takes to tell which tables a statement may change, without
// executing it. Every guess errs towards refusing a table.
type effects struct {
	routines map[string]sqltext.Cursor // the code of functions and procedures
	views    map[string]sqltext.Cursor // their queries, triggers and rules
	hooks    map[*declared.Table][]hook
	replica  bool // triggers and rules are off
	// visited has what the current statement has reached, which ends cycles.
	visited map[visit]bool

	// marks has where in touched the transaction, named "", and its savepoints began.
	marks   map[string]int
	touched []*declared.Table
	// beyondUndo says that the transaction has done something that refusing tables does not undo.
	beyondUndo bool

	sequenceUsers map[*declared.Sequence]*declared.Table
	// sharesSequences says that one table's numbers may depend on the rows of another.
	sharesSequences bool
}

type visit struct {
	routine string
	table   *declared.Table
	event   event
}

// event is a set of the ways to change rows.
type event uint8

const (
	onInsert event = 1 << iota
	onUpdate
	onDelete
	onTruncate
	onAny = onInsert | onUpdate | onDelete | onTruncate
)

var changes = []struct {
	phrase string
	event  event
}{
	{"insert into", onInsert}, {"copy", onInsert}, {"update", onUpdate}, {"delete from", onDelete}, {"truncate", onTruncate},
	{"merge into", onAny}, {"alter table", onAny}, {"drop table", onAny},
}

// hook is a trigger or a rule.
type hook struct {
	name   string
	isRule bool
	events event
	code   sqltext.Cursor
}

// unquoted returns a statement's tokens with those of the code in its strings.
func unquoted(t sqltext.Cursor) (code sqltext.Cursor) {
	for _, token := range t {
		if token.Kind == sqltext.String {
			code = append(code, sqltext.NewCursor(token.Value())...)
		} else {
			code = append(code, token)
		}
	}
	return code
}

// mayRun refuses the tables that some code may change.
func (s *session) mayRun(code sqltext.Cursor, cause string) {
	s.visited = map[visit]bool{}
	s.search(code, cause)
}

func (s *session) firstVisit(v visit) bool {
	seen := s.visited[v]
	s.visited[v] = true
	return !seen
}

func (s *session) search(code sqltext.Cursor, cause string) {
	for ; len(code) > 0; code = code[1:] {
		switch token := code[0]; {
		case token.Kind != sqltext.Word && token.Kind != sqltext.QuotedName:
			continue
		case token.Is("execute") && len(code) > 1 && !code[1].Is("on", "function", "procedure"), // of a string, which may say anything
			token.Is("trigger", "rule") && code.Has("on"):
			for _, target := range s.schema.Tables() {
				s.change(target, onAny, cause)
			}
		case token.Is("nextval", "setval", "restart"):
			s.schema.LoseSequences()
		}
		s.searchCall(code, cause)
		for _, c := range changes {
			if rest := code; rest.Accept(c.phrase) {
				s.changeListed(rest, c.event, cause)
			}
		}
	}
}

func (s *session) searchCall(t sqltext.Cursor, cause string) {
	if len(t) < 2 || !t[1].Is("(") {
		return
	}
	if name := t[0].Value(); s.routines[name] != nil && s.firstVisit(visit{routine: name}) {
		s.search(s.routines[name], cause)
	}
}

func (s *session) changeListed(t sqltext.Cursor, e event, cause string) {
	t.AcceptAny("table", "if exists")
	for more := true; more; more = t.Accept(",") {
		t.Accept("only")
		name := t.Name()
		t.Accept("*")
		s.changeNamed(name, e, cause)
	}
}

// changeNamed takes a bare name for that in any schema, unless the search path has it.
func (s *session) changeNamed(name sqltext.Name, e event, cause string) {
	if target := s.schema.Table(name); target != nil {
		s.change(target, e, cause)
		return
	}
	for _, target := range s.schema.Tables() {
		if name.Schema == "" && target.Name.Name == name.Name {
			s.change(target, e, cause)
		}
	}
	if view := s.views[name.Name]; view != nil && s.firstVisit(visit{routine: name.Name, event: e}) {
		s.search(view, cause)
		for rest := view; len(rest) > 0; rest = rest[1:] {
			s.changeNamed(new(rest).Name(), e, cause)
		}
	}
}

// change refuses a table, unless the change can only find it empty, and whatever that may change in turn.
func (s *session) change(target *declared.Table, e event, cause string) {
	if !s.firstVisit(visit{table: target, event: e}) {
		return
	}
	for _, member := range target.Family() {
		if e == onInsert && member != target && member.PartitionOf == nil {
			continue
		}
		s.fire(member, e, false)
		if e&onInsert == 0 && !member.Filled {
			continue
		}
		s.refuse(member, cause)
		for _, key := range member.ReferencedBy {
			if key.Table.Filled && (e&onTruncate != 0 || e&onUpdate != 0 && key.OnUpdate || e&onDelete != 0 && key.OnDelete) {
				s.change(key.Table, e|onUpdate, cause+", through a foreign key,")
			}
		}
	}
}

// fire follows the triggers and rules of a table and of those that it is a partition of.
func (s *session) fire(target *declared.Table, e event, copying bool) {
	for owner := target; owner != nil && !s.replica; owner = owner.PartitionOf {
		for _, h := range s.hooks[owner] {
			if h.events&e == 0 || h.isRule && copying || !h.isRule && target.TriggersOff {
				continue
			}
			cause := fmt.Sprintf("the trigger or rule %q", h.name)
			s.search(h.code, cause)
			if e&onInsert != 0 {
				s.refuse(target, cause)
			}
		}
	}
}

func (s *session) refuse(target *declared.Table, cause string) {
	if target == nil {
		return
	}
	target.Filled = true
	target.Refuse(fmt.Errorf("table %s is changed by %s at line %d, and only constant INSERT and COPY statements are read: "+
		"load the script into PostgreSQL, and dump that", target.Name, cause, s.line))
	for _, d := range target.Defaults {
		if d.Sequence != nil {
			d.Sequence.Lost = true
		}
	}
}
