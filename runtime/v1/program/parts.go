package program

import "github.com/pgspecialize/specialize/runtime/internal/operators/exec"

// Part returns an Output for one worker, which formats rows beside the others and
// passes them to o. While any part is in use, o itself must not be.
func (o *Output) Part(w *exec.Worker) *Output { return o.part(w.ID) }

func (o *Output) part(worker int) *Output {
	o.partsMutex.Lock()
	defer o.partsMutex.Unlock()
	for len(o.parts) <= worker {
		o.parts = append(o.parts, &Output{style: o.style, whole: o})
	}
	return o.parts[worker]
}

// FlushPart is Flush for a worker's part.
func (o *Output) FlushPart(worker int) {
	part := o.part(worker)
	part.passOn()
	if part.divert == nil {
		o.writeMutex.Lock()
		defer o.writeMutex.Unlock()
		o.Flush()
	}
}

// DivertPart has a worker's part pass the text of its rows to send, and not to Take.
func (o *Output) DivertPart(worker int, send func(text []byte)) { o.part(worker).divert = send }

// Take prints rows that a part has formatted.
func (o *Output) Take(text []byte) {
	o.writeMutex.Lock()
	defer o.writeMutex.Unlock()
	if len(o.buffer) == 0 && len(text) >= writeSize {
		o.show(text)
	} else if o.buffer = append(o.buffer, text...); len(o.buffer) >= writeSize {
		o.write()
	}
}

// passOn empties a part.
func (o *Output) passOn() {
	if o.rows == 0 {
		return
	}
	o.whole.partRows.Add(o.rows)
	if o.divert != nil {
		o.divert(o.buffer)
	} else {
		o.whole.Take(o.buffer)
	}
	o.buffer, o.rows = o.buffer[:0], 0
}

// rowCount includes the rows that parts have passed on.
func (o *Output) rowCount() int64 { return o.rows + o.partRows.Load() }
