// Package ring is a queue of byte messages from one goroutine to another.
//
// It is fast because the two sides seldom talk. Each works from a private
// position and publishes it only after a quarter of the ring, on Flush, or
// before it waits. A side with nothing to do parks; it never spins.
//
// A message of any size may be sent. One of up to a quarter of the ring is
// written and read in place, 8-byte aligned; a larger one is copied in pieces.
package ring

import (
	"errors"
	"math/bits"
	"sync/atomic"
	"unsafe"
)

// ErrClosed is what one side gets after the reader, or that side itself, has closed.
var ErrClosed = errors.New("ring: closed")

const (
	minSize    = 256
	headerSize = 8
	// cacheLine covers the pair of lines that some processors fetch together.
	cacheLine = 128
	// batchAlignment keeps the stores of a batch's records from straddling cache lines, where their size allows.
	batchAlignment = 64
)

// A frame is an 8-byte header and a payload padded to 8 bytes. It never wraps.
// The header is the payload's length, with at most one of these bits.
const (
	frameSkip  = 1 << 63 // no payload: the next frame starts this far on
	frameBegin = 1 << 62 // no payload: the next frames are pieces of a message this long
)

func frameSize(payload int) uint64 { return headerSize + (uint64(payload)+7)&^7 }

// side is what one side publishes. Only that side stores to it.
type side struct {
	_        [cacheLine]byte
	position atomic.Uint64 // bytes ever written or read
	closed   atomic.Pointer[error]
	_        [cacheLine]byte
}

// parker puts one goroutine to sleep until another has news for it.
type parker struct {
	waiting atomic.Bool
	wakeup  chan struct{}
}

func newParker() *parker { return &parker{wakeup: make(chan struct{}, 1)} }

// parkUntil announces the wait before it tests ready, and wake comes after
// the news is stored, so no wake-up is lost.
func (p *parker) parkUntil(ready func() bool) {
	for {
		p.waiting.Store(true)
		if ready() {
			p.waiting.Store(false)
			return
		}
		<-p.wakeup
	}
}

func (p *parker) wake() {
	if p.waiting.Load() && p.waiting.Swap(false) {
		select {
		case p.wakeup <- struct{}{}:
		default:
		}
	}
}

// shared is the part of a ring that both sides see.
type shared struct {
	written, read        side
	forWriter, forReader *parker
}

// cursor is one side's private view of a ring.
type cursor struct {
	_         [cacheLine]byte
	data      unsafe.Pointer
	mask      uint64
	position  uint64
	limit     uint64 // how far position may go without a look at the other side
	published uint64
	step      uint64 // how far position may run ahead of published
	*shared
}

func (c *cursor) size() uint64 { return c.mask + 1 }

func (c *cursor) header() *uint64 { return c.headerAt(c.position) }

func (c *cursor) headerAt(at uint64) *uint64 { return (*uint64)(unsafe.Add(c.data, at&c.mask)) }

// payload returns the n bytes after the header at the cursor, and steps over them.
func (c *cursor) payload(header *uint64, n int) []byte {
	c.position += frameSize(n)
	return payloadOf(header, n)
}

func payloadOf(header *uint64, n int) []byte {
	// The checks of unsafe.Slice would be a good part of a small message's cost.
	slice := struct {
		data             unsafe.Pointer
		length, capacity int
	}{unsafe.Add(unsafe.Pointer(header), headerSize), n, n}
	return *(*[]byte)(unsafe.Pointer(&slice))
}

// lapEnd returns the position at which the ring next wraps.
func (c *cursor) lapEnd() uint64 { return c.position | c.mask + 1 }

// Option adjusts a new ring.
type Option func(*cursor)

// PublishAfter sets how many bytes a side may handle before it tells the other.
// The default is a quarter of the ring. With 1, every message is published.
func PublishAfter(bytes int) Option {
	return func(c *cursor) { c.step = min(uint64(max(bytes, 1)), c.size()/2) }
}

// New returns the two ends of a ring of size bytes, rounded up to a power of two.
func New(size int, options ...Option) (*Writer, *Reader) {
	return newRing(size, newParker(), options)
}

func newRing(size int, forReader *parker, options []Option) (*Writer, *Reader) {
	rounded := uint64(1) << bits.Len(uint(max(size, minSize)-1))
	// The spare word keeps an empty payload at the very end inside the allocation.
	words := make([]uint64, rounded/8+1)
	c := cursor{
		data:   unsafe.Pointer(&words[0]),
		mask:   rounded - 1,
		step:   rounded / 4,
		shared: &shared{forWriter: newParker(), forReader: forReader},
	}
	for _, option := range options {
		option(&c)
	}
	return &Writer{cursor: c}, &Reader{cursor: c}
}
