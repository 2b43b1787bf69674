package analyze

import (
	"context"

	"github.com/pgspecialize/specialize/internal/inventory"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/blocks"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/syscat"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// TakeInventory fills in the context's inventory, if it has one.
func TakeInventory(ctx context.Context, catalog *syscat.Catalog) error {
	taken := inventory.In(ctx)
	if taken == nil {
		return nil
	}
	taken.Database, taken.Databases = catalog.Name, catalog.Databases
	a := analyzer{catalog: catalog, env: &eval.Env{Settings: catalog.Settings}}
	measures := func(class *syscat.Class) bool { return taken.Depth == inventory.Figures && class.HasHeap() }
	for _, class := range catalog.Relations {
		if measures(class) && !a.isCostly(class) {
			catalog.Expect(class, true)
		}
	}
	for _, class := range catalog.Relations {
		t := inventory.Table{Name: class.Name, Kind: inventory.KindOf(string(class.Kind))}
		if measures(class) {
			if err := fault.Catch(func() { t.Bytes = a.size(class); t.Rows = a.rows(class) }); err != nil {
				t.Problem = err.Error()
			}
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		taken.Tables = append(taken.Tables, t)
	}
	return nil
}

// isCostly reports whether a table is large, and would have to be unpacked or fetched.
func (a *analyzer) isCostly(class *syscat.Class) bool {
	_, onDisk := a.catalog.Dir.OnDisk()
	toast := a.catalog.ToastOf(class)
	return !onDisk && (class.Pages > sampledBlocks || toast != nil && toast.Pages > sampledBlocks)
}

// size is that of a table's pages, with those of its large values.
func (a *analyzer) size(class *syscat.Class) inventory.Figure {
	toast := a.catalog.ToastOf(class)
	if a.isCostly(class) {
		pages := float64(class.Pages)
		if toast != nil {
			pages += float64(toast.Pages)
		}
		return inventory.About(pages * heap.PageSize)
	}
	pages := int64(a.catalog.Heap(class).Blocks())
	if toast != nil {
		_ = fault.Catch(func() { pages += int64(a.catalog.Heap(toast).Blocks()) }) // a missing file matters only if a value points into it
	}
	return inventory.Exactly(pages * heap.PageSize)
}

// rows counts those of a small table, and samples a larger one.
func (a *analyzer) rows(class *syscat.Class) inventory.Figure {
	if a.isCostly(class) {
		if class.Rows < 0 {
			return inventory.Figure{}
		}
		return inventory.About(float64(class.Rows))
	}
	relation := a.catalog.Heap(class)
	size := relation.Blocks()
	if size > sampledBlocks && class.Rows > 0 && int64(class.Pages) == int64(size) {
		return inventory.About(float64(class.Rows))
	}
	chosen := evenlyFrom(relation)
	rows := a.read(relation, layoutOf(class, nil), chosen, nil)
	if size <= sampledBlocks {
		return inventory.Exactly(int64(rows))
	}
	return inventory.About(rows / sampledBlocks * float64(size))
}

func evenlyFrom(relation blocks.Relation) []uint32 {
	size := uint64(relation.Blocks())
	chosen := make([]uint32, min(size, sampledBlocks))
	for i := range chosen {
		chosen[i] = uint32((2*uint64(i) + 1) * size / uint64(2*len(chosen)))
	}
	return chosen
}
