package exec

import (
	"cmp"
	"fmt"
	"math/bits"
	"runtime"
	"sync"

	"github.com/pgspecialize/specialize/runtime/internal/heap"
	"github.com/pgspecialize/specialize/runtime/internal/memory"
	"github.com/pgspecialize/specialize/runtime/internal/options"
)

const (
	kB = 1 << 10
	mB = 1 << 20

	// workerMinimum is the least that a worker needs for each operator.
	workerMinimum = 256 * kB
	// blocksPerShare leaves room for a block in each of 256 partitions and as
	// much again, and keeps any one block a small step towards the limit.
	blocksPerShare = 512
	// leastBlocksPerShare bounds a block size that is asked for.
	leastBlocksPerShare = 64
)

// Sizes is how a query divides its budget.
type Sizes struct {
	Budget     int64
	Workers    int
	ScanBuffer int // for each worker
	Ring       int // for each worker of each gather
	Operators  int // for all aggregates, sorts and joins
	Block      int
}

func chooseSizes(needs *Needs, set options.Set) (Sizes, error) {
	if set.Workers < 0 {
		return Sizes{}, fmt.Errorf("--workers must be at least 1, not %d", set.Workers)
	}
	s := Sizes{Budget: set.Memory}
	if s.Budget == 0 {
		s.Budget = memory.DefaultLimit()
	}
	budget, operators := int(s.Budget), max(needs.Operators, 1)
	if minimum := operators * workerMinimum; budget < minimum {
		return Sizes{}, fmt.Errorf("a memory budget of %s is too small for this query: the minimum is %dkB",
			memory.Size(budget), minimum/kB)
	}
	s.Workers = min(cmp.Or(set.Workers, runtime.GOMAXPROCS(0)), budget/(operators*workerMinimum))
	rings := max(needs.Gathers, 1) * s.Workers
	s.ScanBuffer = powerOfTwo(budget/16/s.Workers, 32*kB, 512*kB)
	s.Ring = powerOfTwo(budget/32/rings, kB, mB)
	// An eighth is kept back for what cannot spill: long rows, and sources' indexes.
	s.Operators = budget - budget/8 - s.Workers*(s.ScanBuffer+heap.Slack) - rings*s.Ring
	share := s.Operators / operators / s.Workers
	s.Block = powerOfTwo(share/blocksPerShare, 4*kB, 32*kB)
	if needs.BlockSize > 0 {
		s.Block = powerOfTwo(min(needs.BlockSize, share/leastBlocksPerShare), 4*kB, memory.MaxBlockSize)
	}
	return s, nil
}

// powerOfTwo rounds n down to one, within bounds.
func powerOfTwo(n, least, most int) int {
	return 1 << (bits.Len(uint(min(max(n, least), most))) - 1)
}

// grants divides the operators' memory. Each takes an even share of what is
// free when it starts, so what one leaves unused goes to those after it.
type grants struct {
	mu            sync.Mutex
	free, pending int
}

// Grant is one operator's share of the memory.
type Grant struct {
	query *query
	taken bool
	size  int
}

// NewGrant returns a share that is not taken until it is first needed.
func (r *Run) NewGrant() *Grant { return &Grant{query: r.query} }

// PerWorker returns the bytes that each worker's part of the operator may hold.
func (g *Grant) PerWorker() int {
	all := &g.query.grants
	all.mu.Lock()
	defer all.mu.Unlock()
	if !g.taken {
		g.taken, g.size = true, all.free/max(all.pending, 1)
		all.free -= g.size
		all.pending--
	}
	return g.size / g.query.Sizes.Workers
}

// Keep gives back all but this many bytes.
func (g *Grant) Keep(size int) {
	g.PerWorker()
	all := &g.query.grants
	all.mu.Lock()
	defer all.mu.Unlock()
	size = min(size, g.size)
	all.free += g.size - size
	g.size = size
}
