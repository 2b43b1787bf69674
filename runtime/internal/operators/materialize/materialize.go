// Package materialize keeps rows that are read several times, within a memory limit.
package materialize

import (
	"slices"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/operators/exec"
	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
	"github.com/pgspecialize/specialize/runtime/internal/operators/spill"
)

const (
	// spareBlocks are for reading the spill file, and for rounding.
	spareBlocks = 2
	// blocksPerPiece is how much a reader takes at a time.
	blocksPerPiece = 16
)

// Operator is one set of kept rows, over all workers.
type Operator struct {
	Layout record.Layout
	grant  *exec.Grant
	shares int // how many operators the grant is for
	stores []*Store
}

// Store holds one worker's rows: the older ones on disk, if it has spilled.
type Store struct {
	rows
	op *Operator
	_  [64]byte // keeps the next worker's counters off this cache line
}

type rows struct {
	records record.Arena
	file    spill.File
	spilled []spill.Stream // each is a piece for one reader
	account memory.Account
	bytes   int
}

// Start readies an operator whose Layout is set.
func (o *Operator) Start(r *exec.Run) { o.startWithin(r, r.NewGrant(), 1) }

func (o *Operator) startWithin(r *exec.Run, grant *exec.Grant, shares int) {
	o.grant, o.shares, o.stores = grant, shares, make([]*Store, r.Sizes.Workers)
	for i := range o.stores {
		o.stores[i] = &Store{op: o, rows: rows{account: grant.NewAccount(), file: spill.File{Files: &grant.Files}}}
	}
}

// Store returns a worker's store.
func (o *Operator) Store(w *exec.Worker) *Store { return o.stores[w.ID] }

// Add returns room for a record, to be filled before the next call.
func (s *Store) Add(size int) unsafe.Pointer {
	if !s.records.Fits(size) {
		block := s.account.BlockSize
		if s.account.Held+s.account.Rounded(record.BlockHeader+size) > s.op.grant.PerWorker()/s.op.shares-spareBlocks*block {
			s.spill()
		}
		s.records.Grow(&s.account, size)
	}
	s.bytes += size
	return s.records.Bump(size)
}

func (s *Store) spill() {
	if s.records.Empty() {
		return
	}
	var stream spill.Stream
	s.records.Drain(&s.account, func(block []byte) { s.file.Append(&stream, block, s.account.BlockSize) })
	s.spilled = append(s.spilled, stream)
	s.file.Files.Batches.Add(1)
}

// Run runs fill, which adds the records, and then read. It frees the operator.
func (o *Operator) Run(fill, read func()) {
	defer o.grant.Release()
	fill()
	// Rows that do not all fit leave their memory to those who read them.
	overflowed := slices.ContainsFunc(o.stores, func(s *Store) bool { return s.spilled != nil })
	held := 0
	for _, s := range o.stores {
		if overflowed {
			s.spill()
		}
		held += s.account.Held + spareBlocks*s.account.BlockSize
	}
	o.grant.Keep(held)
	read()
}

func (o *Operator) size() (bytes int) {
	for _, s := range o.stores {
		bytes += s.bytes
	}
	return bytes
}

func (o *Operator) clear() {
	for _, s := range o.stores {
		s.records.Reset(&s.account)
		s.file.Close()
		s.spilled, s.bytes = nil, 0
	}
}

// piece passes some blocks to visit, through a buffer that is charged to reader.
type piece func(reader *memory.Account, visit func(block []byte))

// pieces lists all the blocks, each worker's in the order in which it added them.
func (o *Operator) pieces() (pieces []piece) {
	for _, s := range o.stores {
		for _, stream := range s.spilled {
			pieces = append(pieces, func(reader *memory.Account, visit func([]byte)) { s.file.Each(stream, reader, visit) })
		}
		for blocks := range slices.Chunk(s.records.Blocks(), blocksPerPiece) {
			pieces = append(pieces, func(_ *memory.Account, visit func([]byte)) {
				for _, block := range blocks {
					visit(block)
				}
			})
		}
	}
	return pieces
}

func (o *Operator) read(r *exec.Run, p piece, visit func(unsafe.Pointer)) {
	p(new(o.grant.NewAccount()), func(block []byte) {
		r.Check()
		o.Layout.Each(block[record.BlockHeader:], visit)
	})
}

// Each passes every record to a function that start makes for a worker.
func (o *Operator) Each(r *exec.Run, step string, start func(*exec.Worker) func(unsafe.Pointer)) {
	pieces := o.pieces()
	r.Divide(step, len(pieces), func(r *exec.Run, w *exec.Worker) func(int) {
		visit := start(w)
		return func(i int) { o.read(r, pieces[i], visit) }
	})
}

// InOrder passes the records that one worker added to visit, on the calling goroutine.
func (o *Operator) InOrder(r *exec.Run, visit func(unsafe.Pointer)) {
	for _, p := range o.pieces() {
		o.read(r, p, visit)
	}
}
