package constant

import (
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/nodetree"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// Bound reads the node tree of a partition's bound.
func (r *Reader) Bound(tree string) (*table.Bound, error) {
	spec, err := nodetree.Parse(tree)
	if err != nil {
		return nil, err
	}
	return fault.Try(func() *table.Bound {
		bound := &table.Bound{
			Default: spec.Bool("is_default"), Modulus: spec.Int("modulus"), Remainder: spec.Int("remainder"),
			In: r.values(spec.List("listdatums")), From: r.values(spec.List("lowerdatums")), To: r.values(spec.List("upperdatums")),
		}
		if len(bound.From) != len(bound.To) || !bound.Default && bound.Modulus <= 0 && bound.In == nil && bound.From == nil {
			panic(fault.Newf(fault.DataCorrupted, "a damaged partition bound"))
		}
		return bound
	})
}

func (r *Reader) values(nodes []*nodetree.Node) (values []table.BoundValue) {
	for _, node := range nodes {
		values = append(values, r.value(node))
	}
	return values
}

func (r *Reader) value(node *nodetree.Node) table.BoundValue {
	if node.Kind() == "PARTITIONRANGEDATUM" {
		switch kind := node.Int("kind"); {
		case kind < 0:
			return table.BoundValue{Kind: table.MinValue}
		case kind > 0:
			return table.BoundValue{Kind: table.MaxValue}
		}
		node = node.Get("value")
	}
	if node.Bool("constisnull") {
		return table.BoundValue{Kind: table.Null}
	}
	return table.BoundValue{Text: r.Text(node)}
}
