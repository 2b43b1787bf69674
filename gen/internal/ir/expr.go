// Package ir is the checked form of a query: relational operators over typed
// expressions, with every name resolved and every cast explicit.
package ir

import (
	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// Column is a value that an operator produces. Its identity is its address.
type Column struct {
	Name      string // for plans and Go names; not unique
	Type      sqltype.Type
	Collation catalog.Collation
	Stored    *catalog.Column // if a Scan reads it
}

// Param is a value that the caller supplies.
type Param struct {
	Name     string // "1" for $1
	Hint     string // what a numbered one stands for, if the query shows that
	Type     sqltype.Type
	Nullable bool // it is a sqlc.narg
	Slice    bool // it is a sqlc.slice: an array that Go callers give as a slice
}

// Op is the operation of an Expr. Each comment says what Args holds.
type Op uint8

// The operations. Operands that are compared or merged have one type, modifiers aside.
const (
	Ref       Op = iota // none; reads Column, which may belong to an outer query
	Const               // none; Text in the type's input syntax, before the modifier is applied
	Null                // none
	Parameter           // none; reads Param
	Call                // the arguments of Func
	Fit                 // a value of the same base type, to which Type's modifier is applied
	ViaText             // a value of any type, printed and read back as Type

	Equal // two operands, here and up to NotDistinct
	NotEqual
	Less
	LessEqual
	Greater
	GreaterEqual
	NotDistinct // as Equal, but NULL equals NULL
	In          // an operand, then the values that it may equal

	And    // conditions
	Or     // conditions
	Not    // a condition
	IsNull // a value

	Case     // condition and result in pairs, then the ELSE result
	Coalesce // values
	Greatest // values
	Least    // values
	Pinned   // values that are computed once, and then the result, in which they recur

	MakeArray  // the elements of a one-dimensional array
	MakeRow    // the fields of a row
	AnyElement // an array, and a condition on Column, which stands for each element
	MapArray   // an array, and the new element computed from Column

	Exists // none; whether Query has a row
	Scalar // none, for Column in the only row of Query; or a value to compute from that row
	AnyRow // a condition on the columns of Query, which is ORed over its rows
)

// Expr is a typed expression. It is never changed once built, and may be shared.
type Expr struct {
	Op   Op
	Type sqltype.Type
	Args []*Expr

	Column *Column
	Param  *Param
	Func   *builtin.Func
	Text   string
	Query  Node
	Pos    diag.Pos // of a subquery, which planning may yet refuse
	// Collation is that of the operands for a comparison or a call that uses
	// one, and otherwise that of the result.
	Collation catalog.Collation
	// Explicit marks a Fit that the user wrote, which may cut text short.
	Explicit bool
}
