package cluster

import (
	"context"
	"fmt"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/blocks"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/syscat"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

// leastAlignedBlocks is the size from which parts start where views do, since that hardly unbalances them.
const leastAlignedBlocks = 8 * blocks.ViewBlocks

// narrow leaves a target the blocks of one part. Each relation is divided by its own size
// alone, so that the parts fit together whatever each of their readers has pruned.
func (t *target) narrow(class *syscat.Class, part table.Part) {
	if part.Count <= 1 {
		return
	}
	size, index, count, unit := int64(t.blocks.Blocks()), int64(part.Index), int64(part.Count), int64(1)
	if len(class.Parents) > 0 {
		index = (index + int64(class.OID)) % count // so that small partitions do not all fall to one part
	}
	if size >= count*leastAlignedBlocks {
		unit = blocks.ViewBlocks
	}
	units := (size + unit - 1) / unit
	start := func(index int64) int64 { return min(size, (units*index+count-1)/count*unit) }
	first, end := start(index), start(index+1)
	if t.chosen == nil {
		t.first, t.count = first, end-first
		return
	}
	chosen := t.chosen
	t.chosen, t.count = blocks.NewSet(uint32(size)), 0
	for block := range chosen.From(uint32(first)) {
		if int64(block) >= end {
			break
		}
		t.chosen.Add(block)
		t.count++
	}
}

// DivisibleBytes implements table.Divider.
func (s *snapshot) DivisibleBytes(_ context.Context, name table.Name) (int64, error) {
	return fault.Try(func() (bytes int64) {
		for _, class := range table.Family(s.find(name), func(c *syscat.Class) []*syscat.Class { return c.Children }) {
			if class.Kind != syscat.PartitionedTable && class.Kind != syscat.ForeignTable {
				bytes += int64(s.catalog.Heap(class).Blocks()) * heap.PageSize
			}
		}
		return bytes
	})
}

// Stamp implements table.Stamped, except that it leaves the place to whoever opened the files.
func (s *snapshot) Stamp() table.Stamp {
	content := fmt.Sprintf("%q %v", s.catalog.Name, s.catalog.Control)
	if s.catalog.Replay != nil {
		content += s.catalog.Replay.Moment
	}
	return table.Stamp{Content: content}
}
