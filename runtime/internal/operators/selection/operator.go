// Package selection finds the keys at some ranks of a group, without sorting it.
//
// A group's Values is an aggregate state of bounded size: it has the latest keys,
// and the rest lie in chunks on a shelf, in memory while there is any and then on disk.
package selection

import (
	"sync"

	"github.com/pgspecialize/specialize/runtime/internal/operators/exec"
)

// Operator holds the keys of one aggregation's large groups.
type Operator struct {
	run       *exec.Run
	grant     *exec.Grant
	chunkKeys int // the most in a chunk, which then fills a block
	shelf     shelf
	selectors []*Selector

	mu   sync.Mutex
	held int // by shelves, or kept for selectors
}

// Start readies the operator.
func (o *Operator) Start(r *exec.Run) {
	blockSize := r.Pool.BlockSize
	*o = Operator{run: r, grant: r.NewGrant(), chunkKeys: (blockSize - chunkOverhead) / keySize, held: r.Sizes.Workers * selectorBlocks * blockSize}
	o.shelf.open(o)
	for range r.Sizes.Workers {
		o.selectors = append(o.selectors, &Selector{op: o, account: o.grant.NewAccount()})
	}
}

// Selector returns a worker's part.
func (o *Operator) Selector(w *exec.Worker) *Selector { return o.selectors[w.ID] }

// Close frees the operator, once every group has been read.
func (o *Operator) Close() { o.grant.Release() }

// take reports whether a shelf may have this many more bytes.
func (o *Operator) take(bytes int) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.grant.Extend(o.held + bytes) {
		return false
	}
	o.held += bytes
	return true
}

func (o *Operator) giveBack(bytes int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.held -= bytes
}
