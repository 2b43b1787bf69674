// Package archive reads the framing of pg_dump's custom, directory and tar formats.
package archive

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/script"
)

const (
	bufferSize = 64 << 10
	// intSize is that of a C int on every platform that PostgreSQL runs on.
	intSize    = 4
	offsetSize = 8
)

// Reader decodes an archive's primitives. After its first error it returns
// zeros, so that callers check once for each record.
type Reader struct {
	stream *bufio.Reader
	offset int64
	err    error
}

// NewReader reads from a stream that stands at offset in the archive.
func NewReader(stream io.Reader, offset int64) *Reader {
	return &Reader{stream: bufio.NewReaderSize(stream, bufferSize), offset: offset}
}

// Offset returns the position of the next unread byte.
func (r *Reader) Offset() int64 { return r.offset }

// advance accounts for a read, in which an end is always premature.
func (r *Reader) advance(n int, err error) {
	r.offset += int64(n)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = fmt.Errorf("%w: it ends at offset %d", script.ErrCutShort, r.offset)
	}
	if r.err == nil {
		r.err = err
	}
}

func (r *Reader) damaged(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("the archive is damaged before offset %d: %s", r.offset, fmt.Sprintf(format, args...))
	}
}

// unsigned reads a little-endian number of size bytes.
func (r *Reader) unsigned(size int) (n uint64) {
	if r.err != nil {
		return 0
	}
	digits, err := r.stream.Peek(size)
	for i, digit := range digits {
		n |= uint64(digit) << (8 * i)
	}
	r.discard(len(digits))
	if err != nil {
		r.advance(0, err)
		return 0
	}
	return n
}

func (r *Reader) discard(size int) { r.advance(r.stream.Discard(size)) }

func (r *Reader) byte() byte { return byte(r.unsigned(1)) }

// int reads a sign byte and a magnitude.
func (r *Reader) int() int {
	sign, magnitude := r.byte(), int(r.unsigned(intSize))
	if sign > 1 {
		r.damaged("a number has the sign %d", sign)
		return 0
	}
	if sign == 1 {
		return -magnitude
	}
	return magnitude
}

// bytes reads a counted string, or nil for a null one. Memory is taken as the
// bytes arrive, never on the word of the count.
func (r *Reader) bytes() []byte {
	size := r.int()
	if size < -1 || size > script.MaxStatement {
		r.damaged("a string of %d bytes is outside the limit of %d MB", size, script.MaxStatement>>20)
	}
	if size < 0 || r.err != nil {
		return nil
	}
	text := bytes.NewBuffer([]byte{})
	for text.Len() < size && r.err == nil {
		piece, err := r.stream.Peek(min(size-text.Len(), bufferSize))
		text.Write(piece)
		r.discard(len(piece))
		r.advance(0, err)
	}
	return text.Bytes()
}

func (r *Reader) string() string { return string(r.bytes()) }

// piece reads the next bytes of a region of which some are left.
type piece struct {
	r    *Reader
	left int64
}

func (p *piece) Read(buffer []byte) (int, error) {
	if p.r.err != nil {
		return 0, p.r.err
	}
	if p.left == 0 {
		return 0, io.EOF
	}
	n, err := p.r.stream.Read(buffer[:min(int64(len(buffer)), p.left)])
	p.left -= int64(n)
	if p.left == 0 && errors.Is(err, io.EOF) {
		err = nil
	}
	p.r.advance(n, err)
	return n, p.r.err
}

func (p *piece) skip() {
	for p.left > 0 && p.r.err == nil {
		step := min(p.left, 1<<30)
		p.r.discard(int(step))
		p.left -= step
	}
}

// Drain reads to the end of the stream.
func (r *Reader) Drain() error {
	_, err := io.Copy(io.Discard, r.stream)
	return err
}
