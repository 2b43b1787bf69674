package builtin

import "slices"

// Aggregate describes an aggregate function, for some argument types. Its result
// is a Term over States, and each State says how it steps and merges.
type Aggregate struct {
	Name       string
	alias      string
	signatures []string // as those of a row, without the name

	Final Term
	// The result is NULL if Count is below MinRows, or if Final is a State that is NULL.
	Count   Term
	MinRows int
	Traits  Traits
	// Selection takes the place of Final's own value, if that is a state of Keys.
	Selection *Selection
}

// Traits is a set of facts about an aggregate, which are the same for all of one name.
type Traits uint8

// The traits.
const (
	CountsRows        Traits = 1 << iota // is zero for no rows
	IgnoresDuplicates                    // DISTINCT changes nothing
	PicksInput                           // compares its inputs and returns one, modifier and all
	OrderedSet                           // takes its input WITHIN GROUP, and may take a fraction
)

// Has reports whether a has any of the traits.
func (a *Aggregate) Has(traits Traits) bool { return a.Traits&traits != 0 }

// States returns the states that a needs. Those that count rows come last.
func (a *Aggregate) States() []*State { return a.Count.states(a.Final.states(nil)) }

// AggregateNamed returns one of the aggregates that have a name, or nil.
func AggregateNamed(name string) *Aggregate {
	for _, a := range allAggregates {
		if name == a.Name || name == a.alias {
			return a
		}
	}
	return nil
}

// State is a part of a group. Calls that use the same one on the same input share it.
type State struct {
	Name string // for its field, and for explain
	Kind StateKind
	// Go is the type of an Accumulator, the function of a Fold, or the one with
	// which a Rank or Ranks interpolates. It is relative to runtime/v1.
	Go    string
	Input Input
	Flags StateFlags
}

// StateKind says how a State steps, merges and is read.
type StateKind uint8

// The kinds of state.
const (
	RowCount    StateKind = iota // an int64
	IntegerSum                   // an int64, of integers too small to overflow it
	NumericSum                   // exact, and at one scale if the plan knows one
	Accumulator                  // a type with the methods Add, Merge and Value
	Fold                         // the first value, combined with each later one by a function
	Least
	Greatest
	First
	Elements  // an array of the values
	Appended  // the bytes that the function Go appends for each row, given each argument's codec, value and NULL flag
	Rank      // the value at a fraction of the sorted input
	Ranks     // likewise for an array of fractions
	Keys      // the values as integers in the same order, to select percentiles from
	Commonest // the first of the most frequent values in the sorted input
)

// Input says what a State takes of its call's arguments.
type Input uint8

// The inputs.
const (
	Arguments Input = iota // as they are
	AsFloat8               // each cast to float8
	Squared                // the square of the first, as a numeric
	Delimited              // the first, and the second with NULL taken for empty
)

// StateFlags is a set of facts about a State.
type StateFlags uint8

// The flags.
const (
	KeepsNulls StateFlags = 1 << iota // other states skip a row with a NULL input
	Ordered                           // the order of rows is part of the result
	Rounds                            // the order of rows can change its last digits
	Unbounded                         // an Accumulator whose Add and Merge take *engine.Blobs first, and that has the method Empty
)

// Has reports whether s has any of the flags.
func (s *State) Has(flags StateFlags) bool { return s.Flags&flags != 0 }

// Term is a step in computing a result: the value of State, its method Func, the
// runtime's function Func, or with neither, the *eval.Env, what takes the
// result apart (the codec of its elements, or its *ranges.Type), or the constant Flag.
type Term struct {
	State *State
	Func  string
	Args  []Term
	Env   bool
	Parts bool
	Flag  bool
}

func (t Term) states(found []*State) []*State {
	if t.State != nil && !slices.Contains(found, t.State) {
		found = append(found, t.State)
	}
	for _, arg := range t.Args {
		found = arg.states(found)
	}
	return found
}

func state(s State) Term { return Term{State: &s} }

func apply(function string, args ...Term) Term { return Term{Func: function, Args: args} }

func (t Term) method(name string, args ...Term) Term {
	return Term{State: t.State, Func: name, Args: args}
}
