// Package readers holds the small wrappers around io.Reader that sources share.
package readers

import (
	"context"
	"errors"
	"io"
	"slices"
)

// Some is Read, except that it returns at least one byte or an error.
func Some(r io.Reader, p []byte) (int, error) {
	const maxEmptyReads = 100
	for range maxEmptyReads {
		if n, err := r.Read(p); n > 0 || err != nil {
			return n, err
		}
	}
	return 0, io.ErrNoProgress
}

// Meter stops reads when a context is done, and reports their progress.
type Meter struct {
	Context  context.Context
	Progress func(bytes int64) // may be nil
}

// Func is a function as an io.Reader.
type Func func([]byte) (int, error)

func (f Func) Read(p []byte) (int, error) { return f(p) }

// Over returns a stream under the meter.
func (m Meter) Over(stream io.Reader) io.Reader { return metered{m, stream} }

type metered struct {
	Meter
	stream io.Reader
}

func (m metered) Read(p []byte) (int, error) {
	if err := m.Context.Err(); err != nil {
		return 0, err
	}
	n, err := m.stream.Read(p)
	if m.Progress != nil && n > 0 {
		m.Progress(int64(n))
	}
	return n, err
}

// Interruptible stops waiting for a stream once ctx is done. Since a Read cannot
// be cancelled, each runs on a goroutine of its own, which ends when it returns.
func Interruptible(ctx context.Context, stream io.Reader) io.Reader {
	type result struct {
		n   int
		err error
	}
	var buffer []byte
	done := make(chan result, 1)
	return Func(func(p []byte) (int, error) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		buffer = slices.Grow(buffer[:0], len(p))[:len(p)]
		go func(buffer []byte) {
			n, err := stream.Read(buffer)
			done <- result{n, err}
		}(buffer)
		select {
		case r := <-done:
			return copy(p, buffer[:r.n]), r.err
		case <-ctx.Done():
			return 0, ctx.Err()
		}
	})
}

// Then returns a reader that calls atEnd when r ends, and fails if that does.
func Then(r io.Reader, atEnd func() error) io.Reader { return &thenReader{r: r, atEnd: atEnd} }

type thenReader struct {
	r     io.Reader
	atEnd func() error
	err   error
}

func (t *thenReader) Read(p []byte) (n int, _ error) {
	if t.err != nil {
		return 0, t.err
	}
	n, t.err = t.r.Read(p)
	if errors.Is(t.err, io.EOF) {
		if err := t.atEnd(); err != nil {
			t.err = err
		}
	}
	return n, t.err
}

// CloseAll goes backwards, since each reader reads from one opened before it.
func CloseAll(closers []io.Closer) error {
	var errs []error
	for _, closer := range slices.Backward(closers) {
		errs = append(errs, closer.Close())
	}
	return errors.Join(errs...)
}

// Closing returns a reader whose Close is CloseAll of others.
func Closing(r io.Reader, closers ...io.Closer) io.ReadCloser { return closing{r, closers} }

type closing struct {
	io.Reader
	closers []io.Closer
}

func (c closing) Close() error { return CloseAll(c.closers) }

// Lazy returns a stream that is opened by its first Read.
func Lazy(open func() (io.ReadCloser, error)) io.ReadCloser { return &lazy{open: open} }

type lazy struct {
	open   func() (io.ReadCloser, error)
	stream io.ReadCloser
}

func (l *lazy) Read(p []byte) (int, error) {
	if l.stream == nil {
		stream, err := l.open()
		if err != nil {
			return 0, err
		}
		l.stream = stream
	}
	return l.stream.Read(p)
}

func (l *lazy) Close() error {
	if l.stream == nil {
		return nil
	}
	return l.stream.Close()
}
