package engine

import (
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/operators/agg"
	"github.com/pgspecialize/specialize/runtime/internal/operators/gather"
	"github.com/pgspecialize/specialize/runtime/internal/operators/sorter"
)

// Grouping describes an aggregation.
type Grouping = agg.Config

// The strategies of a Grouping, besides the adaptive default.
const (
	HashOnly  = agg.Hash
	RadixOnly = agg.Radix
)

// Groups is one worker's table of groups.
type Groups = agg.Table

// Aggregate is an aggregation into groups of type G.
type Aggregate[G any] struct{ op agg.Operator }

// Start readies the aggregation. newMerge makes, for a worker, the function that
// merges a few groups into a table.
func (a *Aggregate[G]) Start(r *Run, config Grouping, hash func(*G) uint64, newMerge func(*Worker) func(*Groups, []*G)) {
	a.op.Config, a.op.Layout = config, layoutOf[G]()
	a.op.Hash = retyped[func(unsafe.Pointer) uint64](hash)
	a.op.NewMerge = retyped[func(*Worker) func(*Groups, []unsafe.Pointer)](newMerge)
	a.op.Start(&r.run)
}

// Part returns a worker's table.
func (a *Aggregate[G]) Part(w *Worker) *Groups { return a.op.Table(w) }

// Each passes every finished group to a function that start makes for a worker.
func (a *Aggregate[G]) Each(r *Run, start func(*Worker) func(*G)) {
	a.op.Each(&r.run, retyped[func(*Worker) visitor](start))
}

// Stream runs input, whose rows come group by group, and emits each group as it ends.
func (a *Aggregate[G]) Stream(r *Run, emit func(*G), input func()) {
	a.op.Stream(&r.run, input, retyped[visitor](emit))
}

// Sorter is one worker's part in a sort.
type Sorter = sorter.Buffer

// Sort is a sort of records of type R.
type Sort[R any] struct{ op sorter.Operator }

// Start readies the sort. compare also says which key decided, counting from
// zero. prefix keeps the order of one key, ties aside.
func (s *Sort[R]) Start(r *Run, step string, compare func(a, b *R) (order, key int), prefix func(rec *R, key int) uint64) {
	s.op.Step, s.op.Layout = step, layoutOf[R]()
	s.op.Compare = retyped[func(a, b unsafe.Pointer) (int, int)](compare)
	s.op.Prefix = retyped[func(unsafe.Pointer, int) uint64](prefix)
	s.op.Start(&r.run)
}

// Bound says that only the first n records will be read.
func (s *Sort[R]) Bound(n int64) { s.op.Bound(n) }

// LikeServer says that the order of ties will show, so that of a few records should be the server's.
func (s *Sort[R]) LikeServer() { s.op.LikeServer = true }

// Part returns a worker's part.
func (s *Sort[R]) Part(w *Worker) *Sorter { return s.op.Buffer(w) }

// Each passes the records to consume in order.
func (s *Sort[R]) Each(r *Run, consume func(*R)) { s.op.Each(&r.run, retyped[visitor](consume)) }

// Print is Each for records that are only printed, by functions that start makes for workers.
func (s *Sort[R]) Print(r *Run, printer gather.Printer, start func(*Worker) func(*R)) {
	s.op.Print(&r.run, printer, retyped[func(*Worker) visitor](start))
}
