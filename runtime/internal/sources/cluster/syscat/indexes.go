package syscat

import (
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/blocks"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/btree"
)

// Index is a valid B-tree over all of a table's rows, whose first column is one
// of the table's, in its type's own order. That type has keys: see table.Key.
type Index struct {
	Class     *Class
	Attribute *Attribute
	Type      string // as codec.Info.Name
	Column    btree.Column
}

// Indexes returns those of a table.
func (c *Catalog) Indexes(class *Class) []Index { return c.indexes()[class.OID] }

// IndexBlocks returns the blocks of an index.
func (c *Catalog) IndexBlocks(index *Class) blocks.Relation {
	relation, err := c.Blocks.Index(c.locate(index))
	fault.Check(err)
	return relation
}

func (c *Catalog) readIndexes() map[uint32][]Index {
	const btreeMethod, descending, nullsFirst = 403, 1, 2
	ordered := map[uint32]uint32{} // the type of each of initdb's operator classes
	c.each(pgOpclass.with("opcmethod", "opcintype"), func(r *row) {
		if r.oid("oid") < FirstUserOID && r.oid("opcmethod") == btreeMethod && r.flag("opcdefault") {
			ordered[r.oid("oid")] = r.oid("opcintype")
		}
	})
	indexes := map[uint32][]Index{}
	c.each(pgIndexOrder, func(r *row) {
		class := c.Relation(r.oid("indrelid"))
		if class == nil || !r.flag("indisvalid") || !r.flag("indisready") || !r.flag("indislive") || !r.isNull("indpred") {
			return
		}
		numbers, classes, options := vector[uint16](r, "indkey"), vector[uint32](r, "indclass"), vector[uint16](r, "indoption")
		if len(numbers) == 0 || len(classes) == 0 || len(options) == 0 || numbers[0] == 0 || ordered[classes[0]] == 0 {
			return
		}
		a := class.Attribute(int(numbers[0]))
		if t := c.Type(a.Type, a.Modifier).Type; t.HasKeys() && t.Kind == c.Type(ordered[classes[0]], sqltype.NoModifier).Kind {
			column := btree.Column{Length: t.Storage().Length, Descending: options[0]&descending != 0, NullsFirst: options[0]&nullsFirst != 0}
			indexes[class.OID] = append(indexes[class.OID], Index{c.mustClass(r.oid("indexrelid")), a, t.CodecName(), column})
		}
	})
	return indexes
}
