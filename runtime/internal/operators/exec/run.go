// Package exec runs the pipelines of one query: its workers, its memory and its scans.
package exec

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/operators/spill"
	"github.com/pgspecialize/specialize/runtime/internal/options"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Needs is what a query must be given before it starts.
type Needs struct {
	Name      string
	Scans     []*ScanSpec
	Operators int // aggregates, sorts and joins, which share the memory
	Gathers   int // sets of rings
	BlockSize int // of arenas, if the budget allows it; zero derives it from the budget

	ViewReads []table.ViewRead
	Warnings  []string // about what the generator had to assume
}

// query is the state that all of a query's goroutines share.
type query struct {
	Pool    *memory.Pool
	Disk    spill.Disk
	Sizes   Sizes
	Groups  atomic.Int64
	needs   *Needs
	options options.Set

	snapshot table.Snapshot
	moment   string
	settings eval.Settings
	grants   grants
	progress progress
	warned   sync.Map
	rowsRead atomic.Int64
	generic  []string
	findings findings
	indexes  []string

	// Only the goroutine that called Execute uses these.
	returned int64
	inCaller bool
}

// Run is one goroutine's handle on a query. Its methods raise their errors.
type Run struct {
	*query
	ctx context.Context
	// flush sends on what a worker has batched for the consumer of this Run.
	flush func(worker int)
	// idle does the same for the goroutine that holds this Run.
	idle func()
}

// Execute runs body as a query on source. idle, if not nil, is called whenever
// the calling goroutine is about to wait for rows. Execute returns only once
// all of the query's goroutines, files and memory are gone.
func Execute(ctx context.Context, source table.Source, needs *Needs, set options.Set, idle func(), body func(*Run)) (err error) {
	start := time.Now()
	sizes, err := chooseSizes(needs, set)
	if err != nil {
		return err
	}
	q := &query{Sizes: sizes, needs: needs, options: set}
	q.Pool = memory.NewPool(memory.NewBudget(sizes.Budget), sizes.Block)
	q.Disk.Dir, q.progress.report = set.TempDir, set.Progress
	q.grants = newGrants(sizes, needs.Operators)
	defer q.close(start)

	if err := q.begin(ctx, source); err != nil {
		return err
	}
	defer func() { err = cmp.Or(table.PlaceDamage(ctx, q.snapshot, err), q.snapshot.Close()) }()
	if idle == nil {
		idle = func() {}
	}
	defer func() {
		if q.inCaller {
			return // a panic in the caller's own code is the caller's
		}
		if r := recover(); r != nil {
			err = fault.FromPanic(r)
		}
	}()
	r := &Run{query: q, ctx: ctx, flush: func(int) {}, idle: idle}
	r.Check()
	body(r)
	return nil
}

func (q *query) begin(ctx context.Context, source table.Source) (err error) {
	location, err := q.askedZone()
	if err != nil {
		return err
	}
	request := &table.Query{
		ViewReads: q.needs.ViewReads, TimeZone: q.options.TimeZone,
		Budget: q.Pool.Budget, TempDir: q.options.TempDir, Warn: q.warn, Progress: q.progress.advance,
		Moment: func(moment string) { q.moment = moment }, Indexed: q.noteIndex,
	}
	for _, scan := range q.needs.Scans {
		if q.skips(scan) {
			continue
		}
		request.Tables = append(request.Tables, scan.Table.Name)
		request.Scans = append(request.Scans, table.Planned{Table: scan.Table, Wanted: scan.Wanted, Only: scan.Only})
		if scan.Table.MayBeToasted(scan.Wanted) {
			request.Toasted = append(request.Toasted, scan.Table.Name)
		}
	}
	q.snapshot, err = source.Begin(ctx, request)
	if err != nil {
		return err
	}
	stored := q.snapshot.Settings()
	q.settings = eval.Settings{
		Zone: location, Now: cmp.Or(q.options.Now, time.Now()), Encoding: stored.Encoding, Collation: stored.Collation,
		MaxValue: int(min(q.Sizes.Budget, 1<<30)), Warn: q.warn,
	}
	q.settleCollation(stored.Collation)
	if err := q.settleZone(stored.SourceZone); err != nil {
		return errors.Join(err, q.snapshot.Close())
	}
	for _, warning := range q.needs.Warnings {
		q.warn(warning)
	}
	return nil
}

func (q *query) warn(message string) {
	if _, repeated := q.warned.LoadOrStore(message, true); repeated {
		return
	}
	if q.options.Warn != nil {
		q.options.Warn(message)
	} else {
		slog.Warn(message, "query", q.needs.Name)
	}
}

func (q *query) close(start time.Time) {
	for _, grant := range q.grants.all {
		grant.Files.Close()
	}
	q.Pool.Close()
	if q.options.Seen != nil {
		q.findings.report(q.options.Seen)
	}
	if stats := q.options.Stats; stats != nil {
		*stats = options.Stats{
			RowsRead: q.rowsRead.Load(), RowsReturned: q.returned, Groups: q.Groups.Load(), Batches: 1 + q.Disk.Batches.Load(),
			PeakMemory: q.Pool.Peak(), MemoryBudget: q.Sizes.Budget, BytesSpilled: q.Disk.Bytes.Load(),
			Workers: q.Sizes.Workers, Elapsed: time.Since(start), Generic: q.generic, Moment: q.moment, LostBets: q.findings.lostBets(), Indexes: q.indexes,
		}
	}
}

// Check raises the context's error once the run is cancelled.
func (r *Run) Check() {
	if r.ctx.Err() != nil {
		fault.Check(context.Cause(r.ctx))
	}
}

// EnterCaller and LeaveCaller surround the caller's code for a row of the result.
func (r *Run) EnterCaller() {
	r.Check()
	r.returned++
	r.inCaller = true
}

// LeaveCaller ends what EnterCaller began.
func (r *Run) LeaveCaller() { r.inCaller = false }

// Idle is called before waiting for rows, so that those already made go on.
func (r *Run) Idle() { r.idle() }

// Flush is called after each morsel of a worker, for the same reason.
func (r *Run) Flush(w *Worker) {
	// What one operator lets go, the next may hold.
	for i := 0; i < len(w.holders); i++ {
		if w.holders[i]() {
			i = -1
		}
	}
	r.flush(w.ID)
}
