package decompress

import (
	"io"
	"sync"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
)

const (
	aheadPieces    = 4
	aheadPieceSize = 256 << 10
)

// Ahead reads content on a goroutine of its own. Decompressing is slower than
// parsing and cannot be shared out, so it should never have to wait its turn.
// Close waits for a read in progress, then closes content.
func Ahead(content io.ReadCloser) io.ReadCloser { return AheadBy(content, aheadPieces*aheadPieceSize) }

// AheadBy is Ahead with a choice of how many bytes it may hold.
func AheadBy(content io.ReadCloser, size int64) io.ReadCloser {
	pieces := max(2, size/aheadPieceSize)
	a := &ahead{
		content: content,
		filled:  make(chan []byte, pieces), emptied: make(chan struct{}, pieces),
		stop: make(chan struct{}),
	}
	for range pieces {
		a.emptied <- struct{}{}
	}
	a.running.Go(a.run)
	return a
}

type ahead struct {
	content io.ReadCloser
	filled  chan []byte
	emptied chan struct{}
	err     error // set before filled is closed
	stop    chan struct{}
	running sync.WaitGroup

	piece, unread []byte
}

func (a *ahead) run() {
	defer close(a.filled)
	defer func() {
		if recovered := recover(); recovered != nil {
			a.err = fault.FromPanic(recovered)
		}
	}()
	for a.err == nil {
		select {
		case <-a.emptied:
			a.filled <- a.fill()
		case <-a.stop:
			a.err = io.ErrClosedPipe
		}
	}
}

var sparePieces = sync.Pool{New: func() any { return new([aheadPieceSize]byte) }}

func (a *ahead) fill() []byte {
	piece, size := sparePieces.Get().(*[aheadPieceSize]byte), 0
	for size < len(piece) && a.err == nil {
		var n int
		n, a.err = a.content.Read(piece[size:])
		size += n
	}
	return piece[:size]
}

func (a *ahead) Read(p []byte) (int, error) {
	for len(a.unread) == 0 {
		if a.piece != nil {
			sparePieces.Put((*[aheadPieceSize]byte)(a.piece[:aheadPieceSize]))
			a.emptied <- struct{}{}
		}
		var open bool
		a.piece, open = <-a.filled
		if !open {
			return 0, a.err
		}
		a.unread = a.piece
	}
	n := copy(p, a.unread)
	a.unread = a.unread[n:]
	return n, nil
}

func (a *ahead) Close() error {
	close(a.stop)
	a.running.Wait()
	return a.content.Close()
}
