package join

import (
	"errors"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/operators/exec"
	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
)

// blocksPerPiece is how much of the build side a worker takes at a time.
const blocksPerPiece = 16

// Lead says whether build records are given to Part.Lead.
type Lead uint8

// The kinds of Lead.
const (
	NoLead      Lead = iota
	LeadsAlone       // it is the only key
	LeadsOthers      // there are further keys
)

// Operator is one join, over all workers.
type Operator struct {
	Step         string
	Build, Probe record.Layout
	Filtered     bool // whether Excludes is used
	Lead         Lead

	grant   *exec.Grant
	parts   []*Part
	shared  lookup
	spilled bool
	built   bool // by RunAgain

	newResume func(*exec.Worker) func(unsafe.Pointer) // set by Batch
}

// Consumer is one worker's generated code for the end of a join.
type Consumer struct {
	// Resume probes with a record that was deferred.
	Resume func(unsafe.Pointer)
	// Visit, if set, gets each build record once no probe row can match it.
	Visit func(unsafe.Pointer)
}

// Start readies an operator whose exported fields are set.
func (o *Operator) Start(r *exec.Run) {
	o.grant = r.NewGrant()
	o.parts, o.shared, o.spilled, o.built = make([]*Part, r.Sizes.Workers), lookup{}, false, false
	for i := range o.parts {
		o.parts[i] = &Part{op: o, account: o.grant.NewAccount(), final: true, keys: noKeys}
	}
}

// Part returns a worker's part.
func (o *Operator) Part(w *exec.Worker) *Part {
	p := o.parts[w.ID]
	if !w.Aside && p.batch.active && p.batch.worker != w {
		p.batch.worker, p.batch.resume = w, nil
		exec.OnFlush(w, p.resumeBatch)
	}
	return p
}

// Run runs build, which adds records, and probe, which looks for them. Then it
// finishes with the consumers that start makes, and frees the operator.
func (o *Operator) Run(r *exec.Run, build, probe func(), start func(*exec.Worker) Consumer) {
	defer o.Release()
	if err := fault.Catch(build); err != nil {
		o.failIfProbed(r, err, probe, start)
		return
	}
	o.seal(r)
	probe()
	o.endBatches(r)
	switch {
	case o.spilled:
		o.joinSpilled(r, start)
	case start(r.NewWorker(0)).Visit != nil:
		o.eachBuildRecord(r, func(w *exec.Worker) func(unsafe.Pointer) { return start(w).Visit })
	}
}

// failIfProbed raises the error of a build, unless it is one of data and no row
// wants the table. The server does not run a subquery that no row reaches.
func (o *Operator) failIfProbed(r *exec.Run, err error, probe func(), start func(*exec.Worker) Consumer) {
	if data, ok := errors.AsType[*fault.Error](err); !ok || data.Code == fault.DataCorrupted || start(r.NewWorker(0)).Visit != nil {
		fault.Check(err)
	}
	o.grant.Release()
	for _, p := range o.parts {
		p.failure, p.Deferring = err, true
	}
	probe()
}

func (o *Operator) seal(r *exec.Run) {
	rows, nullKey := 0, false
	for _, p := range o.parts {
		rows, nullKey, o.spilled = rows+p.Rows, nullKey || p.NullKey, o.spilled || p.build != nil
	}
	var mapped dense
	if o.spilled {
		r.Parallel(o.Step, len(o.parts), func(_ *exec.Run, w *exec.Worker) {
			p := o.parts[w.ID]
			p.setLimit()
			if p.build == nil {
				p.partitionBuild()
			}
			p.build.Spill()
			p.probe = p.newProbePartitions(p.build, 0)
		})
		o.shrinkSpilled(rows)
	} else {
		mapped = o.index(r, rows)
	}
	held := 0
	for id, p := range o.parts {
		p.batch.active = o.newResume != nil && !o.spilled
		p.lookup, p.dense, p.Rows, p.NullKey, p.Deferring = o.shared, mapped, rows, nullKey, o.spilled || p.batch.active
		held += p.account.Held
		if p.batch.active {
			held += p.account.BlockSize
			p.batch.worker = r.NewWorker(id)
		}
	}
	if !o.spilled {
		o.grant.Keep(held)
	}
}

// index links the records in memory, by their leading keys or else by their hashes.
func (o *Operator) index(r *exec.Run, rows int) (mapped dense) {
	if o.Lead != NoLead {
		mapped = o.mapKeys(r, rows)
	}
	if !mapped.Dense {
		o.shared = newLookup(&o.parts[0].account, rows, o.Filtered)
		o.eachBuildLink(r, o.shared.insert)
		o.shared.reverseKeyless(&o.Build)
	}
	return mapped
}

func (o *Operator) eachBuildLink(r *exec.Run, visit func(*Link, unsafe.Pointer)) {
	o.eachBuildRecord(r, func(*exec.Worker) func(unsafe.Pointer) {
		return func(rec unsafe.Pointer) { visit(LinkOf(&o.Build, rec), rec) }
	})
}

// shrinkSpilled keeps the memory for the probe's partitions, or for one of the build side's.
func (o *Operator) shrinkSpilled(rows int) {
	size, fanout := rows*overhead, o.parts[0].build.Len()
	for _, p := range o.parts {
		size += p.build.BytesOnDisk()
	}
	block := o.parts[0].account.BlockSize
	o.grant.Shrink(max(2*fanout*block, size/fanout*3/2) + spareBlocks*block)
	for _, p := range o.parts {
		p.limit = 0
		p.setLimit()
	}
}

func (o *Operator) eachBuildRecord(r *exec.Run, start func(*exec.Worker) func(unsafe.Pointer)) {
	var blocks [][]byte
	for _, p := range o.parts {
		blocks = append(blocks, p.records.Blocks()...)
	}
	r.Divide(o.Step, (len(blocks)+blocksPerPiece-1)/blocksPerPiece, func(_ *exec.Run, w *exec.Worker) func(int) {
		visit := start(w)
		return func(piece int) {
			for _, block := range blocks[piece*blocksPerPiece : min((piece+1)*blocksPerPiece, len(blocks))] {
				o.Build.Each(block[record.BlockHeader:], visit)
			}
		}
	})
}

func (o *Operator) joinSpilled(r *exec.Run, start func(*exec.Worker) Consumer) {
	var all sides
	r.Parallel(o.Step, len(o.parts), func(_ *exec.Run, w *exec.Worker) { o.parts[w.ID].probe.Spill() })
	for _, p := range o.parts {
		all.build, all.probe = append(all.build, p.build), append(all.probe, p.probe)
	}
	r.Divide(o.Step, all.build[0].Len(), func(r *exec.Run, w *exec.Worker) func(int) {
		j := &spilledJoin{Part: o.parts[w.ID], run: r, consumer: start(w)}
		return func(i int) { j.join(all, i, exec.Unlimited) }
	})
}

// Release frees the operator.
func (o *Operator) Release() {
	for _, p := range o.parts {
		p.batch.count = 0 // a worker that outlives the join may still be flushed
	}
	o.grant.Release()
}
