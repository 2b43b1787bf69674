package cluster

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/blocks"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/btree"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/syscat"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// This file has indexes choose which blocks a scan reads. The scan still tests every tuple on them.

const (
	// leastIndexedBlocks is the size under which a table is read sooner than its indexes are found.
	leastIndexedBlocks = 128
	// maxChosenShare is the most of a table that is worth reading piecemeal, after its index.
	maxChosenShare = 0.2
	// maxEstimatedRanges is how many ranges are measured before any is read.
	maxEstimatedRanges = 8
	// keysPerBlock allows for keys that share a block, in judging whether they are too many to look up.
	keysPerBlock = 2
	// rangesPerPiece is how many a goroutine takes at a time.
	rangesPerPiece = 256
	// budgetPerBlock keeps a Set, at a bit for each block, within a thirty-second of the budget.
	budgetPerBlock = 4
)

// chooseBlocks narrows a target to the fewest blocks that any of its indexes leaves.
func (s *snapshot) chooseBlocks(ctx context.Context, t *target, class *syscat.Class, request *table.Request) {
	size := t.blocks.Blocks()
	_, onDisk := s.catalog.Dir.OnDisk()
	// Replay leaves indexes as they were.
	if request.Keys == nil || s.catalog.Replay != nil || !onDisk || size < leastIndexedBlocks ||
		int64(size)*budgetPerBlock > s.query.Budget.Limit() {
		return
	}
	indexes, err := fault.Try(func() []syscat.Index { return s.catalog.Indexes(class) })
	if err != nil {
		s.warn(fmt.Sprintf("the indexes of %s are not used: %v", class.Name, err))
	}
	var chooser *syscat.Class
	most, tried := int64(maxChosenShare*float64(size)), map[*syscat.Attribute]bool{}
	for _, index := range indexes {
		ranges, bounded := request.Keys(index.Attribute.Name, index.Type, int(most*keysPerBlock))
		if !bounded || tried[index.Attribute] {
			continue
		}
		search := &indexSearch{ranges: ranges, tableBlocks: size, most: most}
		err := fault.Catch(func() { search.run(ctx, s.treeOf(index), request.Workers) })
		fault.Check(ctx.Err())
		if tried[index.Attribute] = err == nil; err != nil {
			s.warn(fmt.Sprintf("index %s is not used, and may need REINDEX: %v", index.Class.Name, err))
		} else if !search.abandoned.Load() {
			t.chosen, t.count, chooser = search.found, search.count.Load(), index.Class
			most = t.count - 1
		}
	}
	if chooser != nil && s.query.Indexed != nil {
		s.query.Indexed(fmt.Sprintf("%s chose %d of %d blocks", chooser.Name, t.count, size))
	}
}

func (s *snapshot) treeOf(index syscat.Index) btree.Tree {
	return btree.Tree{Blocks: s.catalog.IndexBlocks(index.Class), Column: index.Column, CheckLinks: true, CheckOrder: !s.catalog.Control.Checksums}
}

// indexSearch collects the blocks to which an index points for some ranges, unless they are too many.
type indexSearch struct {
	ranges      []table.KeyRange
	tableBlocks uint32
	most        int64

	found     blocks.Set
	count     atomic.Int64
	searched  atomic.Int64 // ranges
	abandoned atomic.Bool
}

func (s *indexSearch) run(ctx context.Context, tree btree.Tree, workers int) {
	if s.isTooWide(tree) {
		s.abandoned.Store(true)
		return
	}
	s.found = blocks.NewSet(s.tableBlocks)
	pieces := slices.Collect(slices.Chunk(s.ranges, rangesPerPiece))
	errs := make([]error, max(min(workers, len(pieces)), 1))
	var claimed atomic.Int64
	work := func(worker int) {
		var cursor btree.Cursor
		defer cursor.Close()
		errs[worker] = fault.Catch(func() {
			for i := claimed.Add(1); i <= int64(len(pieces)) && !s.abandoned.Load(); i = claimed.Add(1) {
				s.collect(ctx, &cursor, tree, pieces[i-1])
			}
		})
	}
	var group sync.WaitGroup
	for worker := 1; worker < len(errs); worker++ {
		group.Go(func() { work(worker) })
	}
	work(0)
	group.Wait()
	fault.Check(cmp.Or(errs...))
}

// isTooWide tells, from a few pages, ranges that cover much of the index.
func (s *indexSearch) isTooWide(tree btree.Tree) bool {
	if len(s.ranges) > maxEstimatedRanges {
		return false
	}
	var cursor btree.Cursor
	defer cursor.Close()
	share := 0.0
	for _, r := range s.ranges {
		if r.First != r.Last || len(s.ranges) == 1 {
			share += cursor.Share(tree, r)
		}
	}
	return share > maxChosenShare
}

func (s *indexSearch) collect(ctx context.Context, cursor *btree.Cursor, tree btree.Tree, ranges []table.KeyRange) {
	const blocksPerReport = 64 // so that the goroutines seldom write to one counter
	if tree.Column.Descending {
		ranges = slices.Clone(ranges)
		slices.Reverse(ranges)
	}
	added := int64(0)
	for i, r := range ranges {
		if i == 0 {
			cursor.Seek(tree, r)
		} else {
			cursor.Advance(r)
		}
		for at, ok := cursor.Next(); ok; at, ok = cursor.Next() {
			if at.Block >= s.tableBlocks {
				fault.Check(cursor.Damaged("damaged index: it points to block %d, which the table lacks", at.Block))
			}
			if s.found.Add(at.Block) {
				added++
			}
			if added == blocksPerReport {
				if added = 0; s.count.Add(blocksPerReport) > s.most || ctx.Err() != nil {
					s.abandoned.Store(true)
					return
				}
			}
		}
	}
	// The ranges so far foretell the rest.
	count, searched := s.count.Add(added), s.searched.Add(int64(len(ranges)))
	if count > s.most || searched >= 4*rangesPerPiece && count*int64(len(s.ranges))/searched > s.most {
		s.abandoned.Store(true)
	}
}
