package exec

import (
	"fmt"
	"slices"
	"sync"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/operators/prune"
	"github.com/pgspecialize/specialize/runtime/internal/options"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// A scan gets another worker for this many bytes. A small table thus keeps its
// row order, as it does in the server, unless the caller asks for workers.
const (
	bytesPerWorker          = 4 * mB
	bytesPerRequestedWorker = 64 * kB
)

// ScanSpec is one generated scan.
type ScanSpec struct {
	Step   string
	Table  *table.Table
	Wanted []int // indexes into Table.Columns
	Only   bool  // leave out descendants
	Serial bool  // keep the stored order
}

// Scan feeds a table to the deformers that start makes for each worker.
// Partitions in which no row can meet the restriction, if any, are not read.
func (r *Run) Scan(spec *ScanSpec, restriction prune.Restriction, start func(*Worker) table.Deformers) {
	if r.skips(spec) {
		return
	}
	root, err := r.snapshot.Lookup(r.ctx, spec.Table.Name)
	fault.Check(err)
	choose := r.chooser(spec, restriction)
	relations, err := choose(root, r.settings.Encoding)
	fault.Check(err)
	scan, err := r.snapshot.Open(r.ctx, &table.Request{
		Table: spec.Table, Wanted: spec.Wanted, Relations: relations, Only: spec.Only, Keys: prune.Keys(restriction), Choose: choose,
		Settings: r.settings, Workers: r.Sizes.Workers, BufferSize: r.Sizes.ScanBuffer,
	})
	fault.Check(err)
	r.progress.restart(scan.Size())
	err = fault.Guard(func() {
		r.Parallel(spec.Step, r.scanWorkers(spec, scan.Size()), func(r *Run, w *Worker) {
			deformers := start(w)
			deformers.Flush = func() { r.Flush(w) }
			w.Env.Shard, deformers.Shard = eval.ShardNamed(root.Origin), &w.Env.Shard
			rows, err := scan.Work(r.ctx, &deformers)
			r.rowsRead.Add(rows)
			fault.Check(err)
		})
	})
	for _, name := range scan.Generic() {
		if !slices.Contains(r.generic, name.String()) {
			r.generic = append(r.generic, name.String())
		}
	}
	if closeErr := scan.Close(); err == nil && closeErr != nil {
		err = fmt.Errorf("table %s: %w", spec.Table.Name, closeErr)
	}
	fault.Check(err)
}

// skips reports whether a scan is left to other tasks of a fleet.
func (q *query) skips(spec *ScanSpec) bool {
	return q.options.Post != nil && !q.options.Post.Scans(spec.Step)
}

// PostOf returns what a task of a fleet gets and sends.
func PostOf(r *Run) options.Post { return r.options.Post }

func (r *Run) chooser(spec *ScanSpec, restriction prune.Restriction) table.Chooser {
	return func(root *table.Relation, encoding eval.Encoding) ([]*table.Relation, error) {
		return fault.Try(func() []*table.Relation {
			fault.Check(spec.Table.CheckSystem(root, spec.Wanted))
			env := r.NewWorker(0).Env
			env.Encoding = encoding
			relations := prune.Relations(env, root, spec.Only, restriction)
			for _, relation := range append([]*table.Relation{root}, relations...) {
				fault.Check(spec.Table.Check(relation, spec.Wanted))
			}
			return relations
		})
	}
}

func (q *query) noteIndex(note string) {
	if !slices.Contains(q.indexes, note) {
		q.indexes = append(q.indexes, note)
	}
}

// SeenKeys returns how many values of a join's key a worker keeps for scans to seek.
// They are too few to count against the budget, and more would seldom spare a block.
func (s Sizes) SeenKeys() int { return int(min(s.Budget/(4*kB), 128<<10)) / s.Workers }

func (r *Run) scanWorkers(spec *ScanSpec, size int64) int {
	switch {
	case spec.Serial:
		return 1
	case size < 0:
		return r.Sizes.Workers
	case r.options.Workers > 0:
		return int(min(int64(r.Sizes.Workers), 1+size/bytesPerRequestedWorker))
	}
	return int(min(int64(r.Sizes.Workers), 1+size/bytesPerWorker))
}

// progress adds up what the workers of the current scan have read.
type progress struct {
	report      func(done, total int64)
	mu          sync.Mutex
	done, total int64
}

func (p *progress) restart(total int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done, p.total = 0, total
}

func (p *progress) advance(bytes int64) {
	if p.report == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done += bytes
	p.report(p.done, p.total)
}
