// Package exchange packs the records that leave a task of a fleet into batches, and reads those that arrive.
package exchange

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
	"github.com/pgspecialize/specialize/runtime/internal/operators/exec"
	"github.com/pgspecialize/specialize/runtime/internal/options"
)

// Route says which partition a record goes to.
type Route uint8

// The routes.
const (
	ByHash Route = iota
	ToAny
	ToOne
)

const (
	largestBatch = 1 << 20
	// budgetShare is how many times more the budget is than the batches that are being filled.
	budgetShare = 16
)

// Outbox is where a stage's records go, from all its workers.
type Outbox struct{ packers []Packer }

// Packer fills one worker's batches.
type Packer struct {
	post      options.Post
	route     Route
	batches   [][]byte // by partition
	batchSize int
	_         [64]byte // keeps the next worker's off this cache line
}

// Start readies the outbox.
func (o *Outbox) Start(r *exec.Run, route Route) {
	post, partitions := exec.PostOf(r), 1
	if route == ByHash {
		partitions = post.Partitions()
	}
	size := min(int(r.Sizes.Budget)/budgetShare/r.Sizes.Workers/partitions, largestBatch)
	o.packers = make([]Packer, r.Sizes.Workers)
	for i := range o.packers {
		o.packers[i] = Packer{post: post, route: route, batches: make([][]byte, partitions), batchSize: size}
	}
}

// Packer returns a worker's part.
func (o *Outbox) Packer(w *exec.Worker) *Packer { return &o.packers[w.ID] }

// Close sends what is left, once the workers have ended.
func (o *Outbox) Close() {
	for i := range o.packers {
		for partition := range o.packers[i].batches {
			o.packers[i].send(partition)
		}
	}
}

// Add returns room for a record, to be filled before the next call.
func (p *Packer) Add(hash uint64, size int) unsafe.Pointer {
	// Hashing again leaves all the bits of the hash varied for the tables of the task that gets the record.
	partition, _ := bits.Mul64(hashing.Word(hash), uint64(len(p.batches)))
	if len(p.batches[partition])+size > p.batchSize {
		p.send(int(partition))
	}
	batch := slices.Grow(p.batches[partition], size)
	p.batches[partition] = batch[:len(batch)+size]
	return unsafe.Pointer(&p.batches[partition][len(batch)])
}

func (p *Packer) send(partition int) {
	batch := p.batches[partition]
	if len(batch) == 0 {
		return
	}
	p.batches[partition] = batch[:0]
	if p.route == ToAny {
		partition = options.AnyPartition
	}
	p.post.Send(partition, batch)
}

// Receive passes each batch from a stage to a function that start makes for a worker.
func Receive(r *exec.Run, step string, stage int, start func(*exec.Run, *exec.Worker) func(records []byte)) {
	post := exec.PostOf(r)
	r.Divide(step, post.Batches(stage), func(r *exec.Run, w *exec.Worker) func(int) {
		var buffer []byte
		visit := start(r, w)
		return func(i int) { visit(post.Batch(stage, i, &buffer)) }
	})
}

// ReceiveInOrder passes each batch from a stage to visit, on the calling goroutine.
func ReceiveInOrder(r *exec.Run, stage int, visit func(records []byte)) {
	var buffer []byte
	post := exec.PostOf(r)
	for i := range post.Batches(stage) {
		r.Check()
		visit(post.Batch(stage, i, &buffer))
	}
}
