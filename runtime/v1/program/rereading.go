package program

import (
	"io"
	"os"
	"sync"

	"github.com/pgspecialize/specialize/runtime/internal/base/tempfile"
)

// rereading reads a stream again from its start. What the first reader consumed
// waits in a temporary file, which lasts until it has been read.
type rereading struct {
	stream  io.Reader
	tempDir string

	// The first reader may still be reading ahead when the second starts.
	mutex     sync.Mutex
	recording *os.File
	recorded  int64
	replayed  int64
	started   bool
	failure   error
}

// recorder is the first reader's view of the stream.
type recorder struct{ *rereading }

func (r recorder) Read(p []byte) (int, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.started {
		return 0, io.ErrClosedPipe
	}
	if r.recording == nil && r.failure == nil {
		r.recording, r.failure = tempfile.Create(r.tempDir)
	}
	if r.failure != nil {
		return 0, r.failure
	}
	n, err := r.stream.Read(p)
	_, r.failure = r.recording.WriteAt(p[:n], r.recorded)
	if r.failure != nil {
		return 0, r.failure
	}
	r.recorded += int64(n)
	return n, err
}

func (r *rereading) Read(p []byte) (int, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.started = true
	switch {
	case r.failure != nil:
		return 0, r.failure
	case r.replayed < r.recorded:
		n, err := r.recording.ReadAt(p[:min(int64(len(p)), r.recorded-r.replayed)], r.replayed)
		r.replayed += int64(n)
		return n, err
	case r.recording != nil:
		_ = r.recording.Close() // all of it has been read
		r.recording = nil
	}
	return r.stream.Read(p)
}
