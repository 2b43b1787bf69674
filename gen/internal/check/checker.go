package check

import (
	"fmt"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// checker holds what is known about one statement as a whole.
type checker struct {
	cat     *catalog.Catalog
	options Options
	params  parameters
	// declaring asks for just the modifiers that PostgreSQL would declare, and
	// not all those that the values are known to obey.
	declaring bool

	positions      map[*ir.Expr]diag.Pos
	strengths      map[*ir.Expr]strength
	identities     identities
	written        map[*ir.Expr][]*ir.Expr // the items of each anonymous MakeRow, before bare literals became text
	subqueryLabels map[*pgquery.SubLink]string
	keyScans       map[*ir.Column]*ir.Scan   // by the first column of their primary keys
	tableNames     map[*ir.Column]*ir.Column // beside each tableoid
	embeds         map[*pgquery.Node]ir.Embed

	expanding    map[*catalog.Table]bool // the views whose queries are being checked
	constraining map[*pgquery.Node]bool  // the domains' constraints that are being checked
	selects      int                     // how many have been checked

	calling              []*catalog.Function // those whose bodies are being checked
	volatileCalls, scans int                 // so far

	innermost *catalog.Table // of those views
	viewReads []ir.ViewRead
	warnings  []string
}

func newChecker(cat *catalog.Catalog, options Options) *checker {
	return &checker{
		cat: cat, options: options,
		positions: map[*ir.Expr]diag.Pos{}, strengths: map[*ir.Expr]strength{},
		identities: newIdentities(), expanding: map[*catalog.Table]bool{},
		keyScans: map[*ir.Column]*ir.Scan{}, tableNames: map[*ir.Column]*ir.Column{}, constraining: map[*pgquery.Node]bool{}, written: map[*ir.Expr][]*ir.Expr{},
		subqueryLabels: map[*pgquery.SubLink]string{}, embeds: map[*pgquery.Node]ir.Embed{},
	}
}

// pos returns where an expression was written.
func (c *checker) pos(e *ir.Expr) diag.Pos {
	pos, ok := c.positions[e]
	if !ok && e != nil && len(e.Args) > 0 {
		return c.pos(e.Args[0])
	}
	return pos
}

// placed records where e was written, unless that is known.
func (c *checker) placed(e *ir.Expr, pos diag.Pos) *ir.Expr {
	if _, ok := c.positions[e]; !ok {
		c.positions[e] = pos
	}
	return e
}

// bailout carries errors up to the nearest attempt, as in go/parser, so that
// building an expression reads as one. It never leaves this package.
type bailout []error

//go:noinline
func fail(pos diag.Pos, format string, args ...any) bailout {
	return bailout{pos.Errorf(format, args...)}
}

// refuse names a construct that PostgreSQL has and this package does not.
func refuse(pos diag.Pos, format string, args ...any) bailout {
	return fail(pos, "%s is not supported", fmt.Sprintf(format, args...))
}

// attempt runs f and returns the errors that it bails out with.
func attempt(f func()) (errs bailout) {
	defer func() {
		r := recover()
		errs, _ = r.(bailout)
		if errs == nil && r != nil {
			panic(r)
		}
	}()
	f()
	return nil
}

// each checks every item, and only then bails out with all their errors.
func each[T any](items []T, check func(T)) {
	var errs bailout
	for _, item := range items {
		errs = append(errs, attempt(func() { check(item) })...)
	}
	if errs != nil {
		panic(errs)
	}
}

// together is each for steps that do not depend on one another.
func together(steps ...func()) { each(steps, func(step func()) { step() }) }

// within moves errors from a definition in the schema to the place that uses it.
func (b bailout) within(pos diag.Pos, what string) bailout {
	return fail(pos, "in %s: %v", what, b[0])
}

//go:noinline
func mapped[T, U any](items []T, f func(T) U) []U {
	var results []U
	for _, item := range items {
		results = append(results, f(item))
	}
	return results
}
