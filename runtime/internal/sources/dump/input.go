package dump

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
)

// file is a regular file. Reading by offset lets queries share it.
type file struct {
	io.ReaderAt
	size     int64
	identity string // changes whenever the content does, or is empty
}

func (f file) from(offset int64) io.Reader {
	return io.NewSectionReader(f, offset, max(0, f.size-offset))
}

// readAt returns up to size bytes.
func (f file) readAt(offset, size int64) ([]byte, error) {
	data := make([]byte, min(size, f.size-offset))
	n, err := f.ReadAt(data, offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return data[:n], err
}

// newLineFeedReader undoes the conversion of a script's line ends to CRLF,
// which also reached the line breaks inside its literals.
func newLineFeedReader(stream io.Reader) io.Reader {
	const bufferSize = 64 << 10
	buffered, crlf := bufio.NewReaderSize(stream, bufferSize), []byte("\r\n")
	return readers.Func(func(p []byte) (n int, _ error) {
		if head, err := buffered.Peek(2); len(head) == 0 || err != nil && !errors.Is(err, io.EOF) {
			return 0, err
		} else if len(head) == 1 {
			return buffered.Read(p)
		}
		window, _ := buffered.Peek(min(buffered.Buffered(), len(p)+1)) // cannot fail
		// The last byte waits, unless it ends a CRLF: it may start one.
		rest := window
		for len(rest) > 1 {
			line, after, found := bytes.Cut(rest, crlf)
			if !found {
				line, after = rest[:len(rest)-1], rest[len(rest)-1:]
			}
			n += copy(p[n:], line)
			if found {
				p[n] = '\n'
				n++
			}
			rest = after
		}
		_, err := buffered.Discard(len(window) - len(rest))
		return n, err
	})
}
