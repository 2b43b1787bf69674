package engine

import (
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/operators/sorter"
	"github.com/pgspecialize/specialize/runtime/internal/operators/window"
)

// Dealer is one worker's part in a GroupedSort.
type Dealer = sorter.Dealer

// GroupedSort is a sort of records of type R whose first keys need only bring equal ones together.
type GroupedSort[R any] struct{ op sorter.Grouped }

// Start is that of a Sort, with the number of keys that make a group.
func (s *GroupedSort[R]) Start(r *Run, step string, compare func(a, b *R) (order, key int), prefix func(rec *R, key int) uint64, groupKeys int) {
	s.op.Step, s.op.Layout, s.op.GroupKeys = step, layoutOf[R](), groupKeys
	s.op.Compare = retyped[func(a, b unsafe.Pointer) (int, int)](compare)
	s.op.Prefix = retyped[func(unsafe.Pointer, int) uint64](prefix)
	s.op.Start(&r.run)
}

// Part returns a worker's part.
func (s *GroupedSort[R]) Part(w *Worker) *Dealer { return s.op.Dealer(w) }

// Each passes every group's records, in order, to a function that start makes for a worker.
func (s *GroupedSort[R]) Each(r *Run, start func(*Worker) func(*R)) {
	s.op.Each(&r.run, retyped[func(*Worker) visitor](start))
}

// The parts of a Window.
type (
	// Windowing describes it.
	Windowing = window.Config
	// Partition is one worker's part.
	Partition = window.Partition
)

// Window computes window functions over rows that come sorted.
type Window struct{ op window.Operator }

// Start readies the window.
func (w *Window) Start(r *Run, config Windowing) {
	w.op.Config = config
	w.op.Start(&r.run)
}

// Part returns a worker's part.
func (w *Window) Part(worker *Worker) *Partition { return w.op.Partition(worker) }

// Finish has each worker's last partition gone through, by a function that start makes.
func (w *Window) Finish(r *Run, start func(*Worker) func()) { w.op.Finish(&r.run, start) }

// FrameOffset checks the distance of a frame's "starting" or "ending" edge, in rows or sets of peers.
func FrameOffset(edge string, offset int64) int64 { return window.Offset(edge, offset) }

// RequireOffset raises the error for a frame's offset that is NULL.
func RequireOffset(edge string, null bool) { window.RequireOffset(edge, null) }

// Total returns the states of some aggregates over a frame, as the i-th totals of a
// partition. Without merge, it steps through the frame again whenever that loses a row.
func Total[G, R any](p *Partition, i int, frame *window.Frame, step func(*G, *Blobs, *R), merge func(*G, *Blobs, *G)) *G {
	if !p.HasLayout(i) {
		p.SetLayout(i, layoutOf[G]())
	}
	type update = func(unsafe.Pointer, *Blobs, unsafe.Pointer)
	return (*G)(p.Total(i, frame, &window.Aggregates{Step: retyped[update](step), Merge: retyped[update](merge)}))
}
