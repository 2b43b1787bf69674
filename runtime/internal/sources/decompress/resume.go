package decompress

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
)

// Checkpoint is a place in a gzip stream from which it can be read on.
type Checkpoint struct {
	Content int64  // the offset in the content
	Stream  int64  // that of the byte in which a block starts
	Bit     uint8  // of that byte
	Window  []byte // the content just before
}

// Trail holds the latest checkpoints of a reader, which may be running ahead. Its zero value is ready to use.
type Trail struct {
	mutex  sync.Mutex
	latest []Checkpoint
}

const (
	checkpointSpacing = 256 << 10
	// trailLength covers several times what Ahead holds.
	trailLength = 4 * aheadPieces * aheadPieceSize / checkpointSpacing
)

func (t *Trail) add(c Checkpoint) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if n := len(t.latest); n > 0 && c.Content-t.latest[n-1].Content < checkpointSpacing {
		return
	}
	var spare []byte
	if len(t.latest) == trailLength {
		spare, t.latest = t.latest[0].Window[:0], slices.Delete(t.latest, 0, 1)
	}
	c.Window = append(spare, c.Window...)
	t.latest = append(t.latest, c)
}

// Before returns the last checkpoint up to an offset of the content, or nil.
func (t *Trail) Before(offset int64) *Checkpoint {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, c := range slices.Backward(t.latest) {
		if c.Content <= offset {
			c.Window = slices.Clone(c.Window)
			return &c
		}
	}
	return nil
}

// ResumeGzip is NewReader for a gzip stream that stands at a checkpoint, or with nil at its start. It adds to trail, unless
// that is nil. The checksum of the member that a checkpoint lies in is not checked, so the caller must vouch for the stream.
func ResumeGzip(stream io.Reader, from *Checkpoint, trail *Trail) io.ReadCloser {
	r := newReader(Gzip, stream)
	m := &members{reader: r, trail: trail}
	if from != nil {
		r.taken, m.offset, m.resumed = from.Stream, from.Content, true
		m.inflate(flate.WithResumeFrom(flate.InflateCheckpoint{BitOffset: from.Bit, Window: from.Window}))
	}
	r.content = m
	return r
}

// members is the framing of gzip, since the library's own does not let its inflater take checkpoints.
type members struct {
	reader   *reader
	trail    *Trail
	inflater io.Reader // nil between members
	offset   int64     // in the content

	resumed   bool
	sum, size uint32 // of the member so far
	err       error
}

func (m *members) inflate(options ...flate.ReaderOpt) {
	content, stream := m.offset, m.reader.offset()
	if m.trail != nil {
		options = append(options, flate.WithEobCallback(func(c flate.InflateCheckpoint) {
			if !c.Final {
				m.trail.add(Checkpoint{content + c.UncompressedOffset, stream + c.CompressedOffset, c.BitOffset, c.Window})
			}
		}))
	}
	m.inflater = flate.NewReaderOpts(m.reader.buffered, options...)
}

func (m *members) Read(p []byte) (n int, _ error) {
	for n == 0 && m.err == nil && len(p) > 0 {
		if m.inflater == nil {
			if _, m.err = gzip.NewReader(m.reader.buffered); m.err != nil { // which reads only the header
				break
			}
			m.resumed, m.sum, m.size = false, 0, 0
			m.inflate()
		}
		n, m.err = m.inflater.Read(p)
		m.offset, m.size, m.sum = m.offset+int64(n), m.size+uint32(n), crc32.Update(m.sum, crc32.IEEETable, p[:n])
		if errors.Is(m.err, io.EOF) {
			m.inflater, m.err = nil, m.checkTrailer()
		}
	}
	return n, m.err
}

func (m *members) checkTrailer() error {
	var trailer [8]byte
	switch _, err := io.ReadFull(m.reader.buffered, trailer[:]); {
	case err != nil:
		return io.ErrUnexpectedEOF
	case !m.resumed && binary.LittleEndian.Uint64(trailer[:]) != uint64(m.size)<<32|uint64(m.sum):
		return gzip.ErrChecksum
	}
	return nil
}
