package emit

import (
	"fmt"
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/gen/internal/sqltype"
)

// final returns an aggregate's result from the group at a pointer.
type final func(s *scope, group gocode.Expr) value

// state is part of a group: how a row changes it, how two are merged, and what
// it comes to. Tables, spill files and workers all rely on this one description.
type state struct {
	step  func(u *update, args []value)
	merge func(u *update, src gocode.Expr)
	final final
	field string // of a state that is one field
}

// update is a change to a group in the making.
type update struct {
	*scope
	group, blobs gocode.Expr
	grew         *bool
}

// growing returns the blobs, and notes that the table may have outgrown its memory.
func (u *update) growing() gocode.Expr {
	*u.grew = true
	return u.blobs
}

func (u *update) when(condition gocode.Expr, body func(*update)) {
	u.scope.when(condition, func(s *scope) { body(&update{s, u.group, u.blobs, u.grew}) })
}

// feed is the rows, and the values of them, that some states see.
type feed struct {
	filter    *ir.Expr
	args      []*ir.Expr
	withNulls bool // rows whose first argument is NULL count too
	distinct  bool
	counted   bool      // another feed evaluates the argument, so counting need not
	previous  []*holder // of a distinct feed, which sees equal rows together
	states    []*state
}

// states is the aggregate calls of one Aggregate. Calls that need the same
// state, as sum(x) and avg(x) do, share it.
type states struct {
	*query
	group  *gocode.Struct
	calls  []plan.Call
	feeds  []*feed
	byKey  map[string]*feed
	shared map[string]*state
	finals map[*ir.AggregateCall]final

	rounds    bool // whether the order of rows can change a result
	unbounded bool // whether a state can be of any size
}

func newStates(q *query, group *gocode.Struct, calls []plan.Call) *states {
	all := &states{query: q, group: group, calls: calls,
		byKey: map[string]*feed{}, shared: map[string]*state{}, finals: map[*ir.AggregateCall]final{}}
	for _, c := range calls {
		all.finals[c.AggregateCall] = all.describe(c)
	}
	return all
}

// state returns the state of this kind that a feed like f has, made by build if there is none.
func (all *states) state(kind string, f feed, build func(name string) *state) *state {
	key := fmt.Sprint(f.withNulls, f.distinct)
	for _, e := range append([]*ir.Expr{f.filter}, f.args...) {
		if key += ","; e != nil {
			key += all.key(e)
		}
	}
	if st, ok := all.shared[kind+key]; ok {
		return st
	}
	if all.byKey[key] == nil {
		all.byKey[key] = all.addFeed(f)
	}
	name := kind
	if len(f.args) > 0 {
		name += " " + nameOf(f.args[0])
	}
	st := build(name)
	all.shared[kind+key], all.byKey[key].states = st, append(all.byKey[key].states, st)
	return st
}

func (all *states) addFeed(f feed) *feed {
	if f.distinct {
		for _, arg := range f.args {
			f.previous = append(f.previous, all.newHolder("previous "+nameOf(arg), arg.Type))
		}
		f.previous = append(f.previous, all.newHolder("started", sqltype.Of(sqltype.Bool)))
	}
	all.feeds = append(all.feeds, &f)
	return &f
}

func (all *states) addField(hint, typ string) string {
	all.unbounded = all.unbounded || typ == "engine.Blob" || typ == "accum.Joined"
	return all.group.Add(field(gocode.Unexported(hint), gocode.Runtime(typ)))
}

// inputs returns every expression that a row is read by.
func (all *states) inputs() []*ir.Expr {
	var exprs []*ir.Expr
	for _, f := range all.feeds {
		if exprs = append(exprs, f.args...); f.filter != nil {
			exprs = append(exprs, f.filter)
		}
	}
	return exprs
}

// evaluate emits the arguments, and returns what then emits the steps. That
// reports whether a blob may have grown.
func (all *states) evaluate(s *scope) func(s *scope, group, blobs gocode.Expr) bool {
	conditions, args := make([]gocode.Expr, len(all.feeds)), make([][]value, len(all.feeds))
	for i, f := range all.feeds {
		conditions[i] = gocode.True
		if f.filter != nil {
			conditions[i] = s.b.Bind("wanted", s.is(f.filter, true))
		}
		for _, arg := range f.args {
			if f.filter != nil && arg.CanFail() {
				arg = &ir.Expr{Op: ir.Case, Type: arg.Type, Args: []*ir.Expr{f.filter, arg, {Op: ir.Null, Type: arg.Type}}}
			}
			args[i] = append(args[i], s.bind(nameOf(arg), s.eval(arg)))
		}
		if len(f.args) > 0 && !f.withNulls {
			conditions[i] = gocode.And(conditions[i], gocode.Not(args[i][0].null))
			args[i][0].null = gocode.False
		}
	}
	return func(s *scope, group, blobs gocode.Expr) (grew bool) {
		for i, f := range all.feeds {
			(&update{s, group, blobs, &grew}).when(conditions[i], func(u *update) { f.step(u, args[i]) })
		}
		return grew
	}
}

func (f *feed) step(u *update, args []value) {
	fresh := gocode.True
	compared := slices.Concat(args, []value{boolean(gocode.True, gocode.False)})
	if f.distinct {
		same := gocode.True
		for i, previous := range f.previous {
			same = gocode.And(same, u.sameGroup(previous.get(u.group), compared[i]))
		}
		fresh = gocode.Not(same)
	}
	u.when(fresh, func(u *update) {
		for i, previous := range f.previous {
			previous.set(u, compared[i])
		}
		for _, st := range f.states {
			st.step(u, args)
		}
	})
}

// merge emits the merge of src into group, and reports whether a blob may have grown.
func (all *states) merge(s *scope, group, src, blobs gocode.Expr) (grew bool) {
	for _, f := range all.feeds {
		for _, st := range f.states {
			st.merge(&update{s, group, blobs, &grew}, src)
		}
	}
	return grew
}

// provide makes the calls' results columns of the current row.
func (all *states) provide(s *scope, group gocode.Expr) {
	for _, c := range all.calls {
		s.provide(ir.RefTo(c.Column), func(s *scope) value {
			v := all.finals[c.AggregateCall](s, group)
			v.typ = c.Column.Type
			return s.bind(c.Column.Name, v)
		})
	}
}

// holder is the fields in which a group keeps one value that can be replaced. It starts as NULL.
type holder struct {
	typ          sqltype.Type
	name, filled string
}

func (all *states) newHolder(hint string, typ sqltype.Type) *holder {
	fieldType := typ.GoType()
	if isString(typ) {
		fieldType = "engine.Blob"
	} else if classOf(typ) == decimal {
		fieldType = "accum.Numeric"
	}
	name := all.addField(hint, fieldType)
	return &holder{typ, name, all.addField(name+" set", "bool")}
}

func (h *holder) get(group gocode.Expr) value {
	v := value{typ: h.typ, code: group.Dot(h.name), null: gocode.Not(group.Dot(h.filled))}
	if isString(h.typ) || classOf(h.typ) == decimal {
		v.code = v.code.Method("Get")
	}
	return v
}

// set stores a value that is safe to read even when NULL.
func (h *holder) set(u *update, v value) {
	switch target := u.group.Dot(h.name); {
	case isString(h.typ):
		u.b.Do(u.growing().Method("Set", target.Address(), v.code))
	case classOf(h.typ) == decimal:
		u.b.Do(target.Method("Set", u.growing(), v.general().code))
	default:
		u.b.Set(target, v.code)
	}
	u.b.Set(u.group.Dot(h.filled), gocode.Not(v.null))
}
