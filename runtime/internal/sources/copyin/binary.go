package copyin

import (
	"encoding/binary"
	"errors"
	"io"

	"github.com/pgspecialize/specialize/runtime/internal/table/fields"
)

const (
	countSize, lengthSize = 2, 4
	// absent is the field count of the trailer, and the length of a NULL.
	absent = -1
)

// skipBinaryHeader checks the header of binary data and returns its size.
func skipBinaryHeader(r io.Reader) (int64, error) {
	var header [len(Signature) + 8]byte
	n, err := io.ReadFull(r, header[:])
	if err != nil && !AtEnd(err) && err != io.ErrUnexpectedEOF { //nolint:errorlint // as in AtEnd
		return 0, err
	}
	flags := binary.BigEndian.Uint32(header[len(Signature):])
	extension := int64(int32(binary.BigEndian.Uint32(header[len(Signature)+4:])))
	switch {
	case n < len(Signature) || string(header[:len(Signature)]) != Signature:
		return 0, formatError("COPY file signature not recognized")
	case n < len(header) || extension < 0:
		return 0, formatError("invalid COPY file header (missing length)")
	case flags>>16 != 0:
		return 0, formatError("unrecognized critical flags in COPY file header")
	}
	_, err = io.CopyN(io.Discard, r, extension)
	if AtEnd(err) {
		err = formatError("invalid COPY file header (wrong length)")
	}
	return int64(len(header)) + extension, err
}

// binaryCutter is the cutter of binary data. It checks the framing of all that
// it passes on, so workers need not.
type binaryCutter struct {
	width int
	next  int // offset of the next count or length, which may not have arrived
	left  int // fields to go in the row at hand
	inRow bool
	ended bool
}

func (c *binaryCutter) cut(data []byte) (found cut, err error) {
	for err == nil && !c.ended {
		if !c.inRow {
			if c.next+countSize > len(data) {
				break
			}
			count := int(int16(binary.BigEndian.Uint16(data[c.next:])))
			c.next += countSize
			if count == absent {
				found.used, c.ended = c.next, true
				break
			} else if count != c.width {
				return found, formatError("row field count is %d, expected %d", count, c.width)
			}
			c.left, c.inRow = count, true
		}
		err = c.skipFields(data)
		if err != nil || c.left > 0 || c.next > len(data) {
			break
		}
		found.rows, found.used, c.inRow = c.next, c.next, false
		found.lines++
	}
	if c.ended && found.used < len(data) {
		err = formatError("received copy data after EOF marker")
	}
	c.next -= found.used
	return found, err
}

func (c *binaryCutter) skipFields(data []byte) error {
	next, left := c.next, c.left
	for ; left > 0 && next+lengthSize <= len(data); left-- {
		length := int(int32(binary.BigEndian.Uint32(data[next:])))
		if length < absent || length > MaxRow {
			return formatError("invalid field size")
		}
		next += lengthSize + max(length, 0)
	}
	c.next, c.left = next, left
	return nil
}

func (c *binaryCutter) finish([]byte) (string, error) {
	if !c.ended {
		return "", errors.New("the data is cut short: it does not end with the trailer of binary COPY")
	}
	return "", nil
}

func (c *binaryCutter) whyLong() string { return "" }

// splitBinary delivers a block of binary rows.
func (w *worker) splitBinary() error {
	b, width := &w.block, len(w.block.wanted)
	starts := w.breaks[:len(b.names)]
	for at, line := lead, uint32(0); at < len(b.data); {
		rows := w.found[:0]
		for ; at < len(b.data) && len(rows) < w.batchSize; line++ {
			spans, current := w.spans[len(rows)*width:][:width], row{start: uint32(at), line: line}
			at += countSize
			for i := range starts {
				starts[i] = uint32(at)
				at += lengthSize + max(int(int32(binary.BigEndian.Uint32(b.data[at:]))), 0)
			}
			for i := range spans {
				c := &b.wanted[i]
				length := binary.BigEndian.Uint32(b.data[starts[c.field]:])
				switch {
				case int32(length) != absent:
					spans[i] = fields.Span{Start: starts[c.field] + lengthSize, Size: length}
				case c.NotNull:
					return w.deform(rows, b.failField(b.place(current), c, "", c.NullViolation(b.table)))
				default:
					spans[i] = fields.NullSpan
				}
			}
			rows = append(rows, current)
		}
		if err := w.deform(rows, nil); err != nil {
			return err
		}
	}
	return nil
}
