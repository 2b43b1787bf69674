package ring

import (
	"io"
	"iter"
)

// Reader is the receiving end of a ring. One goroutine at a time may use it.
type Reader struct{ cursor }

// Read waits for the next message, which is valid until the next call on r.
// After the last one it returns io.EOF, or the error that the writer closed with.
func (r *Reader) Read() ([]byte, error) {
	if !r.hasMessage() {
		return r.readSlowly()
	}
	header := r.header()
	return r.payload(header, int(*header)), nil
}

// All yields what Read returns, up to the writer's error or without the io.EOF.
// It is faster, since a range loop over it makes no call for most messages.
func (r *Reader) All() iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for {
			if !r.hasMessage() {
				message, err := r.readSlowly()
				if err == io.EOF || !yield(message, err) || err != nil { //nolint:errorlint // a writer's error may wrap it
					return
				}
				continue
			}
			// While lengths repeat, finding a message need not wait for the header before it.
			header, length := r.header(), *r.header()
			for step, at := frameSize(int(length)), r.position; at < r.limit && at == r.position && *header == length; {
				at += step
				r.position = at
				if !yield(payloadOf(header, int(length)), nil) {
					return
				}
				header = r.headerAt(at)
			}
		}
	}
}

// Ready reports whether Read has a message, the start of a large one, or the end.
func (r *Reader) Ready() bool { return r.hasMessage() || r.poll() }

// hasMessage reports whether a whole message is known to lie at the cursor.
func (r *Reader) hasMessage() bool { return r.position < r.limit && *r.header() < frameBegin }

// Close makes the writer fail with ErrClosed.
func (r *Reader) Close() error { return r.CloseWithError(nil) }

// CloseWithError is Close, but the writer gets err. It always returns nil.
func (r *Reader) CloseWithError(err error) error {
	if err == nil {
		err = ErrClosed
	}
	r.read.closed.CompareAndSwap(nil, &err)
	r.limit = 0
	r.forWriter.wake()
	return nil
}

func (r *Reader) readSlowly() ([]byte, error) {
	if err := r.awaitFrame(); err != nil {
		return nil, err
	}
	header := r.header()
	if *header&frameBegin == 0 {
		return r.payload(header, int(*header)), nil
	}
	r.position += headerSize
	message := make([]byte, 0, *header&^frameBegin)
	for len(message) < cap(message) {
		if err := r.awaitFrame(); err != nil {
			return nil, err
		}
		message = append(message, r.payload(r.header(), int(*r.header()))...)
	}
	return message, nil
}

func (r *Reader) awaitFrame() error {
	if r.read.closed.Load() != nil {
		return ErrClosed
	}
	if !r.poll() {
		r.forReader.parkUntil(r.poll)
	}
	if r.position == r.written.position.Load() {
		return *r.written.closed.Load()
	}
	return nil
}

// poll looks at the writer's side, and reports whether a frame or the end is
// there. If not, the caller may wait, so it first gives back all it has read.
func (r *Reader) poll() bool {
	if r.read.closed.Load() != nil {
		return true
	}
	closed := r.written.closed.Load() != nil // first, or the last messages could be missed
	written := r.written.position.Load()
	for r.position < written && *r.header()&frameSkip != 0 {
		r.position += *r.header() &^ frameSkip
	}
	if unpublished := r.position - r.published; unpublished >= r.step || (unpublished > 0 && r.position == written) {
		r.published = r.position
		r.read.position.Store(r.position)
		r.forWriter.wake()
	}
	r.limit = min(written, r.published+r.step)
	return r.position < written || closed
}

// Gather reads several rings from one goroutine, in whatever order their
// messages come. Each writer's own order is kept.
type Gather struct {
	readers []*Reader // those not yet ended
	current int
}

// NewGather returns the writers of n rings, and one reader of them all.
func NewGather(n, size int, options ...Option) ([]*Writer, *Gather) {
	writers, readers, forReader := make([]*Writer, n), make([]*Reader, n), newParker()
	for i := range n {
		writers[i], readers[i] = newRing(size, forReader, options)
	}
	return writers, &Gather{readers: readers}
}

// Read is Reader.Read. It returns io.EOF once every writer has closed, and any
// writer's error as soon as it comes to it.
func (g *Gather) Read() ([]byte, error) {
	for len(g.readers) > 0 {
		if r := g.readers[g.current]; r.hasMessage() {
			header := r.header()
			return r.payload(header, int(*header)), nil
		}
		if !g.Ready() {
			g.readers[0].forReader.parkUntil(g.Ready)
		}
		message, err := g.readers[g.current].Read()
		if err != io.EOF { //nolint:errorlint // a writer's own error may wrap it
			return message, err
		}
		g.readers = append(g.readers[:g.current], g.readers[g.current+1:]...)
		g.current = 0
	}
	return nil, io.EOF
}

// Ready reports whether some ring has a message or has just ended.
func (g *Gather) Ready() bool {
	for range g.readers {
		if g.readers[g.current].Ready() {
			return true
		}
		g.current = (g.current + 1) % len(g.readers)
	}
	return len(g.readers) == 0
}

// Close closes every ring's reader.
func (g *Gather) Close() error {
	for _, r := range g.readers {
		_ = r.Close() // never fails
	}
	return nil
}
