package builtin

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pgspecialize/specialize/internal/sqltype"
)

// The ways in which resolution fails.
var (
	ErrNoMatch     = errors.New("no overload takes these types")
	ErrAmbiguous   = errors.New("several overloads take these types")
	ErrPolymorphic = errors.New("could not determine polymorphic type because input has type unknown")
)

// Must returns the overload or operator that takes exactly these types,
// modifiers aside. It is for calls that the generator itself makes up.
func Must(name string, args ...sqltype.Type) *Func {
	f, err := Resolve(name, args...)
	if err != nil || !slices.EqualFunc(f.Args, args, func(want, got sqltype.Type) bool {
		return want == got.Plain() || want.Kind == sqltype.Prepared
	}) {
		panic(fmt.Sprintf("builtin: no overload %s%v", name, args))
	}
	return f
}

// Resolve is ResolveCall for a call with plain arguments.
func Resolve(name string, args ...sqltype.Type) (*Func, error) {
	return ResolveCall(Call{Name: name, Args: args})
}

// ResolveCall picks a function's or operator's overload by the rules in the "Type
// Conversion" chapter of PostgreSQL's manual. The caller casts the arguments.
func ResolveCall(call Call) (*Func, error) {
	args := slices.Clone(call.Args)
	for i, arg := range args {
		args[i] = arg.Plain()
	}
	var candidates []*candidate
	for _, o := range parsed().overloads[call.Name] {
		if c := o.arrange(call); c != nil && c.accepts(args) {
			candidates = append(candidates, c)
		}
	}
	if len(candidates) == 0 {
		return nil, ErrNoMatch
	}
	candidates = narrow(withoutExtensions(candidates, args), args)
	if len(candidates) != 1 {
		return nil, ErrAmbiguous
	}
	if candidates[0].isRival() {
		return nil, ErrNoMatch
	}
	return candidates[0].instantiate(call, args)
}

func isUnknown(t sqltype.Type) bool { return t.Kind == sqltype.Unknown }

// IsOperator reports whether a name is an operator's and not a function's.
func IsOperator(name string) bool { return name == comparison || name[0] < 'a' || name[0] > 'z' }

func narrow(candidates []*candidate, args []sqltype.Type) []*candidate {
	assumed, canAssume := assumeAlike(args)
	if canAssume && len(args) == 2 && IsOperator(candidates[0].name) {
		if exact := keep(candidates, func(o *candidate) bool { return o.count(assumed, param.is) == 2 }); len(exact) == 1 {
			return exact
		}
	}
	candidates = keepBest(candidates, args, param.is)
	candidates = keepBest(candidates, args, func(p param, arg sqltype.Type) bool {
		return p.is(arg) || p.typ.Has(sqltype.Preferred) && p.typ.Category() == arg.Category()
	})
	candidates = narrowByCategory(candidates, args)
	if len(candidates) > 1 && canAssume {
		return keep(candidates, func(o *candidate) bool { return o.accepts(assumed) })
	}
	return candidates
}

// assumeAlike gives the unknown arguments the type of the others, if they have just one.
func assumeAlike(args []sqltype.Type) ([]sqltype.Type, bool) {
	known := slices.Compact(slices.DeleteFunc(slices.Clone(args), isUnknown))
	return slices.Repeat(known, len(args)), len(known) == 1
}

// narrowByCategory guesses a category for each unknown argument, leaning to strings.
func narrowByCategory(candidates []*candidate, args []sqltype.Type) []*candidate {
	kept := candidates
	for i, arg := range args {
		if !isUnknown(arg) {
			continue
		}
		some := func(test func(param) bool) bool {
			return slices.ContainsFunc(candidates, func(o *candidate) bool { return test(o.args[i]) })
		}
		guess := candidates[0].args[i].category()
		if some(func(p param) bool { return p.category() == sqltype.StringCategory }) {
			guess = sqltype.StringCategory
		} else if some(func(p param) bool { return p.category() != guess }) {
			return candidates
		}
		hasPreferred := some(func(p param) bool { return p.category() == guess && p.typ.Has(sqltype.Preferred) })
		kept = keep(kept, func(o *candidate) bool {
			return o.args[i].category() == guess && o.args[i].typ.Has(sqltype.Preferred) == hasPreferred
		})
	}
	if len(kept) == 0 {
		return candidates
	}
	return kept
}

func keep(candidates []*candidate, test func(*candidate) bool) []*candidate {
	return slices.DeleteFunc(slices.Clone(candidates), func(o *candidate) bool { return !test(o) })
}

// keepBest keeps the candidates that suit the most known arguments.
func keepBest(candidates []*candidate, args []sqltype.Type, suits func(param, sqltype.Type) bool) []*candidate {
	best := 0
	for _, o := range candidates {
		best = max(best, o.count(args, suits))
	}
	return keep(candidates, func(o *candidate) bool { return o.count(args, suits) == best })
}

func (o *candidate) count(args []sqltype.Type, suits func(param, sqltype.Type) bool) int {
	n := 0
	for i, arg := range args {
		if !isUnknown(arg) && suits(o.args[i], arg) {
			n++
		}
	}
	return n
}

func (p param) is(t sqltype.Type) bool { return p.shape == concrete && p.typ == t }

func (p param) category() sqltype.Category {
	if p.shape != concrete {
		return sqltype.PseudoCategory
	}
	return p.typ.Category()
}

func (o *candidate) accepts(args []sqltype.Type) bool {
	for i, p := range o.args {
		if p.shape == concrete && !castsImplicitly(args[i], p.typ) {
			return false
		}
	}
	if _, ok := o.rangeType(args); !ok {
		return false
	}
	_, ok := o.element(args)
	return ok
}

// element returns what anyelement stands for, which is Unknown if no argument says.
func (o *candidate) element(args []sqltype.Type) (element sqltype.Type, ok bool) {
	var seen []sqltype.Type
	for i, p := range o.args {
		switch arg := args[i]; {
		case p.shape == concrete, p.shape == anyType, isUnknown(arg):
		case p.shape == anyRow && !arg.Is(sqltype.Row):
			return element, false
		case p.shape == anyEnum && !arg.Is(sqltype.Enum), p.shape == anyArray && !arg.Array, p.shape == anyNonArray && arg.Array:
			return element, false
		case p.shape == anyArray:
			seen = append(seen, arg.Element())
		case p.shape == anyRange, p.shape == anyMultirange:
			seen = append(seen, arg.Def.Subtype)
		default:
			seen = append(seen, arg)
		}
	}
	seen = slices.Compact(seen)
	if len(seen) == 1 {
		element = seen[0]
	}
	impossible := element.Array && o.uses(anyArray) || isUnknown(element) && (o.uses(anyEnum) || o.uses(anyRow))
	return element, len(seen) <= 1 && !impossible
}

func (o *candidate) uses(s shape) bool {
	return o.result.shape == s || slices.ContainsFunc(o.args, func(p param) bool { return p.shape == s })
}

func (o *candidate) instantiate(call Call, args []sqltype.Type) (*Func, error) {
	element, _ := o.element(args)
	single, _ := o.rangeType(args)
	bind := func(p param) sqltype.Type { return p.bindRange(element, single) }
	f := &Func{Name: o.name, Result: bind(o.result), Go: o.goFunc, Flags: o.flags, Aggregate: o.aggregate}
	if f.Has(UsesElement) {
		f.Element = element
	} else if f.Has(UsesRange) {
		f.Element = single
	}
	for _, p := range o.outputs {
		f.Outputs = append(f.Outputs, Output{p.name, bind(p)})
	}
	o.pass(f, call, bind)
	if slices.ContainsFunc(f.Args, isUnknown) {
		return nil, ErrPolymorphic
	}
	return f, nil
}

func (p param) bind(element sqltype.Type) sqltype.Type {
	switch {
	case p.prepared != nil:
		return sqltype.Type{Kind: sqltype.Prepared, Modifier: sqltype.NoModifier, Def: p.prepared}
	case p.shape == concrete, p.shape == anyType:
		return p.typ
	case p.shape == anyArray:
		return element.ArrayOf()
	}
	return element
}
