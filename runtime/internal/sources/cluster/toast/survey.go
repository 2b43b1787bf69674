package toast

import (
	"cmp"
	"slices"
	"sort"
	"sync"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/blocks"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/control"
)

// Surveys find the chunks that a stale index does not, by reading the TOAST table itself:
// first the blocks that the log has changed, and only if that is not enough, all of them.
// A value's id is in use only once in a table, so any chunk that has it is the right one.
// The zero value is ready to use, by several goroutines.
type Surveys struct {
	mutex  sync.Mutex
	levels [2][]extent // nil until they are made
}

const changedBlocks, allBlocks = 0, 1

// extent is a run of blocks that hold chunks of one value.
type extent struct{ value, first, count uint32 }

// of returns where a value's chunks are, as far as one survey knows.
func (s *Surveys) of(chunks blocks.Relation, level int, value uint32) []extent {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.levels[level] == nil {
		s.levels[level] = survey(chunks, level)
	}
	extents := s.levels[level]
	extents = extents[sort.Search(len(extents), func(i int) bool { return extents[i].value >= value }):]
	return extents[:sort.Search(len(extents), func(i int) bool { return extents[i].value > value })]
}

func survey(chunks blocks.Relation, level int) []extent {
	var file blocks.Reader
	defer file.Close()
	var page blocks.Page
	extents := []extent{}
	visit := func(block uint32) {
		page.Load(&file, chunks, block)
		for item := 1; item <= page.Count; item++ {
			c, ok := chunkAt(&page, item)
			if last := len(extents) - 1; ok && last >= 0 && extents[last].value == c.value && block <= extents[last].first+extents[last].count {
				extents[last].count = block + 1 - extents[last].first
			} else if ok {
				extents = append(extents, extent{c.value, block, 1})
			}
		}
	}
	if level == allBlocks {
		for block := range chunks.Blocks() {
			visit(block)
		}
	} else if replayed, ok := chunks.(blocks.Replayed); ok {
		changed, err := replayed.Changed()
		fault.Check(err)
		for _, block := range changed {
			visit(block)
		}
	}
	slices.SortFunc(extents, func(a, b extent) int { return cmp.Compare(a.value, b.value) })
	return extents
}

// assembly is a value whose chunks arrive in any order, some of them twice.
type assembly struct {
	value   uint32
	into    []byte
	arrived []bool
	missing int
}

func (a *assembly) take(page *blocks.Page, item int) {
	c, ok := chunkAt(page, item)
	if !ok || c.value != a.value {
		return
	}
	start := int64(c.sequence) * control.ToastChunkSize
	if start >= int64(len(a.into)) || len(c.data) != min(len(a.into)-int(start), control.ToastChunkSize) {
		fault.Check(page.Damaged("unexpected chunk number %d of size %d for toast value %d", c.sequence, len(c.data), a.value))
	}
	if !a.arrived[c.sequence] {
		copy(a.into[start:], c.data)
		a.arrived[c.sequence] = true
		a.missing--
	}
}

// gather is fetch for a table whose index is only a hint.
func (r *Reader) gather(into []byte, value uint32) []byte {
	count := (len(into) + control.ToastChunkSize - 1) / control.ToastChunkSize
	r.arrived = append(r.arrived[:0], make([]bool, count)...)
	a := assembly{value, into, r.arrived, count}
	_ = fault.Catch(func() { // if the table is at fault and not the index, the surveys find that too
		for r.seek(value); a.missing > 0; {
			at, ok := r.index.Next()
			if !ok {
				return
			}
			r.chunkPage.Load(&r.chunkFile, r.table.Chunks, at.Block)
			a.take(&r.chunkPage, at.Item)
		}
	})
	for level := changedBlocks; level <= allBlocks && a.missing > 0; level++ {
		for _, e := range r.table.Surveys.of(r.table.Chunks, level, value) {
			for i := range e.count {
				r.chunkPage.Load(&r.chunkFile, r.table.Chunks, e.first+i)
				for item := 1; item <= r.chunkPage.Count; item++ {
					a.take(&r.chunkPage, item)
				}
			}
		}
	}
	if a.missing > 0 {
		fault.Check(r.table.Chunks.At(0, fault.Corruptf("missing chunk number %d for toast value %d", slices.Index(a.arrived, false), value)))
	}
	return into
}
