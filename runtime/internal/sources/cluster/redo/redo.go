// Package redo applies the log's records to the pages of tables and sequences, one page at a time.
package redo

import (
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/wal"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

// Change is what one record does to one page.
type Change struct {
	wal.Header
	wal.Block
	// First is the number of the record's first block, to which an update moves its row.
	First uint32
	// Alone says that the record changes no other page of the table.
	Alone bool
}

// Of returns a record's change to one of its blocks.
func Of(r *wal.Record, block int) Change {
	alone := len(r.Blocks) == 1 || r.Blocks[1].Fork != wal.MainFork
	return Change{r.Header, r.Blocks[block], r.Blocks[0].Number, alone}
}

// Replaces reports whether the change needs nothing of what the page held.
func (c *Change) Replaces() bool { return c.Image.Apply || c.Init }

type operation func(*page, *Change)

const operationShift, operationMask = 4, 7

func ignore(*page, *Change) {}

// The operations of the managers Heap and Heap2, by their codes. Those that are nil change no page.
var (
	heapOperations  = [...]operation{insert, remove, update, nil, update, confirm, lock, overwrite}
	heap2Operations = [...]operation{nil, pruneAndFreeze, pruneAndFreeze, pruneAndFreeze, markVisible, insertMany, lockUpdated, nil}
)

// Redoer applies the records of one major version.
type Redoer struct{ heap2 [8]operation }

// New returns the Redoer of a major version.
func New(major int) *Redoer {
	r := &Redoer{heap2Operations}
	switch major {
	case 14:
		copy(r.heap2[1:], []operation{prune(keepPointers), vacuum, freezeEach})
	case 15:
		copy(r.heap2[1:], []operation{prune(0), vacuum, freezeEach})
	case 16:
		copy(r.heap2[1:], []operation{prune(0), vacuum, freezeByPlans})
	}
	return r
}

func (r *Redoer) operation(c *Change) operation {
	const imageForHint, image = 0xa0, 0xb0
	switch code := c.Info >> operationShift & operationMask; {
	case c.Manager == wal.Heap:
		return heapOperations[code]
	case c.Manager == wal.Heap2:
		return r.heap2[code]
	case c.Manager == wal.Sequence && c.Info == 0:
		return setSequence
	case c.Manager == wal.XLOG && (c.Info == image || c.Info == imageForHint):
		return ignore // without an image, as when full_page_writes is off, it only marks a hint
	}
	return nil
}

// Check fails for a change of an unknown kind.
func (r *Redoer) Check(c *Change) error {
	if r.operation(c) == nil {
		return c.Blame(c.Unknown())
	}
	return nil
}

// Apply brings a page up to a change that has passed Check. It uses up the change's fields.
func (r *Redoer) Apply(block *heap.Block, c *Change) (err error) {
	switch {
	case c.Image.Apply:
		err = c.Image.Restore(block)
		if err == nil && block.IsNew() {
			return nil
		}
	case c.Init:
		(*page)(block).reset(0)
		err = fault.Catch(func() { r.operation(c)((*page)(block), c) })
	case block.LSN() >= uint64(c.End), c.Manager == wal.XLOG:
		return nil
	case block.IsNew():
		err = fault.Corruptf("it changes a page that is missing or empty")
	default:
		if _, err = block.Count(); err == nil {
			err = fault.Catch(func() { r.operation(c)((*page)(block), c) })
		}
	}
	if err != nil {
		return c.Blame(err)
	}
	block.SetLSN(uint64(c.End))
	return nil
}
