package replay

import (
	"slices"
	"sort"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/blocks"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/redo"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/wal"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

// relation is a blocks.Relation that the log has changed.
type relation struct {
	redoer         *redo.Redoer
	base           blocks.Relation
	stored, blocks uint32 // how many of base's blocks count, and how many there are now

	runs           []run
	since, through wal.LSN
	cuts           []fileEvent
}

// run is the relation's part of one run of the index.
type run struct {
	volume *volume
	chunks []chunk
}

func (r *relation) Blocks() uint32                   { return r.blocks }
func (r *relation) At(block uint32, err error) error { return r.base.At(block, err) }

// Verify has nothing to add: fetching verifies the stored pages that it uses.
func (r *relation) Verify(*heap.Block, uint32) error { return nil }

// each visits the changes that count to the blocks from first to last, those to one block in order. It raises its errors.
func (r *relation) each(first, last uint32, buffer *[]byte, visit func(*redo.Change)) {
	var c redo.Change
	cutOff := func(e fileEvent) bool { return e.at > c.Start && c.Number >= e.blocks }
	for _, run := range r.runs {
		i := sort.Search(len(run.chunks), func(i int) bool { return run.chunks[i].last >= first })
		for ; i < len(run.chunks) && run.chunks[i].first <= last; i++ {
			for changes := run.volume.read(run.chunks[i].span, buffer); len(changes) > 0; {
				if readChange(&changes, &c); c.Number > last {
					break
				}
				if c.Number >= first && c.Start > r.since && c.Previous < r.through && !slices.ContainsFunc(r.cuts, cutOff) {
					visit(&c)
				}
			}
		}
	}
}

// Changed implements blocks.Replayed.
func (r *relation) Changed() (changed []uint32, err error) {
	isChanged := make([]bool, r.blocks)
	err = fault.Catch(func() { r.each(0, r.blocks, new([]byte), func(c *redo.Change) { isChanged[c.Number] = true }) })
	for block, is := range isChanged {
		if is {
			changed = append(changed, uint32(block))
		}
	}
	return changed, err
}

type fetcher struct {
	*relation
	files  blocks.Fetcher
	buffer []byte
	pages  []progress
}

// progress is how far one page has come. Its fault is held back, since a later image may cover it.
type progress struct {
	begun bool
	fault error
}

func (r *relation) NewFetcher() blocks.Fetcher {
	return &fetcher{relation: r, files: r.base.NewFetcher()}
}

func (f *fetcher) Close() { f.files.Close() }

func (f *fetcher) Fetch(buffer []byte, first uint32) error {
	count := uint32(len(buffer) / heap.PageSize)
	stored := min(count, f.stored-min(f.stored, first))
	if err := f.files.Fetch(buffer[:stored*heap.PageSize], first); err != nil {
		return err
	}
	clear(buffer[stored*heap.PageSize:])
	f.pages = append(f.pages[:0], make([]progress, count)...)
	page := func(i uint32) *heap.Block { return (*heap.Block)(buffer[i*heap.PageSize:]) }
	begin := func(i uint32) {
		if !f.pages[i].begun && i < stored {
			f.pages[i].fault = f.base.Verify(page(i), first+i)
		}
		f.pages[i].begun = true
	}
	err := fault.Catch(func() {
		f.each(first, first+count-1, &f.buffer, func(c *redo.Change) {
			if err := f.redoer.Check(c); err != nil {
				fault.Check(f.At(c.Number, err))
			}
			i := c.Number - first
			if c.Replaces() {
				f.pages[i] = progress{begun: true}
			}
			if begin(i); f.pages[i].fault == nil {
				f.pages[i].fault = f.redoer.Apply(page(i), c)
			}
		})
	})
	for i := uint32(0); i < count && err == nil; i++ {
		if begin(i); f.pages[i].fault != nil {
			err = f.At(first+i, f.pages[i].fault)
		}
	}
	return err
}
