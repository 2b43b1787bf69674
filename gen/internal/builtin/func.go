// Package builtin lists the functions, operators and casts that queries may use.
//
// Adding a function is one row in a table here and one function under
// runtime/v1. Comparison operators are not listed: each type's codec has them.
package builtin

import "github.com/pgspecialize/specialize/internal/sqltype"

// row is one overload, as the tables spell it:
//
//	{"left(text, int4) text", "text.Left", UsesEnv}
//	{"-(int4) int4", "arith.Neg", 0}
//	{"implicit cast(int4) int8", "int64", NeverFails}
//
// Types have their pg_type names, with [] for an array, or are anyarray,
// anyelement, anyrange, anymultirange or a prepared type. A cast is implicit, assignment or explicit.
//
// A function is strict: it is not called with a NULL argument, and the result is
// then NULL. A parameter may be written in these ways too:
//
//	text?                 may be NULL, and is passed as a value and a bool
//	days int4 = 0         has a name, or a default, or both
//	variadic text[]       takes the remaining arguments, as one array
//	variadic any/printed  takes the remaining arguments, of any types, as ...eval.Argument. The
//	                      function printed makes text of each, and any later parameters take
//	                      turns with this one. With ?, a VARIADIC array that is NULL is empty.
type row struct {
	signature string
	// goFunc is a function under runtime/v1, a Go type to convert to, or empty
	// if the argument is the result. Its parameters are those that the flags
	// add, in the flags' order, and then the SQL arguments.
	goFunc string
	flags  Flags
}

// preparedRow declares a type that stands for a text argument in compiled
// form. A constant argument is compiled once, and shared by all workers.
type preparedRow struct {
	name    string
	from    string // the argument's type, if that is not text
	goType  string // relative to runtime/v1, with a * if it is a pointer
	compile string // a function from string to goType
	perRow  string // takes the place of compile for an argument that varies, if it is set
	flags   Flags  // of both
	// check raises the error that using a literal would, so that it is
	// reported when generating. It may be nil.
	check func(literal string)
}

// Flags say how a runtime function is called.
type Flags uint32

// The flags.
const (
	UsesEnv      Flags = 1 << iota // takes an *eval.Env
	UsesCollator                   // takes the *text.Collator of its arguments' collation
	UsesElement                    // takes the *codec.Type of anyelement
	UsesRange                      // takes the *ranges.Type of anyrange
	MayBeNull                      // returns a second result, true for NULL
	NeverFails                     // raises no error, so it may run early
	Volatile                       // gives another result each time

	// The rest name what a function is, for the planner's fast paths.

	Adds            // two numerics
	Subtracts       // likewise
	Multiplies      // likewise
	Negates         // a numeric
	FromInteger     // converts an integer to a numeric
	DateAsTimestamp // converts a date only to compare it
	Orders          // gives a sort key
	Compares        // converts a point in time only to compare it
)

// Func is an overload with its polymorphic types resolved.
type Func struct {
	Name    string // the SQL name or operator; for a cast, the target's pg_type name
	IsCast  bool
	Args    []sqltype.Type
	Params  []Param // parallel to Args; nil for a cast
	Result  sqltype.Type
	Outputs []Output     // if it returns a set; Result is then the first one's type
	Element sqltype.Type // what anyelement stands for under UsesElement, or anyrange under UsesRange
	Go      string       // as row.goFunc
	Flags   Flags
	// GoResult is the Go type of a Prepared result, as preparedRow.goType.
	GoResult string
	// Aggregate is set, and Go is not, for an aggregate function.
	Aggregate *Aggregate
}

// Has reports whether f has any of the flags.
func (f *Func) Has(flag Flags) bool { return f.Flags&flag != 0 }
