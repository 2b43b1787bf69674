package copyin

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin/transcode"
	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

var errNoMoreParts = errors.New("no more parts")

// AtEnd reports whether err is the clean end of a stream.
func AtEnd(err error) bool {
	return err == io.EOF //nolint:errorlint // a wrapped io.EOF says that something was cut short
}

// block is some whole rows of one part.
type block struct {
	*layout
	data   []byte // the rows start at lead
	start  place
	ending ending
}

// cut is what a cutter finds at the start of some data.
type cut struct {
	rows   int // bytes of whole rows
	used   int // those, and any end marker after them
	lines  int64
	ending ending
}

// A cutter finds row boundaries, looking at each byte once however the data
// arrives. Each call's data is the last one's, less what was used, plus more.
type cutter interface {
	// cut's error is about what follows the rows that it returns.
	cut(data []byte) (cut, error)
	// finish is given what is left at the end of the input, and returns the
	// bytes that would make a row of it.
	finish(rest []byte) (string, error)
	// whyLong guesses why a row does not end.
	whyLong() string
}

// feeder reads blocks from one part after another. One goroutine has it at a time.
type feeder struct {
	next    func(context.Context) (*Part, error)
	request *table.Request
	warn    func(message string)
	err     error // ends the scan for every worker

	part    *Part
	layout  *layout
	data    io.Reader
	readErr error
	cutter  cutter
	at      place
	// tail is the start of a row. It stays in the buffer that it was read into,
	// whose worker does not write there before its next turn.
	tail []byte
}

// fill reads the next block into buffer.
func (f *feeder) fill(ctx context.Context, buffer *buffer) (block, error) {
	for f.err == nil {
		if f.part == nil {
			f.err = f.openPart(ctx)
			continue
		}
		next, err := f.read(ctx, buffer)
		if AtEnd(err) {
			f.err = f.closePart()
		} else if err != nil {
			f.err = f.layout.failAt(f.at, err)
		}
		if len(next.data) > lead {
			return next, nil
		}
	}
	return block{}, f.err
}

func (f *feeder) openPart(ctx context.Context) error {
	part, err := f.next(ctx)
	if AtEnd(err) {
		return errNoMoreParts
	} else if err != nil {
		return err
	}
	f.part, f.data, f.readErr, f.at, f.tail = part, part.Data, nil, place{}, nil
	f.layout, err = newLayout(part, f.request)
	if err != nil {
		return err
	}
	if f.layout.Format == Binary {
		f.cutter = &binaryCutter{width: len(f.layout.names)}
		f.at.offset, err = skipBinaryHeader(f.data)
		if err != nil {
			return fmt.Errorf("%s: table %s: %w", f.layout.file, f.layout.table, err)
		}
		return nil
	}
	f.cutter = &lineCutter{quoting: quoting{Dialect: &f.layout.Dialect}, warn: f.warnOfPart}
	if part.Encoding.Converted() {
		f.data = transcode.NewReader(f.data, transcode.SingleByte(part.Encoding))
	}
	return nil
}

func (f *feeder) warnOfPart(message string) {
	if f.warn != nil {
		f.warn(f.layout.file + ": " + message)
	}
}

func (f *feeder) closePart() error {
	part := f.part
	f.part, f.data, f.tail = nil, nil, nil
	if part == nil || part.Close == nil {
		return nil
	}
	return part.Close()
}

// read reads until it has a whole row, and no further, so that a slow pipe
// delivers what it has. It returns io.EOF at the end of the part.
func (f *feeder) read(ctx context.Context, buffer *buffer) (block, error) {
	if err := buffer.start(f.tail); err != nil {
		return block{}, err
	}
	for {
		if err := ctx.Err(); err != nil {
			return block{}, err
		}
		if err := f.extend(buffer); err != nil {
			return block{}, err
		}
		found, err := f.cutter.cut(buffer.rows())
		if found.used == 0 && err == nil {
			continue
		}
		next := block{layout: f.layout, data: buffer.data[:lead+found.rows], start: f.at, ending: found.ending}
		f.tail = buffer.rows()[found.used:]
		f.at = place{line: f.at.line + found.lines, offset: f.at.offset + int64(found.used)}
		return next, err
	}
}

// extend adds at least one byte to buffer, or notes that the input has ended.
func (f *feeder) extend(buffer *buffer) error {
	if AtEnd(f.readErr) {
		missing, err := f.cutter.finish(buffer.rows())
		if err == nil && missing == "" {
			return io.EOF
		}
		buffer.data = append(buffer.data, missing...)
		return err
	} else if f.readErr != nil {
		return f.readErr
	}
	room, err := buffer.room()
	if err != nil {
		return fmt.Errorf("%w%s", err, f.cutter.whyLong())
	}
	n, err := readers.Some(f.data, room)
	buffer.data, f.readErr = buffer.data[:len(buffer.data)+n], err
	return nil
}
