// Package window holds the rows that window functions see. They come sorted, one
// partition after another, and each worker keeps its current partition, or as
// much of it as is still needed.
//
// Peers are neighbouring rows that the window's order does not tell apart. A frame is
// the rows that a function sees from the current one. Its edges never move back.
package window

import (
	"sync"

	"github.com/pgspecialize/specialize/runtime/internal/operators/exec"
	"github.com/pgspecialize/specialize/runtime/internal/operators/spill"
)

// Config describes a window.
type Config struct {
	Step   string
	Serial bool // every row comes from the goroutine that runs it
	Peers  bool // something asks for a row's peers
	// Streams says that a row's results need only its peers, and the rows that lie
	// no more than Behind before it or Ahead after it.
	Streams       bool
	Behind, Ahead int64
	Cursors       int
	Totals        int
}

// Operator is one window, over all workers.
type Operator struct {
	Config
	run        *exec.Run
	grant      *exec.Grant
	shrink     sync.Once
	partitions []*Partition
}

// Start readies an operator whose Config is set.
func (o *Operator) Start(r *exec.Run) {
	o.run, o.grant, o.shrink = r, r.NewGrant(), sync.Once{}
	o.partitions = make([]*Partition, r.Sizes.Workers)
	for i := range o.partitions {
		rows := &store{op: o, account: o.grant.NewAccount(), spilled: spill.NewPages(&o.grant.Files)}
		o.partitions[i] = newPartition(rows, &o.Config)
	}
}

// limit returns how many bytes of rows a worker may keep in memory.
func (o *Operator) limit() int {
	// The operator that takes a window's rows fills at the same time as the window.
	o.shrink.Do(func() { o.grant.Shrink(0) })
	share := o.grant.PerWorker()
	if o.Serial {
		share *= len(o.partitions)
	}
	return share - share/4 // for cursors' buffers and aggregates' states
}

// Partition returns a worker's rows.
func (o *Operator) Partition(w *exec.Worker) *Partition { return o.partitions[w.ID] }

// Finish has each worker go through its last partition, and frees the operator.
func (o *Operator) Finish(r *exec.Run, start func(*exec.Worker) func()) {
	defer o.grant.Release()
	if o.Serial {
		start(r.NewWorker(0))()
		return
	}
	r.Parallel(o.Step, len(o.partitions), func(r *exec.Run, w *exec.Worker) {
		start(w)()
		r.Flush(w)
	})
}
