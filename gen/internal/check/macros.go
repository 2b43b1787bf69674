package check

import (
	"cmp"
	"slices"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
)

// isMacro reports whether n is a call of the sqlc macro with this name.
func isMacro(n *pgquery.Node, name string) bool {
	return slices.Equal(sqlparse.Names(n.GetFuncCall().GetFuncname()), []string{"sqlc", name})
}

// sqlcMacro checks a call of sqlc.arg or one of its kin.
func (s *scope) sqlcMacro(pos diag.Pos, macro string, args []*pgquery.Node) *ir.Expr {
	if macro == "embed" {
		panic(fail(pos, "sqlc.embed must be an item of a select list"))
	}
	if macro != "arg" && macro != "narg" && macro != "slice" {
		panic(fail(pos, "function sqlc.%s does not exist", macro))
	}
	var name string
	if len(args) == 1 {
		name = args[0].GetAConst().GetSval().GetSval()
		if parts := args[0].GetColumnRef().GetFields(); len(parts) == 1 {
			name = lastName(parts)
		}
	}
	if name == "" {
		panic(fail(pos, "sqlc.%s takes the name of a parameter", macro))
	}
	e := s.params.use(pos, name, 0)
	e.Param.Nullable, e.Param.Slice = e.Param.Nullable || macro == "narg", e.Param.Slice || macro == "slice"
	return e
}

// sliceItem returns the only item of an IN list if it is sqlc.slice, which may be cast.
func sliceItem(items []*pgquery.Node) *pgquery.Node {
	if len(items) == 1 && isMacro(cmp.Or(items[0].GetTypeCast().GetArg(), items[0]), "slice") {
		return items[0]
	}
	return nil
}

// embed expands sqlc.embed(t) as t.*, whose first field will be at this position in the select list.
func (s *scope) embed(n *pgquery.Node, position int) []field {
	call := n.GetFuncCall()
	pos := s.at(call.Location)
	if len(call.Args) != 1 || call.Args[0].GetColumnRef() == nil || isStar(call.Args[0].GetColumnRef()) {
		panic(fail(pos, "sqlc.embed takes the name of a table"))
	}
	owner, r := s.relation(pos, sqlparse.Names(call.Args[0].GetColumnRef().Fields))
	embed := ir.Embed{Name: r.name, Alias: r.name, First: position, Count: len(r.fields)}
	if r.origin != nil {
		embed.Name, embed.Table = r.origin.Name, r.origin
	}
	s.embeds[n] = embed
	return mapped(r.fields, func(f field) field { return s.use(owner, f, pos) })
}

// outputEmbeds returns the embeds of the select list that names a statement's columns.
func (c *checker) outputEmbeds(n *pgquery.SelectStmt) (embeds []ir.Embed) {
	for n.Larg != nil {
		n = n.Larg
	}
	uses := map[string]int{}
	for _, node := range n.TargetList {
		if embed, ok := c.embeds[node.GetResTarget().Val]; ok {
			embed.Name = cmp.Or(node.GetResTarget().Name, embed.Name)
			embeds = append(embeds, embed)
			uses[embed.Name]++
		}
	}
	for i, embed := range embeds {
		if uses[embed.Name] > 1 {
			embeds[i].Name = embed.Alias
		}
	}
	return embeds
}
