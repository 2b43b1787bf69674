package check

import (
	"fmt"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// identities numbers expressions so that those of the same structure have the
// same number. Comparing trees instead would take exponential time on shared ones.
type identities struct {
	known    map[*ir.Expr]int
	shapes   map[shape]int
	elements map[*ir.Column]bool // those bound by AnyElement and MapArray, which are all alike
}

type shape struct {
	op        ir.Op
	typ       sqltype.Type
	column    *ir.Column
	param     *ir.Param
	query     ir.Node
	collation catalog.Collation
	explicit  bool
	text      string
	function  string
	args      string
}

func newIdentities() identities {
	return identities{map[*ir.Expr]int{}, map[shape]int{}, map[*ir.Column]bool{}}
}

// of returns the number of e, or zero for nil.
func (x identities) of(e *ir.Expr) int {
	if id, ok := x.known[e]; ok || e == nil {
		return id
	}
	key := shape{e.Op, e.Type, e.Column, e.Param, e.Query, e.Collation, e.Explicit, e.Text, funcName(e.Func), fmt.Sprint(mapped(e.Args, x.of))}
	if x.elements[e.Column] {
		key.column = nil
	}
	if x.shapes[key] == 0 {
		x.shapes[key] = len(x.shapes) + 1
	}
	x.known[e] = x.shapes[key]
	return x.known[e]
}

func funcName(f *builtin.Func) string {
	if f == nil {
		return ""
	}
	return f.Name + " " + f.Go
}

func (c *checker) same(a, b *ir.Expr) bool { return c.identities.of(a) == c.identities.of(b) }

// element returns a column that stands for each element of an array.
func (c *checker) element(array *ir.Expr) *ir.Expr {
	column := &ir.Column{Name: "element", Type: array.Type.Element(), Collation: array.Collation}
	c.identities.elements[column] = true
	return c.placed(c.derive(ir.RefTo(column), array), c.pos(array))
}
