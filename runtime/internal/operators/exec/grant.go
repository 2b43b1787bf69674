package exec

import (
	"sync"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/operators/spill"
)

// grants divides the operators' memory. Each takes an even share of what is
// free when it starts, so what one leaves unused goes to those after it.
type grants struct {
	mu            sync.Mutex
	free, pending int
	all           []*Grant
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

// Release frees the operator's blocks and files, once its workers have ended.
func (g *Grant) Release() {
	g.Files.Close()
	g.owner.FreeAll()
	g.Keep(0)
}
