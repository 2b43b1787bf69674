// Package gather brings the rows of several workers to one goroutine, through rings, or else to a Printer.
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

// New returns a gather whose rings publish after 1/2^publishShift of their size.
func New(r *exec.Run, step string, publishShift uint) *Operator {
	return &Operator{step, make([]Sender, r.Sizes.Workers), publishShift}
}

// Sender returns a worker's end.
func (o *Operator) Sender(w *exec.Worker) *Sender { return &o.senders[w.ID] }

// Run runs produce beside the calling goroutine, which consumes what it sends, a run of records at a time.
func (o *Operator) Run(r *exec.Run, produce func(*exec.Run), consume func(records []byte)) {
	defer reserveRings(r, len(o.senders))()
	writers, reader := ring.NewGather(len(o.senders), r.Sizes.Ring, ring.PublishAfter(r.Sizes.Ring>>o.publishShift))
	for i, writer := range writers {
		o.senders[i].writer = writer
	}
	flush := func(worker int) {
		o.senders[worker].flush()
		runtime.Gosched() // with every core busy, the consumer would wait for a preemption
	}
	task := r.Go(o.step, flush, produce, func(err error) {
		for i := range o.senders {
			o.senders[i].close(err)
		}
	})
	defer task.Stop()
	defer reader.Close()
	for {
		if !reader.Ready() {
			r.Idle()
		}
		records := received(reader.Read())
		if records == nil {
			return
		}
		consume(records)
	}
}

// wrapped keeps a producer's error from being taken for the end of its rows.
func wrapped(err error) error {
	if errors.Is(err, io.EOF) {
		return fmt.Errorf("%w", err)
	}
	return err
}

// received returns the records of a message, or nil at the end.
func received(message []byte, err error) []byte {
	if err != io.EOF { //nolint:errorlint // the error of a truncated source may wrap it
		fault.Check(err)
	}
	return message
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
		sender := &Sender{writer: writer}
		task := r.Go(step, nil, func(r *exec.Run) {
			next := open(r, i)
			for rec := next(); rec != nil; rec = next() {
				bytes := layout.Bytes(rec)
				copy(record.Bytes(sender.Add(len(bytes)), len(bytes)), bytes)
			}
		}, sender.close)
		defer task.Stop()
		defer reader.Close()
		cursors[i] = Records(layout, func() []byte { return received(reader.Read()) })
	}
	consume(cursors)
}

// Records returns a cursor over the runs of records that next returns, until that returns nil.
func Records(layout *record.Layout, next func() []byte) Cursor {
	var records []byte
	return func() unsafe.Pointer {
		if len(records) == 0 {
			if records = next(); records == nil {
				return nil
			}
		}
		rec := unsafe.Pointer(&records[0])
		records = records[layout.SizeOf(rec):]
		return rec
	}
}
