package blocks

import (
	"errors"
	"sync"
	"time"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

// Reader reads blocks for one goroutine, with one relation open at a time.
// Its zero value is ready to use.
type Reader struct {
	relation Relation
	fetcher  Fetcher
}

// Close closes any relation that is open.
func (r *Reader) Close() {
	if r.fetcher != nil {
		r.fetcher.Close()
	}
	*r = Reader{}
}

func (r *Reader) fetcherOf(relation Relation) Fetcher {
	if r.relation != relation {
		r.Close()
		*r = Reader{relation, relation.NewFetcher()}
	}
	return r.fetcher
}

// Block reads one block and verifies its checksum.
func (r *Reader) Block(relation Relation, block uint32, page *heap.Block) error {
	if block >= relation.Blocks() {
		return relation.At(block, errors.New("the file is truncated or missing, or an index is damaged: no such block"))
	}
	if err := r.fetcherOf(relation).Fetch(page[:], block); err != nil {
		return err
	}
	if err := relation.Verify(page, block); err != nil {
		return relation.At(block, err)
	}
	return nil
}

// Scanner reads runs of a table's pages into one reused buffer.
type Scanner struct {
	Reader
	pages  *heap.Reader
	buffer []byte

	view      []byte // during WithView
	viewFirst uint32
	race      race

	// These say how far the last Scan got.
	fetched bool
	reached uint32
}

// spareBuffers saves each catalog and each scan from touching fresh memory, which is most of what a small one costs.
var spareBuffers sync.Pool

// NewScanner returns a scanner that reads up to a number of blocks at a time.
func NewScanner(pages *heap.Reader, blocks int) *Scanner {
	size := blocks*heap.PageSize + heap.Slack
	if spare, ok := spareBuffers.Get().(*[]byte); ok && len(*spare) >= size {
		return &Scanner{pages: pages, buffer: *spare}
	}
	return &Scanner{pages: pages, buffer: make([]byte, size)}
}

// Close ends the use of the scanner, and of whatever was borrowed from its pages.
func (s *Scanner) Close() {
	s.Reader.Close()
	spareBuffers.Put(new(s.buffer))
	s.buffer = nil
}

// Scan visits a run of pages that the buffer can hold, as far as the relation
// goes, and returns the number of visible tuples. It returns what visit raises,
// with the place if stored data is the cause.
func (s *Scanner) Scan(relation Relation, first, count uint32, visit func(*heap.Page)) (tuples int64, err error) {
	count = min(count, relation.Blocks()-first)
	s.fetched, s.reached = false, first
	buffer, err := s.bytesOf(relation, first, count)
	if err != nil {
		return 0, err
	}
	block, visiting := first, false
	err = fault.Catch(func() {
		for ; block < first+count; block, buffer = block+1, buffer[heap.PageSize:] {
			// Verifying a page just before its use also brings it into the nearest cache.
			fault.Check(relation.Verify((*heap.Block)(buffer), block))
			s.pages.SetBlock(block)
			if page := s.pages.Load(buffer); len(page.Items()) > 0 {
				tuples += int64(len(page.Items()))
				visiting = true
				visit(page)
				visiting = false
			}
		}
	})
	s.fetched, s.reached = true, block
	if err != nil && (!visiting || blamesStorage(err)) {
		err = relation.At(block, err)
	}
	return tuples, err
}

// bytesOf returns a run of blocks, and at least heap.Slack bytes after them.
func (s *Scanner) bytesOf(relation Relation, first, count uint32) ([]byte, error) {
	if s.view != nil {
		return s.view[(first-s.viewFirst)*heap.PageSize:], nil
	}
	start := time.Now()
	err := s.fetcherOf(relation).Fetch(s.buffer[:count*heap.PageSize], first)
	smooth(&s.race.copy, time.Since(start)*ViewBlocks/time.Duration(max(count, 1)))
	return s.buffer, err
}

func blamesStorage(err error) bool {
	cause, ok := errors.AsType[*fault.Error](err)
	return ok && (cause.Code == fault.DataCorrupted || cause.Code == heap.NotNullViolation)
}
