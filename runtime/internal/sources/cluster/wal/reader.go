package wal

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
)

const (
	recordHeaderSize = 24
	maxRecordSize    = 1 << 30
	switchSegment    = 0x40
)

// Reader reads records in order, and checks each.
type Reader struct {
	pager
	// Torn says that the log ended in a record that was never finished.
	Torn bool

	next, previous LSN
	record         Record
	joined         []byte // a record that crosses pages
	crc            *crc32.Table
}

// Read starts at the end of a record, whose start is previous, or zero if that is not known.
// It holds about as much memory as it is given.
func (l *Log) Read(ctx context.Context, from, previous LSN, memory int64) *Reader {
	return &Reader{
		pager: pager{Log: l, ctx: ctx, memory: memory, ahead: map[uint64]io.ReadCloser{}, tried: map[uint64]int{}, page: make(page, pageSize)},
		next:  from, previous: previous, crc: crc32.MakeTable(crc32.Castagnoli),
	}
}

// Close stops the reading ahead.
func (r *Reader) Close() { r.close() }

// Next returns a record, which lasts until the next call, or io.EOF at the end of the log.
func (r *Reader) Next() (*Record, error) {
	var damage error
	for {
		err := r.read()
		if err == nil {
			r.previous, r.next = r.record.Start, r.record.End
			return &r.record, nil
		}
		h, halted := errors.AsType[*halt](err)
		if !halted {
			return nil, err
		}
		damage = cmp.Or(damage, r.judge(h, r.record.Start))
		if r.tryAnother(r.number(h.at)) {
			continue
		}
		if damage == nil {
			damage = r.checkNothingAfter(h, r.record.Start)
		}
		r.Torn = h.kind == torn
		return nil, cmp.Or(damage, io.EOF)
	}
}

// seek loads the page at a position, and returns where its content goes on.
func (r *Reader) seek(position LSN) (LSN, error) {
	offset := position % pageSize
	if r.stream == nil || r.at != position-offset || offset == 0 {
		if err := r.load(position - offset); err != nil {
			return 0, err
		}
	}
	if position >= r.source.limit {
		return 0, &halt{position, blank, "the timeline ends"}
	}
	return r.at + max(offset, LSN(r.headerSize(r.at))), nil
}

func (r *Reader) read() (err error) {
	r.record.Start = r.next
	start, err := r.seek(r.next)
	if err != nil {
		return err
	}
	if r.next%pageSize == 0 && r.page.flags()&continues != 0 || start%8 != 0 {
		return &halt{start, damaged, "no record starts there"}
	}
	var bytes []byte
	for bytes == nil {
		r.record.Start = start
		if bytes, start, err = r.gather(start); err != nil {
			return err
		}
	}
	return r.parse(bytes, (start+7)&^7)
}

// gather returns the bytes of a record and their end, or none and where to start again if it was abandoned.
func (r *Reader) gather(start LSN) (bytes []byte, end LSN, err error) {
	rest := r.page[start-r.at:]
	size := int(binary.LittleEndian.Uint32(rest))
	switch {
	case size == 0 && isZero(rest):
		return nil, 0, &halt{start, blank, "it is empty"}
	case size < recordHeaderSize || size > maxRecordSize:
		return nil, 0, &halt{start, torn, fmt.Sprintf("it has the invalid length %d", size)}
	case size <= len(rest):
		return rest[:size], start + LSN(size), nil
	}
	r.joined = append(r.joined[:0], rest...)
	for len(r.joined) < size {
		from, err := r.seek(r.at + pageSize)
		if h, ok := errors.AsType[*halt](err); ok && h.kind == blank && r.source.sealed && !r.isFirst(h.at) {
			h.kind, h.reason = damaged, "it lacks its end"
		}
		switch missing := size - len(r.joined); {
		case err != nil:
			return nil, 0, err
		case r.page.flags()&abandonsPrevious != 0:
			return nil, from, nil
		case r.page.flags()&continues == 0 || r.page.remaining() != missing:
			return nil, 0, &halt{from, damaged, "the next page does not continue it"}
		default:
			end = min(from+LSN(missing), r.at+pageSize)
			r.joined = append(r.joined, r.page[from-r.at:end-r.at]...)
		}
	}
	return r.joined, end, nil
}

func (r *Reader) parse(bytes []byte, end LSN) error {
	const sumOffset = 20
	record, body := &r.record, bytes[recordHeaderSize:]
	record.XID, record.Previous = binary.LittleEndian.Uint32(bytes[4:]), LSN(binary.LittleEndian.Uint64(bytes[8:]))
	record.Info, record.Manager, record.End = bytes[16]&0xf0, Manager(bytes[17]), end
	switch {
	case crc32.Update(crc32.Checksum(body, r.crc), r.crc, bytes[:sumOffset]) != binary.LittleEndian.Uint32(bytes[sumOffset:]):
		return &halt{r.at, torn, "its checksum does not match"}
	case record.Previous >= record.Start || r.previous != 0 && record.Previous != r.previous:
		return &halt{r.at, torn, fmt.Sprintf("it follows a record at %s, not the one at %s", record.Previous, r.previous)}
	case record.Manager == XLOG && record.Info == switchSegment:
		record.End = r.start(r.number(end-1) + 1)
	}
	if err := fault.Catch(func() { record.decode(body, r.Major) }); err != nil {
		return &halt{r.at, damaged, err.Error()}
	}
	return nil
}
