package builtin

import (
	"fmt"

	"github.com/pgspecialize/specialize/internal/sqltype"
)

// Context says how freely a value may be cast. Each allows the casts of those before it.
type Context uint8

// The contexts.
const (
	Implicit Context = iota
	Assignment
	Explicit
)

// Method is the way in which a cast is done.
type Method uint8

// The methods.
const (
	NoCast    Method = iota // the cast is not allowed
	ByFunc                  // call the result of MustCast
	ByText                  // print the value and read it back
	ByElement               // cast each element of an array
	ByField                 // cast each field of an anonymous row
)

// CastMethod says how to cast between two types, modifiers aside.
func CastMethod(from, to sqltype.Type, context Context) Method {
	from, to = from.Plain(), to.Plain()
	o, listed := parsed().casts[castKey{from, to}]
	switch {
	case from == to, widensToMultirange(from, to) && context == Explicit, listed && o.context <= context:
		return ByFunc
	case listed:
		return NoCast
	case from.IsAnonymous() && !from.Array && to.Is(sqltype.Row):
		return ByField
	case from.Array && to.Array && CastMethod(from.Element(), to.Element(), context) != NoCast:
		return ByElement
	case context >= Assignment && to.Category() == sqltype.StringCategory, context == Explicit && from.Category() == sqltype.StringCategory:
		return ByText
	}
	return NoCast
}

// MustCast returns the function of a cast that is done ByFunc.
func MustCast(from, to sqltype.Type) *Func {
	from, to = from.Plain(), to.Plain()
	f := &Func{Name: to.String(), IsCast: true, Args: []sqltype.Type{from}, Result: to, Flags: NeverFails}
	if to.Def == nil {
		f.Name = to.Kind.Describe().Name
	}
	if from == to || widensToMultirange(from, to) { // which are held alike
		return f
	}
	o, ok := parsed().casts[castKey{from, to}]
	if !ok {
		panic(fmt.Sprintf("builtin: no cast from %s to %s", from, to))
	}
	f.Go, f.Flags = o.goFunc, o.flags
	return f
}

func castsImplicitly(from, to sqltype.Type) bool {
	return from.Kind == sqltype.Unknown || CastMethod(from, to, Implicit) != NoCast
}

// CommonType returns the type that CASE, UNION and the like give to a mix of
// types, and -1; or else the best type so far and the index of one that is of
// another category. Not every type need have an implicit cast to the result.
func CommonType(types []sqltype.Type) (common sqltype.Type, clash int) {
	for i, t := range types {
		switch {
		case t.Kind == sqltype.Unknown:
		case common.Kind == sqltype.Unknown:
			common = t.Plain()
		case t.Category() != common.Category():
			return common, i
		case !common.Has(sqltype.Preferred) && castsImplicitly(common, t) && !castsImplicitly(t, common):
			common = t.Plain()
		}
	}
	if common.Kind == sqltype.Unknown {
		common = sqltype.Of(sqltype.Text)
	}
	return common, -1
}

// Unify returns the common type of types, if they all cast to it implicitly.
func Unify(types []sqltype.Type) (sqltype.Type, bool) {
	common, clash := CommonType(types)
	for _, t := range types {
		if !castsImplicitly(t, common) {
			return common, false
		}
	}
	return common, clash < 0
}
