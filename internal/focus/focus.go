// Package focus tells a source which part of its schema one statement needs.
//
// It travels in a context because it is only a hint: a source may describe
// more, and one that wraps another need not know of it.
package focus

import (
	"context"

	"github.com/pgspecialize/specialize/internal/sqltext"
)

// Statement is a query that is about to be checked.
type Statement struct {
	SQL string
	// Relations are the tables and views that it names. Their schemas may be empty.
	Relations []sqltext.Name
	// Planning is set if it is about to be planned too, so that its tables' statistics are worth reading.
	Planning bool
}

type key struct{}

// On returns a context in which a schema is wanted for one statement only.
func On(ctx context.Context, statement *Statement) context.Context {
	return context.WithValue(ctx, key{}, statement)
}

// Of returns that statement, or nil if the whole schema is wanted.
func Of(ctx context.Context) *Statement {
	statement, _ := ctx.Value(key{}).(*Statement)
	return statement
}
