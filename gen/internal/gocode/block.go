package gocode

import (
	"slices"

	"github.com/dave/jennifer/jen"
)

// local is a variable. Go rejects one that is never read, and whether it will
// be is not known when it is declared, so statements render only at the end.
type local struct{ read bool }

// Block is a list of statements under construction.
type Block struct {
	names      *Names
	statements []func() jen.Code
	ended      bool
}

// Child returns a block to be nested in b.
func (b *Block) Child() *Block { return &Block{names: b.names.Inner()} }

// Empty reports whether the block has no statement.
func (b *Block) Empty() bool { return len(b.statements) == 0 }

//go:noinline
func (b *Block) add(render func() jen.Code, reads ...Expr) {
	if b.ended {
		return
	}
	for _, e := range reads {
		for _, l := range e.reads {
			l.read = true
		}
	}
	b.statements = append(b.statements, render)
}

func (b *Block) addCode(code jen.Code, reads ...Expr) {
	b.add(func() jen.Code { return code }, reads...)
}

func (b *Block) render() []jen.Code {
	list := make([]jen.Code, 0, len(b.statements))
	for _, statement := range b.statements {
		if code := statement(); code != nil {
			list = append(list, code)
		}
	}
	return list
}

func (b *Block) newLocal(hint string) Expr {
	e := Name(b.names.Unique(Unexported(hint)))
	e.reads = []*local{{}}
	return e
}

func unread(e Expr) bool { return len(e.reads) == 1 && !e.reads[0].read }

// assignment renders targets op values, with a blank for each unread local.
func assignment(targets []Expr, op string, values []Expr) jen.Code {
	left := codes(targets)
	for i, target := range targets {
		if unread(target) {
			left[i] = jen.Id("_")
		}
	}
	if !slices.ContainsFunc(targets, func(e Expr) bool { return !unread(e) }) {
		op = "="
		if len(values) == 1 && values[0].IsSimple() && len(values[0].reads) == 0 {
			return nil
		}
	}
	return jen.List(left...).Op(op).List(codes(values)...)
}

// Define declares a variable with a value, and a name like hint.
func (b *Block) Define(hint string, value Expr) Expr { return b.DefineAll([]string{hint}, value)[0] }

// DefineAll declares a variable for each result of a call.
func (b *Block) DefineAll(hints []string, call Expr) []Expr {
	targets := make([]Expr, len(hints))
	for i, hint := range hints {
		targets[i] = b.newLocal(hint)
	}
	b.add(func() jen.Code { return assignment(targets, ":=", []Expr{call}) }, call)
	return targets
}

// Bind is Define, unless value is already cheap to repeat.
func (b *Block) Bind(hint string, value Expr) Expr {
	if value.IsSimple() {
		return value
	}
	return b.Define(hint, value)
}

// Var declares a variable with its type's zero value.
func (b *Block) Var(hint string, typ Expr) Expr {
	variable := b.newLocal(hint)
	b.add(func() jen.Code {
		if unread(variable) {
			return nil
		}
		return jen.Var().Add(variable.code, typ.code)
	})
	return variable
}

// SetNew declares a variable under exactly this name.
func (b *Block) SetNew(name, value Expr) {
	b.names.Reserve(name.word)
	b.addCode(jen.Add(name.code).Op(":=").Add(value.code), value)
}

// Set assigns to a variable or a field.
func (b *Block) Set(target, value Expr) { b.SetAll([]Expr{target}, value) }

// SetAll assigns several values, or the results of one call.
func (b *Block) SetAll(targets []Expr, values ...Expr) {
	reads := slices.Clone(values)
	for _, target := range targets {
		if !isIdentifier(target.word) {
			reads = append(reads, target)
		}
	}
	b.add(func() jen.Code { return assignment(targets, "=", values) }, reads...)
}

// Update is an assignment such as +=.
func (b *Block) Update(target Expr, op string, value Expr) {
	if op == "+=" && value.Is(Int(1)) {
		b.addCode(jen.Add(target.code).Op("++"), target)
	} else {
		b.addCode(jen.Add(target.code).Op(op).Add(value.code), target, value)
	}
}

// Do evaluates a call for its effect.
func (b *Block) Do(call Expr) { b.addCode(call.code, call) }

// Comment adds a comment. Any text is safe in it.
func (b *Block) Comment(text string) {
	for _, line := range commentLines(text) {
		b.addCode(jen.Comment(line))
	}
}

func (b *Block) leave(code jen.Code, reads ...Expr) {
	b.addCode(code, reads...)
	b.ended = true
}

// Return leaves the function.
func (b *Block) Return(results ...Expr) { b.leave(jen.Return(codes(results)...), results...) }

// Continue goes on to the next turn of the nearest loop.
func (b *Block) Continue() { b.leave(jen.Continue()) }

// Break leaves the nearest loop.
func (b *Block) Break() { b.leave(jen.Break()) }

// Label is a place to go to. It is left out if nothing does.
type Label struct {
	Name string
	used bool
}

// Goto jumps to a label.
func (b *Block) Goto(label *Label) {
	label.used = label.used || !b.ended
	b.leave(jen.Goto().Id(label.Name))
}

// Mark places a label, after every jump to it.
func (b *Block) Mark(label *Label) {
	if label.used {
		b.ended = false
		b.addCode(jen.Id(label.Name).Op(":"))
	}
}

// If runs then under a condition, or always or never if that is a constant.
func (b *Block) If(condition Expr, then func(*Block)) { b.IfElse(condition, then, nil) }

// IfElse is If with an optional else branch.
func (b *Block) IfElse(condition Expr, then, otherwise func(*Block)) {
	if otherwise == nil {
		otherwise = func(*Block) {}
	}
	switch {
	case b.ended:
	case condition.Is(True):
		then(b)
	case condition.Is(False):
		otherwise(b)
	default:
		yes, no := b.Child(), b.Child()
		then(yes)
		otherwise(no)
		if yes.Empty() {
			condition, yes, no = Not(condition), no, yes
		}
		b.add(func() jen.Code {
			statement := jen.If(condition.code).Block(yes.render()...)
			if rest := no.render(); len(rest) > 0 {
				statement.Else().Block(rest...)
			}
			return statement
		}, condition)
		b.ended = yes.ended && no.ended
	}
}

// While loops for as long as a condition holds.
func (b *Block) While(condition Expr, body func(*Block)) {
	inner := b.Child()
	body(inner)
	b.add(func() jen.Code {
		if condition.Is(True) {
			return jen.For().Block(inner.render()...)
		}
		return jen.For(condition.code).Block(inner.render()...)
	}, condition)
}

// Chain loops over a linked list, from first until next gives nil.
func (b *Block) Chain(hint string, first Expr, next func(Expr) Expr, body func(*Block, Expr)) {
	inner := b.Child()
	item := inner.newLocal(hint)
	body(inner, item)
	b.add(func() jen.Code {
		return jen.For(jen.Add(item.code).Op(":=").Add(first.code), item.Op("!=", Nil).code,
			jen.Add(item.code).Op("=").Add(next(item).code)).Block(inner.render()...)
	}, first, item)
}

// Range loops over the elements of a slice.
func (b *Block) Range(hint string, slice Expr, body func(*Block, Expr)) {
	inner := b.Child()
	item := inner.newLocal(hint)
	body(inner, item)
	b.add(func() jen.Code {
		if unread(item) {
			return jen.For(jen.Range().Add(slice.code)).Block(inner.render()...)
		}
		return jen.For(jen.List(jen.Id("_"), item.code).Op(":=").Range().Add(slice.code)).Block(inner.render()...)
	}, slice)
}

// Func returns a function literal. Its parameters keep their names, and may
// hide the same names outside.
func (b *Block) Func(signature Signature, body func(*Block)) Expr {
	return compose(signature.after(jen.Func()).Block(functionBody(b.names, signature.Params, body)...), primary)
}

func functionBody(outer *Names, params []Field, body func(*Block)) []jen.Code {
	inner := &Block{names: outer.Inner()}
	for _, p := range params {
		inner.names.Reserve(p.Name)
	}
	body(inner)
	return inner.render()
}
