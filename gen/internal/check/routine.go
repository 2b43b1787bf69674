package check

import (
	"slices"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
)

// routine is one call of a function written in SQL, whose body takes its place.
type routine struct {
	*catalog.Function
	choice *builtin.Choice
	caller *scope
	pos    diag.Pos

	args []*ir.Expr // parallel to Inputs
	// held has the arguments that may not be copied to each place that reads them.
	// The body reads their columns instead.
	held map[int]ir.Computed
	// uses are the copies of arguments, which the caller's grouping may redirect, and originals what each is of.
	uses, originals []*ir.Expr
	volatile        bool // the body calls a volatile function
}

// within moves the errors of a step to the call.
func (r *routine) within(step func()) {
	if errs := attempt(step); errs != nil {
		panic(errs.within(r.pos, "function "+r.Name.Name))
	}
}

// body checks the function's query.
func (r *routine) body() (rows result) {
	s := r.caller
	if slices.Contains(s.calling, r.Function) {
		panic(r.refusal("it calls itself"))
	}
	r.hold()
	// A function reads tables as its caller does, and not as the owner of a view that calls it.
	defer func(view *catalog.Table, calling []*catalog.Function) { s.innermost, s.calling = view, calling }(s.innermost, s.calling)
	s.innermost, s.calling = nil, append(s.calling, r.Function)
	root, volatile, scans := s.detached(r.Body.Query.Origin), s.volatileCalls, s.scans
	root.routine = r
	r.within(func() { rows = root.subquery(r.Body.Query.Node) })
	r.volatile = s.volatileCalls > volatile
	if r.SecurityDefiner && s.scans > scans {
		panic(r.refusal("it is SECURITY DEFINER and reads a table, which row security might filter for its owner"))
	}
	return rows
}

func (r *routine) hold() {
	r.held = map[int]ir.Computed{}
	for i, arg := range r.args {
		if arg.IsVolatile() || findSet(arg) != nil || arg.HasQuery() {
			r.held[i] = ir.Define("argument", r.copyOf(arg))
		}
	}
}

func (r *routine) heldColumns() (columns []ir.Computed) {
	for i := range r.args {
		if c, ok := r.held[i]; ok {
			columns = append(columns, c)
		}
	}
	return columns
}

// copyOf returns an argument for one more place. Whoever may redirect the argument is told of the copy.
func (r *routine) copyOf(arg *ir.Expr) *ir.Expr {
	use := r.caller.placed(new(*arg), r.pos)
	r.note(use, arg)
	return use
}

func (r *routine) note(use, original *ir.Expr) {
	r.uses, r.originals = append(r.uses, use), append(r.originals, original)
	for level := r.caller; level != nil; level = level.parent {
		if slices.Contains(level.pending, original) {
			level.pending = append(level.pending, use)
		}
	}
	if outer := r.caller.enclosing(); outer != nil {
		if i := slices.Index(outer.uses, original); i >= 0 {
			outer.note(use, outer.originals[i])
		}
	}
}

// read returns the value of an input, under the collation that they all have in common.
func (r *routine) read(i int) *ir.Expr {
	var value *ir.Expr
	if c, ok := r.held[i]; ok {
		value = ir.RefTo(c.Column)
	} else {
		value = r.copyOf(r.args[i])
	}
	collation, _ := r.caller.merge(r.args)
	return collated(value, collation)
}

func collated(e *ir.Expr, collation catalog.Collation) *ir.Expr {
	if e.Type.Collatable() && e.Collation != collation {
		return relabel(e, collation)
	}
	return e
}

// anyNull returns the condition under which a strict function is not called, or nil if it always is.
func (r *routine) anyNull() *ir.Expr {
	var tests []*ir.Expr
	for i, arg := range r.args {
		if r.Strict && arg.Op != ir.Const && arg.Op != ir.Parameter {
			tests = append(tests, ir.Predicate(ir.IsNull, r.read(i)))
		}
	}
	if tests == nil {
		return nil
	}
	return ir.Predicate(ir.Or, tests...)
}

// enclosing returns the call in whose body s is, or nil.
func (s *scope) enclosing() *routine {
	for s.parent != nil {
		s = s.parent
	}
	return s.routine
}

// numberedInput resolves $n in a body.
func (r *routine) numberedInput(pos diag.Pos, number int) *ir.Expr {
	if number < 1 || number > len(r.args) {
		panic(fail(pos, "there is no parameter $%d", number))
	}
	return r.read(number - 1)
}

// namedInput resolves [function.]input[.field] in a body, unless a column or table has the name. It returns nil for anything else.
func (s *scope) namedInput(n *pgquery.ColumnRef) *ir.Expr {
	r := s.enclosing()
	if r == nil || n == nil {
		return nil
	}
	names := sqlparse.Names(n.Fields)
	if isStar(n) {
		names = names[:len(names)-1]
	}
	for level := s; level != nil && len(names) > 0; level = level.parent {
		if len(n.Fields) == 1 && len(named(level.visible(), names[0])) > 0 || slices.ContainsFunc(level.relations, func(other relation) bool {
			return other.name == names[0] && (len(names) == 1 || len(named(other.fields, names[1])) > 0)
		}) {
			return nil
		}
	}
	index := func(name string) int {
		return slices.IndexFunc(r.Inputs, func(p catalog.Parameter) bool { return p.Name == name })
	}
	if len(names) > 1 && names[0] == r.Name.Name && index(names[1]) >= 0 {
		names = names[1:]
	}
	if len(names) == 0 || len(names) > 2 || index(names[0]) < 0 {
		return nil
	}
	pos, value := s.at(n.Location), r.read(index(names[0]))
	if len(names) == 2 {
		value = s.selectField(pos, value, names[1])
	}
	return s.placed(value, pos)
}
