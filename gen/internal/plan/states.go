package plan

import (
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// AggregateInput is the rows, and the values of them, that some states see.
type AggregateInput struct {
	Filter     *ir.Expr
	Args       []*ir.Expr
	KeepsNulls bool // otherwise a row with a NULL argument is skipped
	Distinct   bool // equal rows come together, and only the first counts
	States     []*State
}

// State is one part of an Aggregate's groups.
type State struct {
	*builtin.State
	Args      []*ir.Expr // the first of its input's, which it steps by
	Collation catalog.Collation

	// Scale is that of every finite value of a NumericSum, if FixedScale, or of numeric Keys.
	Scale      int
	FixedScale bool

	// A Rank is at Fraction, or else at the value of GroupFraction, of the rows that Total counts.
	Fraction             *ir.Expr
	GroupFraction, Total *State
}

// assignStates gives calls their states. Those that need the same one, as sum(x) and avg(x) do, share it.
func (b *builder) assignStates(a *Aggregate) {
	type inputKey struct {
		exprs                string
		keepsNulls, distinct bool
	}
	type stateKey struct {
		state         *builtin.State
		input         *AggregateInput
		collation     catalog.Collation
		fraction      string
		groupFraction *ir.AggregateCall
	}
	inputs, states := map[inputKey]*AggregateInput{}, map[stateKey]*State{}
	for i, call := range a.Calls {
		a.Calls[i].States = map[*builtin.State]*State{}
		for _, wanted := range call.Func.States() {
			input, state := b.stateFor(call, wanted)
			exprs := strings.Join(mapped(append([]*ir.Expr{input.Filter}, input.Args...), (*ir.Expr).Key), ",")
			in := inputKey{exprs, input.KeepsNulls, input.Distinct}
			if inputs[in] == nil {
				inputs[in], a.Inputs = input, append(a.Inputs, input)
			}
			key := stateKey{wanted, inputs[in], state.Collation, state.Fraction.Key(), call.GroupFraction}
			if states[key] == nil {
				states[key], key.input.States = state, append(key.input.States, state)
			}
			a.Calls[i].States[wanted] = states[key]
		}
	}
	onlyState := func(call *ir.AggregateCall) *State {
		if i := slices.IndexFunc(a.Calls, func(c Call) bool { return c.AggregateCall == call }); i >= 0 {
			return a.Calls[i].States[call.Func.Final.State]
		}
		return nil
	}
	for _, call := range a.Calls {
		if call.Total != nil {
			rank := onlyState(call.AggregateCall)
			rank.Total, rank.GroupFraction = onlyState(call.Total), onlyState(call.GroupFraction)
		}
	}
}

func (b *builder) stateFor(call Call, wanted *builtin.State) (*AggregateInput, *State) {
	args, values := inputsOf(wanted.Input, call.Args)
	state := &State{State: wanted, Args: args[:values], Fraction: call.Fraction}
	// A count need not look at an argument that is never NULL, unless only it would raise its error.
	if wanted.Kind == builtin.RowCount && !call.Distinct && all(args, func(arg *ir.Expr) bool {
		return !b.Nullable(arg) && (!call.Func.Has(builtin.CountsRows) || !arg.CanFail())
	}) {
		args, state.Args = nil, nil
	}
	if wanted.Kind == builtin.Least || wanted.Kind == builtin.Greatest {
		state.Collation = call.Collation
	}
	if wanted.Kind == builtin.Keys {
		state.Fraction = nil // all fractions share it
		_, state.Scale, _ = args[0].Type.NumericScale()
	}
	if wanted.Kind == builtin.NumericSum {
		state.Scale, state.FixedScale = b.staticScale(args[0])
	}
	return &AggregateInput{Filter: call.Filter, Args: args, KeepsNulls: wanted.Has(builtin.KeepsNulls), Distinct: call.Distinct}, state
}

// inputsOf returns what a state's input evaluates, and how many of those the state takes.
func inputsOf(input builtin.Input, args []*ir.Expr) (_ []*ir.Expr, values int) {
	switch input {
	case builtin.Arguments:
	case builtin.AsFloat8:
		args = mapped(args, func(arg *ir.Expr) *ir.Expr { return castTo(arg, sqltype.Float8) })
	case builtin.Squared:
		// The value comes too, so that DISTINCT tells x from -x.
		x := castTo(args[0], sqltype.Numeric)
		square := builtin.Must("*", x.Type, x.Type)
		return []*ir.Expr{{Op: ir.Call, Type: square.Result, Args: []*ir.Expr{x, x}, Func: square}, args[0]}, 1
	case builtin.Delimited:
		if delimiter := args[1]; delimiter.Op != ir.Const {
			empty := &ir.Expr{Op: ir.Const, Type: delimiter.Type.Plain()}
			args = []*ir.Expr{args[0], {Op: ir.Coalesce, Type: empty.Type, Args: []*ir.Expr{delimiter, empty}}}
		}
	}
	return args, len(args)
}

func castTo(e *ir.Expr, kind sqltype.Kind) *ir.Expr {
	if e.Type.Is(kind) {
		return e
	}
	return &ir.Expr{Op: ir.Call, Type: sqltype.Of(kind), Args: []*ir.Expr{e}, Func: builtin.MustCast(e.Type.Plain(), sqltype.Of(kind))}
}
