// Package table is the contract between running queries and their sources.
package table

import (
	"context"
	"fmt"
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/table/fields"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Format is a way of storing rows that has a deformer of its own.
type Format uint8

// The formats, as bits of a set.
const (
	Heap   Format = 1 << iota // heap pages, and Go values stored as datums
	Text                      // COPY text, CSV and INSERT statements
	Binary                    // binary COPY
)

// Source is an open database. Several queries may use one at the same time.
type Source interface {
	// Formats returns the formats in which its tables arrive.
	Formats() Format
	// DDL returns its tables, types and views as SQL. It is all that the
	// generator learns of a source.
	DDL(ctx context.Context) (string, error)
	// Tables lists the users' tables and the materialized views that it has rows for, in any order.
	Tables(ctx context.Context) ([]Listed, error)
	// Begin starts one query's consistent view of it.
	Begin(ctx context.Context, query *Query) (Snapshot, error)
	Close() error
}

// Query is what a source learns of a query before the first scan.
type Query struct {
	// Tables has an entry for each scan to come, so that a source that can be
	// read only once knows what to set aside. It stands for descendants too.
	Tables []Name
	// Scans, if they are known, say what each will want. They may include those of tables that other sources serve.
	Scans []Planned
	// Toasted are those of the tables whose large values may be needed.
	Toasted []Name
	// ViewReads are for the source to refuse, if row security would filter one.
	ViewReads []ViewRead
	// WantsNotNull asks Lookup to set Column.NotNull, which may take reading another catalog.
	WantsNotNull bool
	TimeZone     string // as it was asked for, or empty

	Budget  *memory.Budget // for buffers and indexes
	TempDir string
	Warn    func(message string)
	// Moment, if set, is told in words which moment of its history a backup answers for.
	Moment func(moment string)
	// Indexed, if set, is told in words of each index that chooses the blocks of a scan.
	Indexed func(note string)
	// Progress is told of bytes read, in the units of Scan.Size, from any goroutine.
	Progress func(bytes int64)
}

// Planned is a scan to come, in the terms of its Request.
type Planned struct {
	Table  *Table
	Wanted []int
	Only   bool
}

// ColumnNames returns those of the wanted columns, and never nil.
func (p Planned) ColumnNames() []string {
	names := make([]string, len(p.Wanted))
	for i, index := range p.Wanted {
		names[i] = p.Table.Columns[index].Name
	}
	return names
}

// ViewRead is a table that a query reads through a view, and so as the view's owner.
type ViewRead struct{ View, Table Name }

// Refusal adds the names to an error of package rowsecurity, or returns nil for none.
func (r ViewRead) Refusal(reason error) error {
	if reason == nil {
		return nil
	}
	return fmt.Errorf("view %s reads table %s: %w", r.View, r.Table, reason)
}

// Snapshot is one query's view of a source. It has one scan open at a time.
type Snapshot interface {
	// Settings returns the database's Encoding, and its Collation and SourceZone if known.
	Settings() eval.Settings
	// Lookup returns a table with its descendants, or an error that suggests a name.
	Lookup(ctx context.Context, name Name) (*Relation, error)
	Open(ctx context.Context, request *Request) (Scan, error)
	Close() error
}

// Request asks for some columns of some relations.
type Request struct {
	Table     *Table      // as the generated code expects it
	Wanted    []int       // indexes into Table.Columns; deformers count in this order
	Relations []*Relation // from Lookup, checked and pruned; read without descendants
	Only      bool        // the query leaves out the table's descendants
	Keys      KeyFinder   // nil if there is no restriction; a source may feed other rows too
	// Choose is how Relations came from the table that was looked up, for a source made of others that each have their own.
	Choose Chooser
	Part   Part // only for a Divider
	// Damaged, if set, is told of each page that fails, from any worker, and the scan goes on with the next.
	Damaged func(err error)

	Settings   eval.Settings // the start for the Env that rows are decoded with
	Workers    int           // the most goroutines that will call Work
	BufferSize int           // bytes that each may hold: a multiple of 8 kB, at least 32 kB
}

// Chooser checks a table, and returns those of it and its descendants that a scan must read. The encoding is their database's.
type Chooser func(root *Relation, encoding eval.Encoding) ([]*Relation, error)

// Scan hands out morsels of the requested rows.
type Scan interface {
	// Size returns the bytes to read, or -1 if that is unknown.
	Size() int64
	// Generic names the relations that the generated heap deformer cannot read. It is asked after Work.
	Generic() []Name
	// Work feeds morsels to one worker's deformers until none is left or ctx
	// is done, and returns the rows fed. A lone worker gets them in stored
	// order. It returns what a deformer raises; if a stored value is the cause,
	// with that value's place.
	Work(ctx context.Context, deformers *Deformers) (rows int64, err error)
	// Close waits for any goroutine that the scan started.
	Close() error
}

// Deformers are the entries of one worker into a generated pipeline. Those of
// formats that were not generated are nil.
type Deformers struct {
	Page   func(*heap.Page) // only for a relation with the generated layout
	Datums func(*heap.Rows)
	Text   func(*fields.Text)
	Binary func(*fields.Binary)

	// Flush is called after each morsel and before waiting for input, so that
	// batching downstream never holds a row back.
	Flush func()
	// Shard, if set, is where the deformers find specialize_shard. A source made of others changes it between morsels.
	Shard *eval.Shard
}

// Table is a table as generated code expects it.
type Table struct {
	Name    Name
	Columns []Expected // in physical order, dropped ones included
}

// MayBeToasted reports whether any of some columns has values of varying length.
func (t *Table) MayBeToasted(columns []int) bool {
	return slices.ContainsFunc(columns, func(i int) bool { return t.Columns[i].Length == heap.Varlena })
}

// Expected is a column as generated code expects it.
type Expected struct {
	Name      string       // empty if dropped
	Type      codec.Erased // nil if dropped, or of a type that is only stepped over
	Modifier  int32
	NotNull   bool
	Generated bool // left out of COPY data
	System    bool // such as ctid; these come after all the stored ones
	Length    int16
	Align     uint8
}
