package ring

import (
	"io"
	"unsafe"
)

// Writer is the sending end of a ring. One goroutine at a time may use it.
type Writer struct {
	cursor
	staged []byte // a reserved message that is too large to write in place
	batch  uint64 // the position of the frame that ReserveAtLeast last returned
}

// Write sends a copy of message. It waits while the ring is full.
func (w *Writer) Write(message []byte) error {
	if w.position+frameSize(len(message)) > w.limit {
		return w.writeSlowly(message)
	}
	copy(w.frame(len(message)), message)
	return nil
}

// Reserve returns room for a message of n bytes, to be filled before the next
// call on w, which sends it. The room holds old bytes, not zeros.
func (w *Writer) Reserve(n int) ([]byte, error) {
	if w.position+frameSize(n) <= w.limit {
		return w.frame(n), nil
	}
	return w.reserveSlowly(n)
}

// ReserveAtLeast is Reserve for a batch of records whose number is not known yet. It flushes, and returns all
// the room that there is until the ring next wraps or would publish, or n bytes. Shorten gives back the rest.
func (w *Writer) ReserveAtLeast(n int) ([]byte, error) {
	if err := w.Flush(); err != nil {
		return nil, err
	}
	if n > w.largest() {
		return w.reserveSlowly(n)
	}
	if err := w.makeRoom(batchAlignment + frameSize(n)); err != nil {
		return nil, err
	}
	if gap := -(uintptr(unsafe.Pointer(w.header())) + headerSize) % batchAlignment; gap > 0 {
		w.skip(uint64(gap))
	}
	w.batch = w.position
	return w.frame(max(n, int(w.limit-w.position-headerSize)&^7)), nil
}

// Shorten keeps only the first n bytes of the room that ReserveAtLeast has just returned.
func (w *Writer) Shorten(n int) {
	if w.staged != nil {
		w.staged = w.staged[:n]
		return
	}
	w.position = w.batch
	w.frame(n)
}

// Flush makes every message so far visible to the reader.
func (w *Writer) Flush() error {
	if err := w.sendStaged(); err != nil {
		return err
	}
	w.publish()
	return w.err()
}

// Close flushes. The reader gets io.EOF after the last message.
func (w *Writer) Close() error { return w.CloseWithError(nil) }

// CloseWithError is Close, but the reader gets err in place of io.EOF.
func (w *Writer) CloseWithError(err error) error {
	if err == nil {
		err = io.EOF
	}
	flushErr := w.Flush()
	w.written.closed.CompareAndSwap(nil, &err)
	w.limit = 0
	w.forReader.wake()
	return flushErr
}

func (w *Writer) frame(n int) []byte {
	header := w.header()
	payload := w.payload(header, n)
	*header = uint64(n) // last, or the position would have to be loaded again
	return payload
}

func (w *Writer) skip(bytes uint64) {
	*w.header() = frameSkip | bytes
	w.position += bytes
}

// largest returns the size of the largest message that is written in place.
func (w *Writer) largest() int { return int(w.size() / 4) }

func (w *Writer) reserveSlowly(n int) ([]byte, error) {
	if err := w.sendStaged(); err != nil {
		return nil, err
	}
	if n > w.largest() {
		w.staged, w.limit = make([]byte, n), 0
		return w.staged, w.err()
	}
	if err := w.makeRoom(frameSize(n)); err != nil {
		return nil, err
	}
	return w.frame(n), nil
}

func (w *Writer) writeSlowly(message []byte) error {
	if err := w.sendStaged(); err != nil {
		return err
	}
	if len(message) > w.largest() {
		if err := w.makeRoom(headerSize); err != nil {
			return err
		}
		*w.header() = frameBegin | uint64(len(message))
		w.position += headerSize
	}
	for {
		n := min(len(message), w.largest())
		if err := w.makeRoom(frameSize(n)); err != nil {
			return err
		}
		message = message[copy(w.frame(n), message):]
		if len(message) == 0 {
			w.publishIfDue()
			return nil
		}
	}
}

func (w *Writer) sendStaged() error {
	if w.staged == nil {
		return nil
	}
	message := w.staged
	w.staged = nil
	return w.writeSlowly(message)
}

// makeRoom waits until need bytes are free in one piece.
func (w *Writer) makeRoom(need uint64) error {
	w.publishIfDue()
	if end := w.lapEnd(); w.position+need > end {
		if err := w.awaitFree(end); err != nil {
			return err
		}
		w.skip(end - w.position)
	}
	if err := w.awaitFree(w.position + need); err != nil {
		return err
	}
	w.limit = min(w.freeUntil(), w.lapEnd(), w.published+w.step)
	return nil
}

func (w *Writer) freeUntil() uint64 { return w.read.position.Load() + w.size() }

func (w *Writer) awaitFree(until uint64) error {
	if w.freeUntil() < until {
		w.publish()
		w.forWriter.parkUntil(func() bool { return w.freeUntil() >= until || w.err() != nil })
	}
	return w.err()
}

func (w *Writer) publishIfDue() {
	if w.position-w.published >= w.step {
		w.publish()
	}
}

func (w *Writer) publish() {
	if w.published != w.position {
		w.published = w.position
		w.written.position.Store(w.position)
		w.forReader.wake()
	}
}

func (w *Writer) err() error {
	if err := w.read.closed.Load(); err != nil {
		return *err
	}
	if w.written.closed.Load() != nil {
		return ErrClosed
	}
	return nil
}
