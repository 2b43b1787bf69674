package emit

import (
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// scope is a block of generated code, and the current row as seen from it.
type scope struct {
	*query
	b      *gocode.Block
	parent *scope
	env    gocode.Expr

	// known has the values at hand, and sources the ways to get others, by ir key.
	known   map[string]value
	sources map[string]func(*scope) value
	// tuple, in a generated heap deformer, is where stored columns come from.
	tuple *deformer
	// skip drops the row. It is nil where code must run after the row's.
	skip func(*gocode.Block)
	// inline keeps expressions in place even if they are the same for every row.
	inline bool
}

// nested returns the scope of a block inside s.
func (s *scope) nested(b *gocode.Block) *scope {
	return &scope{query: s.query, b: b, parent: s, env: s.env, tuple: s.tuple, skip: s.skip, inline: s.inline}
}

func (s *scope) when(condition gocode.Expr, body func(*scope)) {
	s.whenElse(condition, body, func(*scope) {})
}

func (s *scope) whenElse(condition gocode.Expr, then, otherwise func(*scope)) {
	s.b.IfElse(condition, func(b *gocode.Block) { then(s.nested(b)) }, func(b *gocode.Block) { otherwise(s.nested(b)) })
}

// require emits rest for the rows that meet a condition.
func (s *scope) require(condition gocode.Expr, rest func(*scope)) {
	if s.skip == nil || condition.Is(gocode.False) {
		s.when(condition, rest)
		return
	}
	s.b.If(gocode.Not(condition), s.skip)
	rest(s)
}

// filter emits rest for the rows that meet SQL conditions, tested in order.
func (s *scope) filter(conditions []*ir.Expr, rest func(*scope)) {
	if len(conditions) == 0 {
		rest(s)
		return
	}
	count := 1
	if len(conditions) > 1 && s.plan.IsRange(conditions[0], conditions[1]) {
		count = 2
	}
	for _, condition := range conditions[:count] {
		s.b.Comment(abridged(condition.String()))
	}
	s.deform(conditions[0])
	passes := s.is(conditions[0], true)
	if count == 2 {
		passes = call("engine.Both", passes, s.is(conditions[1], true))
	}
	s.require(passes, func(s *scope) { s.filter(conditions[count:], rest) })
}

func (s *scope) remember(e *ir.Expr, v value) {
	if s.known == nil {
		s.known = map[string]value{}
	}
	s.known[s.key(e)] = v
}

// provide says how to get e, when it is first needed.
func (s *scope) provide(e *ir.Expr, source func(*scope) value) {
	if s.sources == nil {
		s.sources = map[string]func(*scope) value{}
	}
	s.sources[s.key(e)] = source
}

// lookUp returns e's value if the row has it.
func (s *scope) lookUp(e *ir.Expr) (value, bool) {
	key := s.key(e)
	for outer := s; outer != nil; outer = outer.parent {
		if v, ok := outer.known[key]; ok {
			return v, true
		}
		if source, ok := outer.sources[key]; ok {
			v := source(s)
			s.remember(e, v)
			return v, true
		}
	}
	return value{}, false
}

// deform loads the stored columns that expressions read, ahead of any branch in
// them, so that the tuple is walked once.
func (s *scope) deform(exprs ...*ir.Expr) {
	if s.tuple != nil {
		s.tuple.load(s, s.storedColumns(nil, exprs))
	}
}

func (q *query) storedColumns(found []*ir.Column, exprs []*ir.Expr) []*ir.Column {
	for _, e := range exprs {
		for _, c := range e.Columns() {
			if definition := q.plan.Definition(c); definition != nil {
				found = q.storedColumns(found, []*ir.Expr{definition})
			} else {
				found = append(found, c)
			}
		}
	}
	return found
}

// values evaluates expressions for an operator. Whatever they can raise or
// hand to the generic deformer has happened by the time it returns.
func (s *scope) values(exprs []*ir.Expr) []value {
	s.deform(exprs...)
	s.stage(exprs)
	return s.evalAll(exprs)
}

// boundValues is values in their general form, safe to read even when NULL.
func (s *scope) boundValues(exprs []*ir.Expr) []value {
	values := s.values(exprs)
	for i, v := range values {
		values[i] = s.bind(nameOf(exprs[i]), v.general())
	}
	return values
}

// abridged shortens SQL for a comment.
func abridged(sql string) string {
	const width = 100
	if letters := []rune(sql); len(letters) > width {
		return string(letters[:width]) + "..."
	}
	return sql
}
