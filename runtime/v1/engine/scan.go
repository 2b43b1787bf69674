package engine

import (
	"github.com/pgspecialize/specialize/runtime/internal/base/invariants"
	"github.com/pgspecialize/specialize/runtime/internal/operators/exec"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/table/fields"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

// Checking is true in builds that compare each generated deform with the generic one.
const Checking = invariants.Enabled

// What a scan is asked for, and what it hands to deformers.
type (
	// Table is a table as generated code expects it.
	Table = table.Table
	// TableName is a schema-qualified name.
	TableName = table.Name
	// ViewRead is a table that a query reads through a view.
	ViewRead = table.ViewRead
	// Column is a column as generated code expects it.
	Column = table.Expected
	// Scan is one generated scan.
	Scan = exec.ScanSpec
	// Deformers are the entries of one worker into a pipeline.
	Deformers = table.Deformers
	// Page is a heap page with the generated layout.
	Page = heap.Page
	// Tuple is a visible tuple on a Page.
	Tuple = heap.Tuple
	// Datums is the generic deformer's cursor.
	Datums = heap.Rows
	// TextRows is a cursor over COPY text or CSV.
	TextRows = fields.Text
	// BinaryRows is a cursor over binary COPY data.
	BinaryRows = fields.Binary
)

// Scan feeds a table to the deformers that start makes for each worker.
// Partitions in which no row can meet the restriction, if any, are not read.
func (r *Run) Scan(scan *Scan, restriction Restriction, start func(*Worker) Deformers) {
	r.run.Scan(scan, restriction, start)
}
