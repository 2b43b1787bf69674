package check

import (
	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// tableSample checks TABLESAMPLE. With REPEATABLE it picks the rows that the server would, by their places.
func (s *scope) tableSample(n *pgquery.RangeTableSample) fromItem {
	pos, item := s.at(n.Location), s.fromItem(n.Relation)
	table := s.scanned(item.relations[0])
	method := lastName(n.Method)
	switch {
	case table == nil:
		panic(fail(item.pos, "TABLESAMPLE clause can only be applied to tables and materialized views"))
	case method != "bernoulli" && method != "system":
		panic(refuse(pos, "tablesample method %s", method))
	case len(n.Args) != 1:
		panic(fail(pos, "tablesample method %s requires 1 argument, not %d", method, len(n.Args)))
	}
	defer s.showPreceding()()
	argument := func(construct string, n *pgquery.Node, kind sqltype.Kind) *ir.Expr {
		e := s.argument(construct, s.expr(n), sqltype.Of(kind))
		if e.IsVolatile() {
			panic(refuse(s.pos(e), "a volatile argument of %s", construct))
		}
		return e
	}
	percent := argument("TABLESAMPLE", n.Args[0], sqltype.Float4)
	keep := s.callNamed(pos, "sample_any", percent)
	if n.Repeatable != nil {
		seed := argument("REPEATABLE", n.Repeatable, sqltype.Float8)
		keep = s.callNamed(pos, "sample_repeatably", percent, seed, ir.RefTo(table.column("ctid")), ir.Bool(method == "system"))
	} else {
		s.volatileCalls++
	}
	item.node = filtered(item.node, keep)
	return item
}
