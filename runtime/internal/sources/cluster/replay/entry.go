package replay

import (
	"encoding/binary"

	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/redo"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/wal"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

// This file holds the index's own forms of an event, which is a record's header, and of a change to a page.

const (
	eventSize  = 26
	changeSize = 18 // before its event
)

// The flags of a change, beside those of wal.Compression.
const (
	applies   = 0x01
	startsNew = 0x02
	alone     = 0x80
	methods   = ^byte(applies | startsNew | alone)
)

var order = binary.LittleEndian

func appendEvent(to []byte, h *wal.Header, main []byte) []byte {
	var b [eventSize]byte
	order.PutUint64(b[0:], uint64(h.Start))
	order.PutUint32(b[8:], uint32(h.Start-h.Previous))
	order.PutUint32(b[12:], uint32(h.End-h.Start))
	order.PutUint32(b[16:], h.XID)
	order.PutUint32(b[20:], uint32(len(main)))
	b[24], b[25] = byte(h.Manager), h.Info
	return append(append(to, b[:]...), main...)
}

func readEvent(from *wal.Fields, h *wal.Header) {
	b := (*[eventSize]byte)(from.Bytes(eventSize))
	h.Start = wal.LSN(order.Uint64(b[0:]))
	h.Previous, h.End = h.Start-wal.LSN(order.Uint32(b[8:])), h.Start+wal.LSN(order.Uint32(b[12:]))
	h.XID, h.Manager, h.Info = order.Uint32(b[16:]), wal.Manager(b[24]), b[25]
	h.Main = from.Bytes(int(order.Uint32(b[20:])))
}

func flag(bit byte, on bool) byte {
	if on {
		return bit
	}
	return 0
}

// appendChange leaves out what redo has no use for.
func appendChange(to []byte, c *redo.Change) []byte {
	const heapMainSize = 14 // after which come old rows, for logical decoding
	image, data, main := c.Image.Bytes, c.Data, c.Main[:min(len(c.Main), heap.PageSize)]
	switch {
	case c.Image.Apply:
		data, main = nil, nil
	case c.Manager == wal.Heap:
		image, main = nil, main[:min(len(main), heapMainSize)]
	default:
		image = nil
	}
	var b [changeSize]byte
	order.PutUint32(b[0:], c.Number)
	order.PutUint32(b[4:], c.First)
	order.PutUint16(b[8:], c.Image.HoleStart)
	order.PutUint16(b[10:], c.Image.HoleSize)
	order.PutUint16(b[12:], uint16(len(image)))
	order.PutUint16(b[14:], uint16(len(data)))
	b[16], b[17] = c.ID, byte(c.Image.Compression)|flag(applies, c.Image.Apply)|flag(startsNew, c.Init)|flag(alone, c.Alone)
	return appendEvent(append(append(append(to, b[:]...), image...), data...), &c.Header, main)
}

func readChange(from *wal.Fields, c *redo.Change) {
	b := (*[changeSize]byte)(from.Bytes(changeSize))
	c.Number, c.First, c.ID = order.Uint32(b[0:]), order.Uint32(b[4:]), b[16]
	c.Init, c.Alone = b[17]&startsNew != 0, b[17]&alone != 0
	c.Image = wal.Image{
		Bytes: from.Bytes(int(order.Uint16(b[12:]))), HoleStart: order.Uint16(b[8:]), HoleSize: order.Uint16(b[10:]),
		Compression: wal.Compression(b[17] & methods), Apply: b[17]&applies != 0,
	}
	c.Data = from.Bytes(int(order.Uint16(b[14:])))
	readEvent(from, &c.Header)
}
