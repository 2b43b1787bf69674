package engine

import (
	"github.com/pgspecialize/specialize/runtime/internal/operators/exec"
	"github.com/pgspecialize/specialize/runtime/internal/operators/watch"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
)

// Bet counts the pages or rows that were not as a scan's first loop took them to be.
type Bet = exec.Bet

// NewBet returns the bet of a scan.
func (r *Run) NewBet(step, unit string) *Bet { return exec.BetOf(&r.run, step, unit) }

// Items is room for a list of a Page's tuples.
type Items struct{ room [heap.PageSize / 28]heap.Item }

// None returns an empty list in that room.
func (i *Items) None() []heap.Item { return i.room[:0] }

// Watcher is one worker's part in a Watch.
type Watcher = watch.Part

// Watch observes the rows that pass a point, for tuning.
type Watch struct{ point watch.Point }

// Start readies a watch over the rows and some of their columns.
func (w *Watch) Start(r *Run, label string, columns ...string) { w.point.Start(&r.run, label, columns) }

// Part returns a worker's part.
func (w *Watch) Part(worker *Worker) *Watcher { return w.point.Part(worker) }

// LayoutWatch observes how a table's columns are stored, for tuning.
type LayoutWatch struct{ layout watch.Layout }

// Start readies a watch over some leading columns.
func (w *LayoutWatch) Start(r *Run, t *Table, columns int) { w.layout.Start(&r.run, t, columns) }

// Page may look at a page.
func (w *LayoutWatch) Page(page *Page) { w.layout.Page(page) }

// Numeric may look at a value of a column, for a source without pages.
func (w *LayoutWatch) Numeric(column int, v numeric.Value) { w.layout.Numeric(column, v) }
