package agg

import (
	"math/bits"

	"github.com/pgspecialize/specialize/runtime/internal/operators/spill"
)

const (
	// cacheLimit is the size past which partitioning beats a table's cache misses.
	cacheLimit = 3 << 19
	// roomy is the least memory for a worker in which more may be spent to save passes.
	roomy = 4 << 20
	// mergeCacheLimit is the same for a partition, where a further pass costs more.
	mergeCacheLimit = 32 << 20
	// bytesPerPartition is small enough to merge in the second-level cache.
	bytesPerPartition = 128 << 10
	// spareBlocks are for reading and writing spill files, and for rounding.
	spareBlocks = 3
	// leastMergeBlocks is the least memory in which to merge partitions.
	leastMergeBlocks = 32
	// copiesInMerge is how many huge entries a merge holds: read, kept and diverted.
	copiesInMerge = 3
	// blobCopies is the room that blobs may need as they merge and grow.
	blobCopies = 4
)

// limits is how one table may use memory.
type limits struct {
	total      int // everything that it holds
	table      int // its slots, its own entries and their blobs
	compaction int // what it may use besides total, to compact partitions

	shift        uint // the first hash bit to partition by
	fanout       int
	groups       int // expected
	cells        int
	partitionAll bool
}

func (o *Operator) baseLimits(total, fanout int) limits {
	block := o.run.Sizes.Block
	total = max(total-spareBlocks*block, block)
	return limits{total: total, fanout: fanout, table: max(total-fanout*block, block)}
}

// scanLimits are for the tables that rows are first added to.
func (o *Operator) scanLimits() limits {
	if o.stream != nil {
		o.grant.Shrink(0) // it holds one group, and passes rows on as it fills
	}
	total, compaction := o.grant.PerWorker(), 0
	if total >= roomy {
		compaction = total / 8
	}
	l := o.baseLimits(total-compaction, spill.Fanout(total/2, o.run.Sizes.Block))
	if o.stream != nil {
		return l
	}
	l.compaction, l.groups, l.cells, l.partitionAll = compaction, o.Groups, o.Cells, o.Strategy == Radix
	if o.Strategy != Hash {
		l.table = min(l.table, cacheLimit)
	}
	return l
}

// mergeLimits are for the table that merges a partition of about this many groups.
func (o *Operator) mergeLimits(total int, shift uint, groups int) limits {
	// A group is its entry, with no header, and up to four slots.
	size := groups * (o.Layout.Size + 4*slotSize)
	room := max(min(total/2, mergeCacheLimit), 1)
	fanout := min(max(1<<bits.Len(uint(2*size/room)), 4), spill.Fanout(total/2, o.run.Sizes.Block))
	l := o.baseLimits(total, fanout)
	l.shift, l.groups, l.table = shift, groups, min(l.table, mergeCacheLimit)
	return l
}
