package builtin

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltype"
)

// Declared is the signature of a user's function or operator.
type Declared struct {
	Params []DeclaredParam
	Rank   int // of its schema in the search path, from 1
}

// DeclaredParam is one of its inputs. It has either a type or the name of a pseudo-type.
type DeclaredParam struct {
	Name, Pseudo       string
	Type               sqltype.Type
	Variadic, Optional bool
}

// Choice is the overload that a call means.
type Choice struct {
	Index  int   // among those declared
	Places []int // for each argument, the parameter that takes it

	element, single, common sqltype.Type // what anyelement, anyrange and anycompatible stand for
}

const compatible = "anycompatible"

// IsPseudo reports whether a function may be declared with a type of this name, though no value has it.
func IsPseudo(name string) bool {
	return slices.Contains(strings.Fields(`any anyelement anyarray anynonarray anyenum anyrange anymultirange anycompatible
		anycompatiblearray anycompatiblenonarray anycompatiblerange anycompatiblemultirange record void`), name)
}

// Bind returns what a polymorphic type stands for in the call, and false if the arguments do not say.
func (c *Choice) Bind(pseudo string) (sqltype.Type, bool) {
	element := c.element
	if rest, ok := strings.CutPrefix(pseudo, compatible); ok {
		pseudo, element = "any"+cmp.Or(rest, "element"), c.common
	}
	s, ok := shapes[pseudo]
	if !ok || isUnknown(element) || element.Array && s == anyArray {
		return element, false
	}
	t := param{shape: s}.bindRange(element, c.single)
	return t, !isUnknown(t)
}

// Choose resolves a call among users' overloads and, if withOwn, PostgreSQL's own. It returns nil for one of those.
func Choose(call Call, declared []Declared, withOwn bool) (*Choice, error) {
	args := make([]sqltype.Type, len(call.Args))
	for i, arg := range call.Args {
		args[i] = arg.Plain()
	}
	var overloads []*overload
	for _, d := range declared {
		overloads = append(overloads, d.overload(call.Name))
	}
	own := parsed().overloads[call.Name]
	if slices.Contains([]string{"=", "<>", "<", "<=", ">", ">="}, call.Name) {
		own = parsed().overloads[comparison]
	}
	if !withOwn {
		own = nil
	}
	indexOf := func(c *candidate) int { return slices.Index(overloads, c.overload) }
	var candidates []*candidate
	for _, o := range slices.Concat(own, overloads) {
		c := o.arrange(call)
		if c == nil || !c.accepts(args) {
			continue
		}
		if i := indexOf(c); i >= 0 {
			if _, ok := declared[i].common(call, c.places); !ok {
				continue
			}
		}
		candidates = append(candidates, c)
	}
	// Of those that take the same types, the earliest schema's hides the rest, and then one that is not variadic.
	standing := func(c *candidate) (rank int) {
		if i := indexOf(c); i >= 0 {
			rank = 2 * declared[i].Rank
		}
		if !call.Variadic && slices.ContainsFunc(c.args, func(p param) bool { return p.variadic }) {
			rank++
		}
		return rank
	}
	visible := keep(candidates, func(c *candidate) bool {
		return !slices.ContainsFunc(candidates, func(other *candidate) bool {
			return standing(other) < standing(c) && slices.EqualFunc(c.args, other.args, func(a, b param) bool { return a.shape == b.shape && a.typ == b.typ })
		})
	})
	if len(visible) == 0 {
		return nil, ErrNoMatch
	}
	visible = narrow(visible, args)
	if len(visible) != 1 {
		return nil, ErrAmbiguous
	}
	choice := &Choice{Index: indexOf(visible[0]), Places: visible[0].places}
	if choice.Index < 0 {
		return nil, nil
	}
	choice.element, _ = visible[0].element(args)
	choice.single, _ = visible[0].rangeType(args)
	choice.common, _ = declared[choice.Index].common(call, choice.Places)
	return choice, nil
}

func (d Declared) overload(name string) *overload {
	o := &overload{name: name}
	for _, declared := range d.Params {
		p := param{typ: declared.Type, passing: passing{name: declared.Name, variadic: declared.Variadic}}
		if declared.Optional {
			p.fallback = "its default"
		}
		if declared.Pseudo != "" {
			p.shape = cmp.Or(shapes[declared.Pseudo], anyType)
		}
		o.args = append(o.args, p)
	}
	return o
}

// common returns the type to which the arguments of the anycompatible family are cast.
func (d Declared) common(call Call, places []int) (sqltype.Type, bool) {
	var types []sqltype.Type
	for i, arg := range call.Args {
		p := d.Params[places[i]]
		switch form, ok := strings.CutPrefix(p.Pseudo, compatible); {
		case !ok:
		case isUnknown(arg), form == "", p.Variadic && !call.Variadic, form == "nonarray" && !arg.Array:
			types = append(types, arg.Plain())
		case form == "array" && arg.Array:
			types = append(types, arg.Element().Plain())
		default:
			return arg, false
		}
	}
	if types == nil {
		return sqltype.Type{}, true
	}
	return Unify(types)
}
