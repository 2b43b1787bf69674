package copyfile

import (
	"bytes"
	"io"
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin"
	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
)

// maxLookahead bounds the search for a header. It is several times the header
// of the widest table that PostgreSQL allows.
const maxLookahead = 512 << 10

// lookahead is a reader whose next bytes can be examined first. It reads only
// when asked for more than it has, so that a slow pipe is not kept waiting, and
// its answers do not depend on the sizes of reads.
type lookahead struct {
	source io.Reader
	held   []byte
	err    error
	line   int64 // at which held starts
}

func (l *lookahead) Read(p []byte) (int, error) {
	if len(l.held) > 0 {
		n := copy(p, l.held)
		l.held = l.held[n:]
		if len(l.held) == 0 {
			l.held = nil
		}
		return n, nil
	} else if l.err != nil {
		return 0, l.err
	}
	return l.source.Read(p)
}

// more reads once, and reports whether it is worth looking again.
func (l *lookahead) more() bool {
	const readSize = 4 << 10
	if l.err != nil || len(l.held) >= maxLookahead {
		return false
	}
	l.held = slices.Grow(l.held, readSize)
	n, err := readers.Some(l.source, l.held[len(l.held):min(cap(l.held), maxLookahead)])
	l.held, l.err = l.held[:len(l.held)+n], err
	return true
}

// peek returns the next size bytes, or all that are left.
func (l *lookahead) peek(size int) []byte {
	for len(l.held) < size && l.more() {
		continue
	}
	return l.held[:min(size, len(l.held))]
}

// startsWith reads no further than it takes to tell.
func (l *lookahead) startsWith(prefix string) bool {
	for size := 1; size <= len(prefix); size++ {
		if string(l.peek(size)) != prefix[:size] {
			return false
		}
	}
	return true
}

// lineAt returns the line that starts at an offset, with its ending. It is
// empty at the end of the data, and for a line that is too long to look at.
func (l *lookahead) lineAt(offset int) []byte {
	for searched := offset; ; {
		if i := bytes.IndexAny(l.held[searched:], "\r\n"); i >= 0 {
			end := searched + i + 1
			if l.held[end-1] == '\r' && bytes.HasSuffix(l.peek(end+1), []byte("\r\n")) {
				end++
			}
			return l.held[offset:end]
		}
		searched = len(l.held)
		if !l.more() {
			if copyin.AtEnd(l.err) {
				return l.held[offset:]
			}
			return nil
		}
	}
}

// rowAt is lineAt for a row, which may be several lines.
func (l *lookahead) rowAt(offset int, d *copyin.Dialect) (values [][]byte, size int) {
	// Splitting starts afresh with each line, so their number is bounded.
	const maxLines = 200
	end := offset
	for range maxLines {
		line := l.lineAt(end)
		end += len(line)
		if len(line) == 0 {
			break
		}
		// A final byte shows that the row did not end for want of data alone.
		values, size = d.FirstRow(append(l.held[offset:end:end], ' '), false)
		if size > 0 {
			return values, size
		}
	}
	if end == len(l.held) && copyin.AtEnd(l.err) {
		return d.FirstRow(l.held[offset:], true)
	}
	return nil, 0
}

// discard drops some lines.
func (l *lookahead) discard(size int) {
	gone := l.held[:size]
	l.line += int64(bytes.Count(gone, []byte("\n")) + bytes.Count(gone, []byte("\r")) - bytes.Count(gone, []byte("\r\n")))
	l.held = l.held[size:]
}
