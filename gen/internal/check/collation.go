package check

import (
	"cmp"
	"slices"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// strength says how an expression came by its collation. The greater wins.
type strength uint8

const (
	implicit    strength = iota
	conflicting          // two implicit ones met, which is an error only if the collation is needed
	explicit
)

var defaultCollation catalog.Collation

func typeCollation(t sqltype.Type) catalog.Collation {
	if t.Kind == sqltype.Name {
		return catalog.Collation{Locale: "C"}
	}
	return defaultCollation
}

func collationName(c catalog.Collation) string { return cmp.Or(c.Locale, "default") }

// merge returns the collation of an operation on args.
func (c *checker) merge(args []*ir.Expr) (merged catalog.Collation, how strength) {
	for _, arg := range args {
		switch next := c.strengths[arg]; {
		case !arg.Type.Collatable() || next < how:
		case next > how:
			merged, how = arg.Collation, next
		case merged == arg.Collation:
		case how == explicit:
			panic(fail(c.pos(arg), `collation mismatch between explicit collations "%s" and "%s"`,
				collationName(merged), collationName(arg.Collation)))
		case merged == defaultCollation:
			merged = arg.Collation
		case arg.Collation != defaultCollation:
			how = conflicting
		}
	}
	return merged, how
}

// derive gives a new expression the collation of its inputs, if its type has one.
func (c *checker) derive(e *ir.Expr, inputs ...*ir.Expr) *ir.Expr {
	merged, how := c.merge(inputs)
	if e.Type.Collatable() {
		if !slices.ContainsFunc(inputs, func(input *ir.Expr) bool { return input.Type.Collatable() }) {
			merged = typeCollation(e.Type)
		}
		e.Collation, c.strengths[e] = merged, how
	}
	return e
}

// operation returns an expression whose collation comes from all its arguments.
func (c *checker) operation(op ir.Op, t sqltype.Type, args ...*ir.Expr) *ir.Expr {
	return c.derive(&ir.Expr{Op: op, Type: t, Args: args}, args...)
}

// collationFor returns the collation under which args are compared or searched.
func (c *checker) collationFor(pos diag.Pos, args ...*ir.Expr) catalog.Collation {
	merged, how := c.merge(args)
	if how == conflicting {
		panic(fail(pos, "could not determine which collation to use for string comparison: add a COLLATE clause"))
	}
	if merged.Nondeterministic {
		panic(refuse(pos, `nondeterministic collation "%s"`, merged.Locale))
	}
	return merged
}

// inherit returns a reference to a column that holds the values of e.
func (c *checker) inherit(column *ir.Column, e *ir.Expr) *ir.Expr {
	r := c.placed(ir.RefTo(column), c.pos(e))
	c.strengths[r] = c.strengths[e]
	return r
}

func (s *scope) collate(n *pgquery.CollateClause) *ir.Expr {
	pos, arg := s.at(n.Location), s.settle(s.expr(n.Arg))
	if !arg.Type.Collatable() {
		panic(fail(pos, "collations are not supported by type %s", arg.Type))
	}
	collation, ok := s.cat.Collation(sqlparse.Names(n.Collname))
	if !ok {
		panic(fail(pos, `collation "%s" for encoding "UTF8" does not exist`, lastName(n.Collname)))
	}
	e := relabel(arg, collation)
	s.strengths[e] = explicit
	return e
}

// relabel returns e under another collation.
func relabel(e *ir.Expr, collation catalog.Collation) *ir.Expr {
	return &ir.Expr{Op: ir.Call, Type: e.Type, Args: []*ir.Expr{e}, Func: builtin.MustCast(e.Type, e.Type), Collation: collation}
}
