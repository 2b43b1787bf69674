package engine

import "github.com/pgspecialize/specialize/runtime/internal/operators/selection"

// The parts of a Selection.
type (
	// Values is a field of a group: the keys that its percentiles are selected from.
	Values = selection.Values
	// Selector is one worker's part.
	Selector = selection.Selector
)

// Selection holds what does not fit in the Values of one aggregation's groups.
type Selection struct{ op selection.Operator }

// Start readies the selection.
func (s *Selection) Start(r *Run) { s.op.Start(&r.run) }

// Part returns a worker's part.
func (s *Selection) Part(w *Worker) *Selector { return s.op.Selector(w) }

// Close frees the selection, once every group has been read.
func (s *Selection) Close() { s.op.Close() }
