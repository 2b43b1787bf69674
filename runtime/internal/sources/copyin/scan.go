// Package copyin turns streams of COPY data into a table.Scan.
//
// Workers take turns at the feeder, which reads the next block into the
// worker's own buffer and cuts it after its last whole row. Each then splits
// its block outside the lock, a cache-sized window at a time, and hands batches
// of rows to the generated deformer. So reading and decompressing overlap
// with parsing, and no byte is copied but the unfinished row at a block's end.
package copyin

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// Input is a sequence of parts.
type Input struct {
	// Next opens the next part, or returns io.EOF. It is called by one
	// goroutine at a time, and ctx is done when the scan is cancelled or closed.
	Next func(ctx context.Context) (*Part, error)
	// Size is what the scan reports as its size. Telling Query.Progress is the
	// caller's job, since only it sees compressed bytes.
	Size int64
	// Prompt promises that Next and reads never wait long once ctx is done, as
	// with regular files. Otherwise they run on a goroutine that a cancelled
	// scan can leave behind; that goroutine closes the part when its read returns.
	Prompt bool
}

// patience is how long Close waits for a read that may never return.
const patience = 100 * time.Millisecond

type scan struct {
	input   Input
	request *table.Request
	budget  *memory.Budget

	ctx    context.Context
	cancel context.CancelCauseFunc
	turn   chan *feeder // holds the feeder while nobody is using it
}

// NewScan returns a scan of the requested columns of input. It reads nothing yet.
func NewScan(query *table.Query, request *table.Request, input Input) table.Scan {
	s := &scan{input: input, request: request, budget: query.Budget, turn: make(chan *feeder, 1)}
	s.ctx, s.cancel = context.WithCancelCause(context.Background())
	s.turn <- &feeder{next: input.Next, request: request, warn: query.Warn}
	return s
}

func (s *scan) Size() int64 { return s.input.Size }

func (s *scan) Generic() []table.Name { return nil }

func (s *scan) Work(ctx context.Context, deformers *table.Deformers) (int64, error) {
	defer context.AfterFunc(ctx, func() { s.cancel(ctx.Err()) })()
	w, err := newWorker(s.request, s.budget, deformers)
	if err != nil {
		return 0, err
	}
	defer w.buffer.release()
	for err == nil {
		var next block
		next, err = s.take(ctx, w.buffer)
		if errors.Is(err, errNoMoreParts) {
			return w.rows, nil
		} else if err == nil {
			err = w.deliver(next)
		}
	}
	return w.rows, err
}

// take waits for a turn at the feeder and reads the next block into buffer.
func (s *scan) take(ctx context.Context, buffer *buffer) (block, error) {
	if err := ctx.Err(); err != nil {
		return block{}, err
	}
	s.awaitBriefly()
	select {
	case <-s.ctx.Done():
		return block{}, context.Cause(s.ctx)
	case f := <-s.turn:
		if !s.input.Prompt {
			return s.fillAside(f, buffer)
		}
		return s.fill(f, buffer)
	}
}

// awaitBriefly spins while a turn that copies from the page cache might end. A worker
// that parked would wake later than that, and then find the feeder taken again.
func (s *scan) awaitBriefly() {
	const shortTurn = 50 * time.Microsecond
	if !s.input.Prompt || len(s.turn) > 0 {
		return
	}
	for start := time.Now(); time.Since(start) < shortTurn; {
		if len(s.turn) > 0 {
			return
		}
	}
}

func (s *scan) fill(f *feeder, buffer *buffer) (next block, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fault.FromPanic(r)
			f.err = err
		}
		s.turn <- f
	}()
	next, err = f.fill(s.ctx, buffer)
	if err != nil && s.ctx.Err() != nil {
		err = context.Cause(s.ctx)
	}
	return next, err
}

// fillAside is fill on a goroutine of its own, because a Read cannot be interrupted.
func (s *scan) fillAside(f *feeder, buffer *buffer) (block, error) {
	type result struct {
		block block
		err   error
	}
	done := make(chan result, 1)
	go func() {
		next, err := s.fill(f, buffer)
		done <- result{next, err}
	}()
	select {
	case r := <-done:
		return r.block, r.err
	case <-s.ctx.Done():
		return block{}, context.Cause(s.ctx)
	}
}

func (s *scan) Close() error {
	s.cancel(io.ErrClosedPipe)
	closed := make(chan error, 1)
	go func() {
		f := <-s.turn
		err := f.closePart()
		s.turn <- f
		closed <- err
	}()
	if s.input.Prompt {
		return <-closed
	}
	select {
	case err := <-closed:
		return err
	case <-time.After(patience):
		return nil
	}
}
