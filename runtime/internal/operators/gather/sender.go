package gather

import (
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/ring"
)

// Sender is one worker's end of a gather. It fills a message of its ring with as many records as fit.
type Sender struct {
	batch      unsafe.Pointer
	used, room int
	writer     *ring.Writer
	_          [128]byte // keeps the next worker's counters off this cache line
}

// Add returns room for a record, to be filled before the next call. Nothing may
// raise an error in between, or the consumer would get half a record.
func (s *Sender) Add(size int) unsafe.Pointer {
	s.used += size
	if s.used > s.room {
		return s.nextBatch(size)
	}
	return unsafe.Add(s.batch, s.used-size)
}

func (s *Sender) nextBatch(size int) unsafe.Pointer {
	s.used -= size
	s.endBatch()
	room, err := s.writer.ReserveAtLeast(size)
	fault.Check(err)
	s.batch, s.used, s.room = unsafe.Pointer(unsafe.SliceData(room)), size, len(room)
	return s.batch
}

func (s *Sender) endBatch() {
	if s.used < s.room {
		s.writer.Shorten(s.used)
	}
	s.used, s.room = 0, 0
}

func (s *Sender) flush() {
	s.endBatch()
	fault.Check(s.writer.Flush())
}

// close sends what is left, and then the end or an error.
func (s *Sender) close(err error) {
	s.endBatch()
	_ = s.writer.CloseWithError(wrapped(err)) // fails only if the consumer has left
}
