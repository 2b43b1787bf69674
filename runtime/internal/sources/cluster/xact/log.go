package xact

import (
	"errors"
	"fmt"
	"io"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

const (
	segmentSize = 32 * heap.PageSize
	lineSize    = 512
	cachedLines = 32
)

// log reads a folder of numbered segments as one run of bytes, through a small
// cache that is allocated on first use.
type log struct {
	dir     files.Path
	file    files.File
	segment int64
	lines   *[cachedLines]line
}

type line struct {
	end   int64 // the position after it, so that zero means empty
	bytes [lineSize]byte
}

// at returns the bytes from a position, at least to the end of its aligned word.
func (l *log) at(position int64) []byte {
	if l.lines == nil {
		l.lines = new([cachedLines]line)
	}
	number := position / lineSize
	cached := &l.lines[number%cachedLines]
	if start := number * lineSize; cached.end != start+lineSize {
		cached.end = 0
		if err := l.read(cached.bytes[:], start); err != nil {
			fault.Check(fmt.Errorf("could not access the status of a transaction: %w", err))
		}
		cached.end = start + lineSize
	}
	return cached.bytes[position%lineSize:]
}

func (l *log) read(into []byte, position int64) (err error) {
	if segment := position / segmentSize; l.file == nil || l.segment != segment {
		l.close()
		l.file, err = l.path(segment).Open()
		if err != nil {
			return err
		}
		l.segment = segment
	}
	_, err = l.file.ReadAt(into, position%segmentSize)
	if errors.Is(err, io.EOF) {
		return fmt.Errorf("%s is truncated in block %d", l.path(l.segment), position%segmentSize/heap.PageSize)
	}
	return err
}

func (l *log) path(segment int64) files.Path { return l.dir.Join(fmt.Sprintf("%04X", segment)) }

func (l *log) close() {
	if l.file != nil {
		_ = l.file.Close() // only read
		l.file = nil
	}
}
