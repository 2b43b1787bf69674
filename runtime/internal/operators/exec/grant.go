package exec

import (
	"slices"
	"sync"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/operators/spill"
)

// grants divides the operators' memory. Only one operator fills at a time, so it
// takes most of what is free when its first row comes. Once full it keeps what it
// needs to give its rows, and the rest is free for those that take them.
type grants struct {
	mu            sync.Mutex
	free, pending int
	least         int // what is kept free for each operator that has yet to start
	made          int
	all           []*Grant // those not yet released
}

func newGrants(sizes Sizes, operators int) grants {
	even := sizes.Operators / max(operators, 1)
	return grants{free: sizes.Operators, pending: operators, least: min(even, max(even/4, sizes.Workers*workerMinimum))}
}

// Grant is one operator's share of the memory, and all that it holds.
type Grant struct {
	Files spill.Files
	owner *memory.Owner
	query *query
	taken bool
	size  int
}

// NewGrant returns a share that is not taken until it is first needed.
func (r *Run) NewGrant() *Grant {
	g := &Grant{Files: spill.Files{Disk: &r.Disk}, owner: memory.NewOwner(r.Pool), query: r.query}
	r.grants.mu.Lock()
	defer r.grants.mu.Unlock()
	r.grants.all = append(r.grants.all, g)
	r.grants.made++
	if r.grants.made > r.needs.Operators {
		r.grants.pending++ // it is for another round of a recursive query
	}
	return g
}

// NewAccount returns an empty account for one of the operator's structures.
func (g *Grant) NewAccount() memory.Account { return memory.Account{Owner: g.owner} }

// PerWorker returns the bytes that each worker's part of the operator may hold.
func (g *Grant) PerWorker() int {
	all := &g.query.grants
	all.mu.Lock()
	defer all.mu.Unlock()
	if !g.taken {
		others := max(all.pending-1, 0)
		g.taken, g.size = true, max(all.free/(others+1), min(all.free-others*all.least, all.free/4*3))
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

// Shrink is for an operator that could make do with less, at the cost of more
// passes. It keeps what each worker needs to avoid them, and at least an even share.
func (g *Grant) Shrink(needPerWorker int) {
	g.PerWorker()
	all := &g.query.grants
	all.mu.Lock()
	even := (all.free + g.size) / (all.pending + 1)
	all.mu.Unlock()
	g.Keep(max(even, needPerWorker*g.query.Sizes.Workers))
}

// Extend is for an operator that cannot spill, and fills while others do. It takes
// an even share, then as much more as makes size bytes, and reports whether there was that much.
func (g *Grant) Extend(size int) bool {
	if !g.taken {
		g.Shrink(0)
	}
	all := &g.query.grants
	all.mu.Lock()
	defer all.mu.Unlock()
	more := max(size-g.size, 0)
	if more > 0 && more > all.free-all.pending*all.least {
		return false
	}
	all.free, g.size = all.free-more, g.size+more
	return true
}

// Release frees the operator's blocks and files, once its workers have ended.
func (g *Grant) Release() {
	g.Files.Close()
	g.owner.FreeAll()
	g.Keep(0)
	all := &g.query.grants
	all.mu.Lock()
	defer all.mu.Unlock()
	all.all = slices.DeleteFunc(all.all, func(other *Grant) bool { return other == g })
}
