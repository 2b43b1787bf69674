package cluster

import (
	"fmt"
	"slices"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/blocks"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/syscat"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

// target is one relation of a scan.
type target struct {
	blocks      blocks.Relation
	layout      *heap.Layout
	specialized bool // whether the generated deformer fits it

	chosen blocks.Set // nil for all the blocks
	first  int64      // the block to start at, unless some are chosen
	count  int64      // of the blocks to read
	starts []uint32   // the first of the chosen blocks in each morsel
	views  int64      // how many of the first morsels are views, and so larger

	firstMorsel, endMorsel int64 // numbered over the whole scan
}

func (s *snapshot) newTarget(class *syscat.Class, request *table.Request) target {
	attributes := make([]heap.Attribute, len(class.Attributes))
	for i := range attributes {
		attributes[i] = class.Attributes[i].Attribute
	}
	var system []heap.SystemField
	wanted := make([]int, len(request.Wanted))
	for field, index := range request.Wanted {
		expected := &request.Table.Columns[index]
		if expected.System {
			wanted[field], system = heap.NotStored, append(system, s.systemField(class, field, expected.Name))
			continue
		}
		wanted[field] = s.findAttribute(class, expected)
		attributes[wanted[field]].NotNull = expected.NotNull
	}
	t := target{
		blocks: s.catalog.Heap(class), layout: heap.NewLayout(attributes, wanted).WithSystem(system),
		specialized: slices.Equal(wanted, request.Wanted) && hasLayout(class, request) && !s.catalog.Encoding.Converted(),
	}
	t.layout.Sequence, t.count = class.Kind == syscat.Sequence, int64(t.blocks.Blocks())
	// Statistics can be imported or stale, so unlike the table's maps they prove nothing.
	// The log leaves out the empty pages that they count.
	if size := t.blocks.Blocks(); int64(class.Pages) > int64(size) && !class.Unlogged && s.catalog.Replay == nil {
		s.warn(t.blocks.At(size, fmt.Errorf("the file ends here, but the statistics of %s count %d blocks: "+
			"unless they are out of date, it is truncated", class.Name, class.Pages)).Error())
	}
	return t
}

func (s *snapshot) findAttribute(class *syscat.Class, expected *table.Expected) int {
	index := slices.IndexFunc(class.Attributes, func(a syscat.Attribute) bool { return a.Name == expected.Name && !a.Dropped })
	problem := ""
	switch {
	case index < 0:
		problem = "does not exist"
	case class.Attributes[index].Length != expected.Length && !s.catalog.Column(&class.Attributes[index]).Type.Is(sqltype.Opaque, sqltype.ACLItem):
		problem = "does not have the type that the code was generated for"
	case class.Attributes[index].Virtual:
		problem = "is virtual, but is stored in the schema that the code was generated from"
	default:
		return index
	}
	fault.Check(fmt.Errorf("column %q of %s %s", expected.Name, class.Name, problem))
	return index
}

// hasLayout reports whether a relation is stored as expected, up to the last
// wanted attribute. Each of those is known to exist.
func hasLayout(class *syscat.Class, request *table.Request) bool {
	if len(request.Wanted) == 0 {
		return true
	}
	for i, expected := range request.Table.Columns[:slices.Max(request.Wanted)+1] {
		if a := &class.Attributes[i]; a.Length != expected.Length || a.Align != expected.Align || a.Virtual && !expected.Generated {
			return false
		}
	}
	return true
}
