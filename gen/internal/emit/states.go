package emit

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// aggStates emits the states of one Aggregate's groups, as its plan lists them.
type aggStates struct {
	*query
	node  *plan.Aggregate
	group *gocode.Struct
	codes map[*plan.State]*stateCode
	// previous holds the last row of each distinct input, and then whether there was one.
	previous map[*plan.AggregateInput][]*valueSlot
	// selection is set by the first state that needs it.
	selection *selection

	rounds    bool // whether the order of rows can change a result
	unbounded bool // whether a state can be of any size
}

// groupUpdate is a change to a group in the making.
type groupUpdate struct {
	*scope
	group, blobs gocode.Expr
	grew         *bool
}

// growing returns the blobs, and notes that the table may have outgrown its memory.
func (u *groupUpdate) growing() gocode.Expr {
	*u.grew = true
	return u.blobs
}

func (u *groupUpdate) in(s *scope) *groupUpdate { return &groupUpdate{s, u.group, u.blobs, u.grew} }

func (u *groupUpdate) when(condition gocode.Expr, body func(*groupUpdate)) {
	u.scope.when(condition, func(s *scope) { body(u.in(s)) })
}

func newAggStates(q *query, group *gocode.Struct, node *plan.Aggregate) *aggStates {
	a := &aggStates{query: q, node: node, group: group, codes: map[*plan.State]*stateCode{}, previous: map[*plan.AggregateInput][]*valueSlot{}}
	for _, input := range node.Inputs {
		if input.Distinct {
			for _, arg := range input.Args {
				a.previous[input] = append(a.previous[input], a.newSlot("previous "+nameOf(arg), arg.Type))
			}
			a.previous[input] = append(a.previous[input], a.newSlot("started", sqltype.Of(sqltype.Bool)))
		}
		for _, state := range input.States {
			a.codes[state] = a.declare(state)
			a.rounds = a.rounds || state.Has(builtin.Rounds)
			a.unbounded = a.unbounded || state.Has(builtin.Unbounded)
		}
	}
	return a
}

func (a *aggStates) addField(hint, typ string) string {
	a.unbounded = a.unbounded || typ == blobType
	return a.group.Add(field(gocode.Unexported(hint), gocode.Runtime(typ)))
}

const blobType = "engine.Blob"

// inputs returns every expression that a row is read by.
func (a *aggStates) inputs() []*ir.Expr {
	var exprs []*ir.Expr
	for _, input := range a.node.Inputs {
		exprs = append(append(exprs, input.Filter), guardedArgs(input)...)
	}
	return exprs
}

// guardedArgs returns an input's arguments, which raise no error for a row that it filters out.
func guardedArgs(input *plan.AggregateInput) []*ir.Expr {
	args := slices.Clone(input.Args)
	for i, arg := range args {
		if input.Filter != nil && arg.CanFail() {
			args[i] = &ir.Expr{Op: ir.Case, Type: arg.Type, Args: []*ir.Expr{input.Filter, arg, ir.NullOf(arg.Type)}}
		}
	}
	return args
}

// evaluate emits the arguments, and returns what then emits the steps. That
// reports whether a blob may have grown.
func (a *aggStates) evaluate(s *scope) func(s *scope, group, blobs gocode.Expr) bool {
	conditions, args := make([]gocode.Expr, len(a.node.Inputs)), make([][]value, len(a.node.Inputs))
	s.stage(a.inputs())
	for i, input := range a.node.Inputs {
		conditions[i] = gocode.True
		if input.Filter != nil {
			conditions[i] = s.b.Bind("wanted", s.is(input.Filter, true))
		}
		for _, arg := range guardedArgs(input) {
			v := s.bind(nameOf(arg), s.eval(arg))
			if !input.KeepsNulls {
				conditions[i], v.null = gocode.And(conditions[i], gocode.Not(v.null)), gocode.False
			}
			args[i] = append(args[i], v)
		}
	}
	return func(s *scope, group, blobs gocode.Expr) (grew bool) {
		s.each(len(a.node.Inputs), func(s *scope, i int) {
			(&groupUpdate{s, group, blobs, &grew}).when(conditions[i], func(u *groupUpdate) { a.step(u, a.node.Inputs[i], args[i]) })
		})
		return grew
	}
}

func (a *aggStates) step(u *groupUpdate, input *plan.AggregateInput, args []value) {
	repeated := gocode.Bool(input.Distinct)
	row := slices.Concat(args, []value{boolean(gocode.True, gocode.False)})
	for i, previous := range a.previous[input] {
		repeated = gocode.And(repeated, u.sameGroup(previous.get(u.group), row[i]))
	}
	u.when(gocode.Not(repeated), func(u *groupUpdate) {
		for i, previous := range a.previous[input] {
			previous.set(u, row[i])
		}
		for _, state := range input.States {
			a.codes[state].step(u, args[:len(state.Args)])
		}
	})
}

// merge emits the merge of src into group, and reports whether a blob may have grown.
func (a *aggStates) merge(s *scope, group, src, blobs gocode.Expr) (grew bool) {
	s.each(len(a.node.Inputs), func(s *scope, i int) {
		for _, state := range a.node.Inputs[i].States {
			a.codes[state].merge(&groupUpdate{s, group, blobs, &grew}, src)
		}
	})
	return grew
}

// provide makes the calls' results columns of the current row.
func (a *aggStates) provide(s *scope, group gocode.Expr) {
	for _, c := range a.node.Calls {
		s.provide(ir.RefTo(c.Column), func(s *scope) value {
			v := a.term(s, group, c, c.Func.Final)
			if c.Func.MinRows > 0 {
				v.null = a.term(s, group, c, c.Func.Count).code.Op("<", gocode.Int(c.Func.MinRows))
			}
			v.typ = c.Column.Type
			return s.bind(c.Column.Name, v)
		})
	}
}

// term returns a step of a call's result, for the group at a pointer.
func (a *aggStates) term(s *scope, group gocode.Expr, c plan.Call, t builtin.Term) value {
	var args []gocode.Expr
	null := gocode.False
	for _, arg := range t.Args {
		v := a.term(s, group, c, arg)
		args, null = append(args, v.code), gocode.Or(null, v.null)
	}
	code := gocode.Bool(t.Flag)
	switch state := a.codes[c.States[t.State]]; {
	case c.Func.Selection != nil:
		return a.selected(s, group, c)
	case state != nil && t.Func == "":
		return state.read(s, group)
	case state != nil:
		code = group.Dot(state.field).Method(t.Func, args...)
	case t.Func != "":
		code = call(t.Func, args...)
	case t.Env:
		code = s.env
	case t.Parts:
		code = s.Parts(c.Column.Type)
	}
	return value{code: code, null: null}
}
