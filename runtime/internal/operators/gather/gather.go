// Package gather brings the rows of several workers to one goroutine, through rings.
package gather

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/operators/exec"
	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
	"github.com/pgspecialize/specialize/runtime/ring"
)

// Operator delivers rows in whatever order they come.
type Operator struct {
	step    string
	senders []Sender
	// publishShift sets the rings to publish after their size >> publishShift.
	publishShift uint
}

// Sender is one worker's end of a gather.
type Sender struct {
	writer *ring.Writer
}

// New returns a gather whose rings publish after 1/2^publishShift of their size.
func New(r *exec.Run, step string, publishShift uint) *Operator {
	return &Operator{step, make([]Sender, r.Sizes.Workers), publishShift}
}

// Sender returns a worker's end.
func (o *Operator) Sender(w *exec.Worker) *Sender { return &o.senders[w.ID] }

// Add returns room for a record, to be filled before the next call. Nothing may
// raise an error in between, or the consumer would get half a record.
func (s *Sender) Add(size int) unsafe.Pointer {
	room, err := s.writer.Reserve(size)
	fault.Check(err)
	return unsafe.Pointer(unsafe.SliceData(room))
}

// Run runs produce beside the calling goroutine, which consumes what it sends.
func (o *Operator) Run(r *exec.Run, produce func(*exec.Run), consume func(unsafe.Pointer)) {
	defer reserveRings(r, len(o.senders))()
	writers, reader := ring.NewGather(len(o.senders), r.Sizes.Ring, ring.PublishAfter(r.Sizes.Ring>>o.publishShift))
	for i, writer := range writers {
		o.senders[i].writer = writer
	}
	flush := func(worker int) {
		fault.Check(writers[worker].Flush())
		runtime.Gosched() // with every core busy, the consumer would wait for a preemption
	}
	task := r.Go(o.step, flush, produce, func(err error) {
		for _, writer := range writers {
			_ = writer.CloseWithError(wrapped(err)) // fails only if the consumer has left
		}
	})
	defer task.Stop()
	defer reader.Close()
	for {
		if !reader.Ready() {
			r.Idle()
		}
		rec := received(reader.Read())
		if rec == nil {
			return
		}
		consume(rec)
	}
}

// wrapped keeps a producer's error from being taken for the end of its rows.
func wrapped(err error) error {
	if errors.Is(err, io.EOF) {
		return fmt.Errorf("%w", err)
	}
	return err
}

// received returns the record in a message, or nil at the end.
func received(message []byte, err error) unsafe.Pointer {
	if err != io.EOF { //nolint:errorlint // the error of a truncated source may wrap it
		fault.Check(err)
	}
	return unsafe.Pointer(unsafe.SliceData(message))
}

func reserveRings(r *exec.Run, n int) (release func()) {
	fault.Check(r.Pool.Reserve(n * r.Sizes.Ring))
	return func() { r.Pool.Release(n * r.Sizes.Ring) }
}

// Cursor returns the next record, valid until its next call, or nil at the end.
type Cursor func() unsafe.Pointer

// Streams runs n producers, each on a goroutine of its own, and gives consume
// a cursor over each one's records. Merging those is Gather Merge.
func Streams(r *exec.Run, step string, layout *record.Layout, n int, open func(r *exec.Run, i int) Cursor, consume func([]Cursor)) {
	defer reserveRings(r, n)()
	cursors := make([]Cursor, n)
	for i := range cursors {
		writer, reader := ring.New(r.Sizes.Ring)
		task := r.Go(step, nil, func(r *exec.Run) {
			next := open(r, i)
			for rec := next(); rec != nil; rec = next() {
				fault.Check(writer.Write(layout.Bytes(rec)))
			}
		}, func(err error) { _ = writer.CloseWithError(wrapped(err)) }) // fails only if the consumer has left
		defer task.Stop()
		defer reader.Close()
		cursors[i] = func() unsafe.Pointer { return received(reader.Read()) }
	}
	consume(cursors)
}
