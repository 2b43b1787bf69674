package load

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/declared"
)

// touch notes that the open transaction, if any, has changed a table.
func (s *session) touch(target *declared.Table) {
	if s.marks != nil && target != nil && (len(s.touched) <= s.newestMark() || s.touched[len(s.touched)-1] != target) {
		s.touched = append(s.touched, target)
	}
}

func (s *session) newestMark() (newest int) {
	for _, mark := range s.marks {
		newest = max(newest, mark)
	}
	return newest
}

func (s *session) transact(verb sqltext.Token, t sqltext.Cursor) {
	t = slices.DeleteFunc(t, func(token sqltext.Token) bool { return token.Is(";") })
	last := verb.Value()
	if len(t) > 0 {
		last = t[len(t)-1].Value()
	}
	switch {
	case verb.Is("savepoint"):
		if s.marks != nil {
			s.marks[last] = len(s.touched)
		}
	case verb.Is("rollback") && t.Has("to"):
		s.undo(last, "ROLLBACK")
	case verb.Is("rollback", "abort", "prepare"):
		s.undo("", strings.ToUpper(verb.Text))
	case verb.Is("commit", "end"):
		s.marks, s.touched, s.beyondUndo = nil, nil, false
	}
	if s.marks == nil && (verb.Is("begin", "start") || t.Has("and chain")) {
		s.marks = map[string]int{"": 0}
	}
}

func (s *session) undo(savepoint, cause string) {
	for _, target := range s.touched[s.marks[savepoint]:] {
		s.refuse(target, cause)
	}
	if s.beyondUndo {
		s.fail(fmt.Errorf("%s undoes a DROP, a SET or an ALTER SEQUENCE, which is not followed", cause))
	}
	if savepoint == "" {
		s.marks, s.touched, s.beyondUndo = nil, nil, false
	}
}
