package gather

import (
	"errors"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/operators/exec"
	"github.com/pgspecialize/specialize/runtime/ring"
)

// Printer takes rows from every worker, into a part for each, so they need not be gathered first.
type Printer interface {
	// FlushPart passes on the rows that a worker's part holds.
	FlushPart(worker int)
	// DivertPart has a part pass the text of its rows to send, which must see that Take gets it.
	DivertPart(worker int, send func(text []byte))
	Take(text []byte)
}

// Print runs produce, whose workers print their rows in any order.
func Print(r *exec.Run, step string, printer Printer, produce func(*exec.Run)) {
	done := make(chan error, 1)
	defer r.Go(step, printer.FlushPart, produce, func(err error) { done <- err }).Stop()
	fault.Check(<-done)
	for worker := range r.Sizes.Workers {
		printer.FlushPart(worker)
	}
}

// PrintInOrder is Run.Divide for pieces whose rows are to be printed one piece after another. Workers
// take the pieces in turn, and each may run a ring's worth of text ahead. Errors keep their order too.
func PrintInOrder(r *exec.Run, step string, printer Printer, pieces int, start func(*exec.Worker) func(piece int)) {
	readers := make([]*ring.Reader, min(pieces, r.Sizes.Workers))
	defer reserveRings(r, len(readers))()
	for id := range readers {
		writer, reader := ring.New(r.Sizes.Ring)
		printer.DivertPart(id, func(text []byte) { fault.Check(writer.Write(text)) })
		task := r.Go(step, nil, func(r *exec.Run) {
			work := start(r.NewWorker(id))
			for piece := id; piece < pieces; piece += len(readers) {
				work(piece)
				printer.FlushPart(id)
				fault.Check(errors.Join(writer.Write(nil), writer.Flush())) // an empty message ends the piece
			}
		}, func(err error) { _ = writer.CloseWithError(wrapped(err)) }) // fails only if the consumer has left
		defer task.Stop()
		defer reader.Close()
		readers[id] = reader
	}
	for piece := range pieces {
		r.Check()
		reader := readers[piece%len(readers)]
		for text := received(reader.Read()); len(text) > 0; text = received(reader.Read()) {
			printer.Take(text)
		}
	}
}
