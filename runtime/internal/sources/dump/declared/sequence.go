package declared

import (
	"math"
	"strconv"

	"github.com/pgspecialize/specialize/internal/sqltext"
)

// Sequence is a sequence as a script has left it.
type Sequence struct {
	start, step, least, most int64

	value  int64
	called bool // value has been handed out
	// Lost says that its state depends on something that was not executed.
	Lost bool
}

func newSequence(options sqltext.Cursor) *Sequence {
	q := &Sequence{step: option(options, "increment", "by", 1), least: 1, most: math.MaxInt64}
	if q.step < 0 {
		q.least, q.most = math.MinInt64, -1
	}
	q.alter(options)
	if q.step < 0 {
		q.start = option(options, "start", "with", q.most)
	} else {
		q.start = option(options, "start", "with", q.least)
	}
	return q.restarted()
}

// option returns the number that follows a keyword and perhaps a filler, or else otherwise.
func option(t sqltext.Cursor, keyword, filler string, otherwise int64) int64 {
	if !t.Find(keyword) {
		return otherwise
	}
	t.Accept(filler)
	digits := t.Take().Text
	if digits == "-" || digits == "+" {
		digits += t.Take().Text
	}
	n, err := strconv.ParseInt(digits, 10, 64)
	if err != nil {
		return otherwise
	}
	return n
}

func (q *Sequence) alter(t sqltext.Cursor) {
	q.step, q.start = option(t, "increment", "by", q.step), option(t, "start", "with", q.start)
	q.least, q.most = option(t, "minvalue", "", q.least), option(t, "maxvalue", "", q.most)
	if t.Has("restart") {
		q.Set(option(t, "restart", "with", q.start), false)
	}
	q.Lost = q.Lost || t.Has("rename") || t.Has("set schema")
}

func (q *Sequence) restarted() *Sequence {
	return &Sequence{start: q.start, step: q.step, least: q.least, most: q.most, value: q.start}
}

// Set is setval.
func (q *Sequence) Set(value int64, called bool) {
	q.value, q.called, q.Lost = value, called, q.step == 0
}

// Next is nextval. It does not follow a sequence round a cycle.
func (q *Sequence) Next() (value int64, known bool) {
	if before := q.value; q.called {
		q.value += q.step
		q.Lost = q.Lost || q.value > before != (q.step > 0)
	}
	q.called, q.Lost = true, q.Lost || q.value < q.least || q.value > q.most
	return q.Current()
}

// Current is currval.
func (q *Sequence) Current() (value int64, known bool) { return q.value, q.called && !q.Lost }

func (s *Schema) createSequence(t sqltext.Cursor) {
	t.Accept("if not exists")
	if name := s.NewName(t.Name()); s.sequences[name] == nil {
		s.sequences[name] = newSequence(t)
	}
}

// ownSequence names a column's sequence as the server does, unless that has to shorten the name.
func (s *Schema) ownSequence(r *Table, column string, q *Sequence) *Sequence {
	name := sqltext.Name{Schema: r.Name.Schema, Name: r.Name.Name + "_" + column + "_seq"}
	for base, n := name.Name, 1; s.sequences[name] != nil; n++ {
		name.Name = base + strconv.Itoa(n)
	}
	s.sequences[name], r.sequences = q, append(r.sequences, name)
	return q
}

func (s *Schema) readIdentity(r *Table, column string, t sqltext.Cursor, always bool) Default {
	var options sqltext.Cursor
	if list := t.List(); len(list) > 0 {
		options = list[0]
	}
	q := newSequence(options)
	if options.Find("sequence name") {
		s.sequences[s.NewName(options.Name())] = q
	} else {
		s.ownSequence(r, column, q)
	}
	return Default{Sequence: q, Always: always, identity: true}
}

// Sequence returns the sequence of a name. One that is not declared could be
// any under another name, so they are all lost then.
func (s *Schema) Sequence(name sqltext.Name) *Sequence {
	if q := s.sequences[s.resolve(name, keyOf(s.sequences))]; q != nil {
		return q
	}
	s.LoseSequences()
	return &Sequence{Lost: true}
}

// SequenceOf is Sequence for the first argument of nextval and its kin.
func (s *Schema) SequenceOf(t sqltext.Cursor) *Sequence {
	nameIn := func(text string) sqltext.Name { return new(sqltext.NewCursor(text)).Name() }
	if t.AcceptAny("pg_get_serial_sequence", "pg_catalog . pg_get_serial_sequence") {
		if arguments := t.Values(); len(arguments) == 2 {
			if r := s.Table(nameIn(arguments[0])); r != nil && r.Defaults[arguments[1]].Sequence != nil {
				return r.Defaults[arguments[1]].Sequence
			}
		}
	}
	t.Accept("(")
	if t.Peek().Kind != sqltext.String || t.Has("|") {
		return s.Sequence(sqltext.Name{})
	}
	return s.Sequence(nameIn(t.Take().Value()))
}

// LoseSequences gives up on the state of all the sequences so far.
func (s *Schema) LoseSequences() {
	for _, q := range s.sequences {
		q.Lost = true
	}
}
