package join

import (
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/operators/exec"
	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
)

// batchRows is enough to keep the processor's loads in flight, and few enough
// that what they load stays in the first-level cache.
const batchRows = 64

// batch is the probe records that a worker has parked, so that the cache
// misses of their lookups overlap.
type batch struct {
	active bool
	parked record.Arena
	count  int
	hashes [batchRows]uint64
	worker *exec.Worker
	resume func(unsafe.Pointer) // made for worker when first needed
	loaded uint64               // keeps the early loads from being optimised away
}

// Batch has probe rows deferred even if the join does not spill, and passed a
// few at a time to a function that newResume makes for a worker.
func (o *Operator) Batch(newResume func(*exec.Worker) func(unsafe.Pointer)) { o.newResume = newResume }

func (p *Part) park(hash uint64, size int) unsafe.Pointer {
	b := &p.batch
	if b.count == batchRows || !b.parked.Fits(size) {
		p.resumeBatch()
		if !b.parked.Fits(size) {
			b.parked.Free(&p.account)
			b.parked.Grow(&p.account, size)
		}
	}
	b.hashes[b.count] = hash
	b.count++
	return b.parked.Bump(size)
}

// resumeBatch probes with the parked records, and reports whether there were any.
func (p *Part) resumeBatch() bool {
	b := &p.batch
	if b.count == 0 {
		return false
	}
	if b.resume == nil {
		b.resume = p.op.newResume(b.worker)
	}
	b.loaded += p.preload(b.hashes[:b.count])
	p.Deferring, b.count = false, 0
	b.parked.Each(&p.op.Probe, b.resume)
	b.parked.Reset(&p.account)
	p.Deferring = true
	return true
}

// preload reads the buckets of some hashes, and then their first records. No
// load in either loop waits for the one before it.
func (p *Part) preload(hashes []uint64) (sum uint64) {
	if p.Dense {
		return p.preloadDense(hashes)
	}
	for _, hash := range hashes {
		sum += p.buckets.Items[hash>>(p.shift&63)]
	}
	for _, hash := range hashes {
		if rec := p.First(hash); rec != nil {
			sum += LinkOf(&p.op.Build, rec).hash
		}
	}
	return sum
}

// endBatches runs once the probe's goroutines have ended.
func (o *Operator) endBatches(r *exec.Run) {
	for _, p := range o.parts {
		if p.resumeBatch() {
			r.Flush(p.batch.worker)
		}
		p.Deferring = false
	}
}
