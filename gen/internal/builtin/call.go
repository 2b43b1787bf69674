package builtin

import (
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltype"
)

// Call is a call as it is written.
type Call struct {
	Name     string
	Args     []sqltype.Type
	Names    []string // of the last arguments
	Variadic bool     // the last argument is marked VARIADIC
}

// Param says how to make one of the arguments of a Func from those of its Call.
type Param struct {
	From    int    // an index into Call.Args, or Defaulted
	Default string // a literal, or NULL
	// TakesNull is set if the function is called even when the argument is NULL.
	TakesNull bool
	// Gathers is set for an array of all the arguments from From on.
	Gathers bool
	// Form, if set, names the function that turns a value of any type into an eval.Argument's text.
	Form string
	// Spreads is set if the argument is an array, and Form applies to each element.
	// If it TakesNull, NULL stands for an empty one.
	Spreads bool
}

// Defaulted is the From of an argument that the call leaves out.
const Defaulted = -1

// IsStrictIn reports whether f gives NULL, without being called, if its argument i is NULL.
func (f *Func) IsStrictIn(i int) bool { return f.Params == nil || !f.Params[i].TakesNull }

// passing is all that a signature says of a parameter besides its type.
type passing struct {
	name, form, fallback string
	variadic, takesNull  bool
}

// parseParam reads "[variadic] [name] type[?] [= default]", and returns the type.
func parseParam(text string) (p passing, typeName string) {
	text, p.fallback, _ = strings.Cut(text, " = ")
	text, p.variadic = strings.CutPrefix(text, "variadic ")
	text, p.takesNull = strings.CutSuffix(text, "?")
	if name, rest, named := strings.Cut(text, " "); named {
		p.name, text = name, rest
	}
	typeName, p.form, _ = strings.Cut(text, "/")
	return p, typeName
}

// spell writes a parameter as users see it.
func (p passing) spell(typeName string) string {
	text := strings.TrimSpace(p.name + " " + typeName)
	if p.variadic {
		return "variadic " + text
	}
	return strings.TrimSuffix(text+" = "+p.fallback, " = ")
}

// candidate is an overload as one call sees it: args has a parameter for each of the call's arguments.
type candidate struct {
	*overload
	args   []param
	places []int // of each in overload.args
}

// arrange matches a call's arguments with o's parameters, whatever their types. It returns nil if it cannot.
func (o *overload) arrange(call Call) *candidate {
	c, positional := &candidate{overload: o}, len(call.Args)-len(call.Names)
	variadic := slices.IndexFunc(o.args, func(p param) bool { return p.variadic })
	for i := range call.Args {
		place := i
		switch {
		case i >= positional:
			place = slices.IndexFunc(o.args, func(p param) bool { return p.name == call.Names[i-positional] })
			if place < positional || variadic >= 0 && !call.Variadic {
				return nil
			}
		case variadic >= 0 && i >= variadic && !call.Variadic:
			place = variadic + (i-variadic)%(len(o.args)-variadic)
		case i >= len(o.args) || variadic >= 0 && i > variadic:
			return nil
		}
		p := o.args[place]
		if p.variadic && !call.Variadic {
			p = p.ofElements()
		}
		c.args, c.places = append(c.args, p), append(c.places, place)
	}
	for place, p := range o.args {
		if p.fallback == "" && !slices.Contains(c.places, place) && (variadic < 0 || place <= variadic) {
			return nil
		}
	}
	return c
}

func (p param) ofElements() param {
	if p.shape == anyArray {
		p.shape = anyElement
	}
	p.typ = p.typ.Element()
	return p
}

// pass gives f its arguments, in the order in which they are declared.
func (c *candidate) pass(f *Func, call Call, bind func(param) sqltype.Type) {
	for place, p := range c.overload.args {
		from := slices.Index(c.places, place)
		if p.form == "" {
			if p.shape == anyType && !isUnknown(call.Args[from]) {
				p.typ = call.Args[from].Plain()
			}
			f.Args = append(f.Args, bind(p))
			f.Params = append(f.Params, Param{From: from, Default: p.fallback, TakesNull: p.takesNull, Gathers: p.variadic && !call.Variadic})
			continue
		}
		if call.Variadic {
			f.Args = append(f.Args, p.typ.ArrayOf())
			f.Params = append(f.Params, Param{From: from, TakesNull: p.takesNull, Form: p.form, Spreads: true})
			return
		}
		for ; from < len(c.args); from++ {
			f.Args = append(f.Args, p.typ)
			f.Params = append(f.Params, Param{From: from, TakesNull: true, Form: c.args[from].form})
		}
		// If a turn is cut short, it is for the function to say so.
		f.Params[len(f.Params)-1].Form = c.overload.args[len(c.overload.args)-1].form
		return
	}
}
