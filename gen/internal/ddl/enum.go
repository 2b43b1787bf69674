package ddl

import (
	"fmt"
	"slices"
	"strings"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

func (b *builder) alterEnum(s *pgquery.AlterEnumStmt) error {
	name := nameOf(s.TypeName)
	enum := b.lookupType(name)
	if enum == nil || enum.Type.Kind != sqltype.Enum {
		return b.errorAt(0, "enum type %q does not exist", name.Name)
	}
	def := enum.Type.Def
	if slices.Contains(def.Labels, s.NewVal) {
		if s.SkipIfNewValExists {
			return nil
		}
		return b.errorAt(0, "enum label %q already exists", s.NewVal)
	}
	// The empty string is a label too, so only the words tell which clauses are there.
	words := headOf(b.statement.Text)
	if !words.has("rename", "before", "after") {
		def.Labels = append(def.Labels, s.NewVal)
		return nil
	}
	existing := s.OldVal + s.NewValNeighbor
	at := slices.Index(def.Labels, existing)
	switch {
	case at < 0:
		return b.errorAt(0, "%q is not an existing enum label", existing)
	case words.has("rename"):
		def.Labels[at] = s.NewVal
		b.relabel(def, existing, s.NewVal)
	case s.NewValIsAfter:
		def.Labels = slices.Insert(def.Labels, at+1, s.NewVal)
	default:
		def.Labels = slices.Insert(def.Labels, at, s.NewVal)
	}
	return nil
}

// relabel deals with the stored trees that spell an enum's old label. Only in
// a partition's bound is it certain that such a string is that label.
func (b *builder) relabel(enum *sqltype.Def, from, to string) {
	spells := func(tree *pgquery.Node) bool {
		return slices.ContainsFunc(collect[*pgquery.A_Const](tree), func(c *pgquery.A_Const) bool {
			text := c.GetSval().GetSval()
			return c.GetSval() != nil && (text == from || strings.HasPrefix(text, "{") && strings.Contains(text, from))
		})
	}
	ofEnum := func(c *catalog.Column) bool { return c != nil && c.Type.Def == enum }
	for _, table := range b.catalog.Relations {
		if slices.ContainsFunc(b.expressions(table), spells) && (table.View != nil || slices.ContainsFunc(table.Columns, ofEnum)) {
			table.Unusable = fmt.Sprintf("its definition may use the enum label %q, which was renamed afterwards", from)
		}
		if table.Partitioning == nil || !slices.ContainsFunc(table.Partitioning.Columns, ofEnum) {
			continue
		}
		for _, child := range table.Children {
			if child.Bound != nil {
				relabelBound(child.Bound.Node.GetPartitionBoundSpec(), table.Partitioning.Columns, ofEnum, from, to)
			}
		}
	}
}

func relabelBound(bound *pgquery.PartitionBoundSpec, key []*catalog.Column, ofEnum func(*catalog.Column) bool, from, to string) {
	for _, values := range [][]*pgquery.Node{bound.Listdatums, bound.Lowerdatums, bound.Upperdatums} {
		for i, value := range values {
			for _, text := range collect[*pgquery.String](value) {
				if text.Sval == from && ofEnum(key[min(i, len(key)-1)]) {
					text.Sval = to
				}
			}
		}
	}
}
