// Package script splits SQL scripts into statements, and those of pg_dump into
// rows too. It knows SQL's quoting, and of its grammar only pg_dump's habits.
package script

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// MaxStatement bounds any statement but an INSERT, which is never held whole.
const MaxStatement = 256 << 20

const readSize = 128 << 10

// ErrCutShort says that a dump ends before it should.
var ErrCutShort = errors.New("the dump is cut short")

// Syntax is the state that a script sets for the rest of itself.
type Syntax struct {
	Encoding eval.Encoding
	Escapes  bool // standard_conforming_strings is off
	// Recoded says that the text was in UTF-16, whatever it says of itself.
	Recoded bool
}

// Set follows the parameters that change how the rest is read.
func (s *Syntax) Set(name, value string) error {
	switch {
	case name == "standard_conforming_strings":
		s.Escapes = slices.Contains([]string{"off", "false", "no", "0"}, strings.ToLower(value))
	case name == "client_encoding" && !s.Recoded:
		encoding, known := table.EncodingNamed(cmp.Or(value, "UTF8"))
		if !known {
			return fmt.Errorf("encoding %s cannot be read: make the dump with --encoding=UTF8", value)
		}
		s.Encoding = encoding
	}
	return nil
}

// Reader reads a script.
type Reader struct {
	Syntax

	stream io.Reader
	err    error // of stream
	buffer []byte
	window []byte // the unread part of buffer
	end    int64  // the offset after window
	env    eval.Env
}

// NewReader reads a script, or its rest, from a stream that stands at offset.
func NewReader(stream io.Reader, offset int64, syntax Syntax) *Reader {
	return &Reader{Syntax: syntax, stream: stream, end: offset}
}

// FromText reads a script that is in memory.
func FromText(text []byte, syntax Syntax) *Reader {
	return &Reader{Syntax: syntax, err: io.EOF, window: text, end: int64(len(text))}
}

// Offset returns the position of the next unread byte.
func (r *Reader) Offset() int64 { return r.end - int64(len(r.window)) }

func (r *Reader) read(p []byte) (n int) {
	if r.err == nil {
		n, r.err = readers.Some(r.stream, p)
		r.end += int64(n)
	}
	return n
}

// need reads until the window holds size bytes, and reports whether it does.
func (r *Reader) need(size int) bool { return len(r.window) >= size || r.fill(size) }

func (r *Reader) fill(size int) bool {
	if r.err != nil {
		return false
	}
	if len(r.window) == 0 || cap(r.window) < size {
		r.buffer = slices.Grow(r.buffer[:0], max(readSize, size+size/4))
		r.window = append(r.buffer, r.window...)
	}
	for len(r.window) < size && r.err == nil {
		r.window = r.window[:len(r.window)+r.read(r.window[len(r.window):cap(r.window)])]
	}
	return len(r.window) >= size
}

// sees reports whether prefix comes next. It waits for no more input than it
// takes to tell.
func (r *Reader) sees(prefix string) bool {
	for len(r.window) < len(prefix) {
		if string(r.window) != prefix[:len(r.window)] || !r.need(len(r.window)+1) {
			return false
		}
	}
	return string(r.window[:len(prefix)]) == prefix
}

func (r *Reader) accept(prefix string) bool {
	if !r.sees(prefix) {
		return false
	}
	r.window = r.window[len(prefix):]
	return true
}

// SkipPrefix passes prefix if it comes next.
func (r *Reader) SkipPrefix(prefix string) { r.accept(prefix) }

// skipSpace returns how many newlines it passed.
func (r *Reader) skipSpace() (newlines int) {
	for r.need(1) && sqltext.IsSpace(r.window[0]) {
		if r.window[0] == '\n' {
			newlines++
		}
		r.window = r.window[1:]
	}
	return newlines
}

// ended explains why more was needed and not to be had.
func (r *Reader) ended(within string) error {
	if !errors.Is(r.err, io.EOF) {
		return r.err
	}
	return fmt.Errorf("%w: it ends at offset %d, in %s", ErrCutShort, r.end, within)
}

// unexpected reports what comes next as out of place.
func (r *Reader) unexpected(within string) error {
	const shown = 32
	r.need(shown)
	line, _, whole := bytes.Cut(r.window[:min(shown, len(r.window))], []byte("\n"))
	if !whole && len(line) < shown {
		return r.ended(within)
	}
	return fmt.Errorf("offset %d: pg_dump does not write %q in %s", r.Offset(), line, within)
}
