package ir

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
)

// Walk visits e and then its arguments, each shared expression once. It does
// not enter the Query of a subquery. A nil e has nothing to visit.
func (e *Expr) Walk(visit func(*Expr)) {
	seen := map[*Expr]bool{nil: true}
	var walk func(*Expr)
	walk = func(e *Expr) {
		if seen[e] {
			return
		}
		seen[e] = true
		visit(e)
		for _, arg := range e.Args {
			walk(arg)
		}
	}
	walk(e)
}

// Replace returns e with each part for which with returns an expression
// replaced by it. What was shared stays shared.
func (e *Expr) Replace(with func(*Expr) *Expr) *Expr {
	done := map[*Expr]*Expr{nil: nil}
	var replace func(*Expr) *Expr
	replace = func(e *Expr) *Expr {
		if result, ok := done[e]; ok {
			return result
		}
		result := with(e)
		if result == nil {
			args := slices.Clone(e.Args)
			for i, arg := range args {
				args[i] = replace(arg)
			}
			result = e.WithArgs(args...)
		}
		done[e] = result
		return result
	}
	return replace(e)
}

// WithArgs returns the same operation on other arguments.
func (e *Expr) WithArgs(args ...*Expr) *Expr {
	if slices.Equal(args, e.Args) {
		return e
	}
	changed := *e
	changed.Args = args
	return &changed
}

// Columns returns the columns that e reads, in order of first use, without
// those that stand for an array's elements.
func (e *Expr) Columns() []*Column {
	var columns []*Column
	skip := map[*Column]bool{}
	e.Walk(func(part *Expr) {
		if part.Op == Ref && !skip[part.Column] {
			columns = append(columns, part.Column)
		}
		skip[part.Column] = true
	})
	return columns
}

// IsFixed reports whether e is the same for every row: it reads no column, and is not volatile.
func (e *Expr) IsFixed() bool { return len(e.Columns()) == 0 && !e.IsVolatile() }

// IsConstant reports whether e is fixed and runs no subquery, so that it can be worked out before any row is read.
func (e *Expr) IsConstant() bool { return e.IsFixed() && !e.HasQuery() }

// HasQuery reports whether e has a subquery.
func (e *Expr) HasQuery() bool {
	found := false
	e.Walk(func(part *Expr) { found = found || part.Query != nil })
	return found
}

// IsVolatile reports whether e calls a function that gives another result each time.
func (e *Expr) IsVolatile() bool {
	found := false
	e.Walk(func(part *Expr) { found = found || part.Op == Call && part.Func.Has(builtin.Volatile) })
	return found
}

// StrictArgs returns the arguments of a Call that make it NULL if they are.
func (e *Expr) StrictArgs() (args []*Expr) {
	for i, arg := range e.Args {
		if e.Func.IsStrictIn(i) {
			args = append(args, arg)
		}
	}
	return args
}

// CanFail reports whether evaluating e may raise an error.
func (e *Expr) CanFail() bool {
	fails := false
	e.Walk(func(part *Expr) { fails = fails || part.Raises() })
	return fails
}

// Raises reports whether e's own operation, its arguments aside, may raise an error.
func (e *Expr) Raises() bool {
	if e.Op == Call {
		return !e.Func.Has(builtin.NeverFails) && e.Func.Go != ""
	}
	return e.Op == Fit || e.Op == ViaText || e.Query != nil
}

// Key returns a string that is equal exactly for expressions of the same
// structure over the same columns. It differs between runs, so never print it
// or order by it.
func (e *Expr) Key() string {
	keys := map[*Expr]string{nil: ""}
	var key func(*Expr) string
	key = func(e *Expr) string {
		if known, ok := keys[e]; ok {
			return known
		}
		t := e.Type
		text := fmt.Appendf(nil, "%d %d %t %d %p %p %p %p %q %v %t ",
			e.Op, t.Kind, t.Array, t.Modifier, t.Def, e.Column, e.Param, e.Query, e.Text, e.Collation, e.Explicit)
		if e.Func != nil {
			text = fmt.Appendf(text, "%q %q ", e.Func.Name, e.Func.Go)
		}
		if e.Func != nil && e.Func.Has(builtin.Volatile) { // each call that was written has a Func of its own
			text = fmt.Appendf(text, "%p ", e.Func)
		}
		for _, arg := range e.Args {
			text = append(text, key(arg)...)
		}
		sum := sha256.Sum256(text)
		keys[e] = string(sum[:])
		return keys[e]
	}
	return key(e)
}
