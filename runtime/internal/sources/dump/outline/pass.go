package outline

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"sync"

	"github.com/pgspecialize/specialize/runtime/internal/sources/decompress"
	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
)

const (
	pieceSize = 256 << 10
	// A checkpoint takes 32 kB, so only long runs get one, and only so many.
	leastGzipRun, mostCheckpoints = 1 << 20, 1024
)

// Pass is one way through a file that can only be read from its start, or from a checkpoint.
//
// Only a compressed stream's end vouches for its content. So the first pass to get there leaves checksums of
// the file's pieces, which stand in for the stream's own when later ones skip or stop early.
type Pass struct {
	outline *Outline
	meter   readers.Meter
	vouched bool // by an earlier pass; otherwise this one is learning

	mutex  sync.Mutex
	sums   map[int64]uint32
	piece  []byte
	number int64 // of the piece
	taken  int64 // the offset after the last read

	gzip  io.ReadCloser // nil for any other file
	trail *decompress.Trail
	runs  map[int64]knownRun
}

// Pass starts one. It returns the file's bytes, or the content of a gzip file.
func (o *Outline) Pass(m readers.Meter, method decompress.Method) (*Pass, io.Reader) {
	o.mutex.Lock()
	p := &Pass{outline: o, meter: m, vouched: o.known.Sums != nil, sums: o.known.Sums, number: -1}
	o.mutex.Unlock()
	if !p.vouched {
		p.sums, p.trail, p.runs = map[int64]uint32{}, new(decompress.Trail), map[int64]knownRun{}
	}
	if method != decompress.Gzip {
		return p, p.from(0)
	}
	p.gzip = decompress.Ahead(decompress.ResumeGzip(p.from(0), nil, p.trail))
	return p, p.gzip
}

func (p *Pass) from(offset int64) io.Reader {
	return p.meter.Over(io.NewSectionReader(p, offset, p.outline.size-offset))
}

// ReadAt reads the file, by whole pieces.
func (p *Pass) ReadAt(into []byte, offset int64) (n int, _ error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for n < len(into) {
		at := offset + int64(n)
		if at >= p.outline.size {
			return n, io.EOF
		}
		if err := p.load(at / pieceSize); err != nil {
			return n, err
		}
		n += copy(into[n:], p.piece[at%pieceSize:])
		p.taken = offset + int64(n)
	}
	return n, nil
}

func (p *Pass) load(number int64) error {
	if number == p.number {
		return nil
	}
	if p.piece == nil {
		p.piece = make([]byte, pieceSize)
	}
	start := number * pieceSize
	p.number, p.piece = -1, p.piece[:min(pieceSize, p.outline.size-start)]
	if n, err := p.outline.file.ReadAt(p.piece, start); n < len(p.piece) && errors.Is(err, io.EOF) {
		return fmt.Errorf("the file has been cut short at offset %d since it was opened", start+int64(n))
	} else if n < len(p.piece) {
		return err
	}
	sum := crc32.Checksum(p.piece, castagnoli())
	if !p.vouched {
		p.sums[number] = sum
	} else if want, known := p.sums[number]; known && sum != want {
		return fmt.Errorf("the file is damaged or being written: the %d kB from offset %d have changed since it was last read", pieceSize>>10, start)
	}
	p.number = number
	return nil
}

// Vouched reports whether the file is known to be whole, so that there is no need to read on to its end.
func (p *Pass) Vouched() bool { return p.vouched }

// Finish is for a pass that has found the end of a whole dump.
func (p *Pass) Finish() {
	if p.vouched {
		return
	}
	p.mutex.Lock()
	learnt := contents{Runs: maps.Clone(p.runs), Sums: maps.Clone(p.sums)}
	p.mutex.Unlock()
	p.outline.mutex.Lock()
	defer p.outline.mutex.Unlock()
	p.outline.known, p.outline.grown = learnt, true
}

// Shortcuts returns those through the content of a gzip file, or else nil.
func (p *Pass) Shortcuts() Shortcuts {
	if p.gzip == nil {
		return nil
	}
	return p
}

// Skip implements Shortcuts.
func (p *Pass) Skip(start int64) (Run, io.Reader) {
	run, found := p.outline.find(start)
	if !p.vouched || !found || run.Resume == nil {
		return Run{}, nil
	}
	_ = p.gzip.Close() // only read
	if skipped := run.Resume.Stream - p.taken; skipped > 0 && p.meter.Progress != nil {
		p.meter.Progress(skipped)
	}
	content := decompress.ResumeGzip(p.from(run.Resume.Stream), run.Resume, nil)
	if _, err := io.CopyN(io.Discard, content, run.End-run.Resume.Content); err != nil {
		p.gzip = content
		return run.Run, readers.Func(func([]byte) (int, error) { return 0, err })
	}
	// Reading ahead would be wasted if another run is skipped at once.
	p.gzip = aheadAfter(content, leastGzipRun/4)
	return run.Run, p.gzip
}

// aheadAfter starts to read ahead once some bytes have been asked for.
func aheadAfter(content io.ReadCloser, size int64) io.ReadCloser {
	rest := readers.Lazy(func() (io.ReadCloser, error) { return decompress.Ahead(io.NopCloser(content)), nil })
	return readers.Closing(io.MultiReader(io.LimitReader(content, size), rest), content, rest)
}

// Note implements Shortcuts.
func (p *Pass) Note(run Run) {
	if p.vouched || run.End-run.Start < leastGzipRun || len(p.runs) == mostCheckpoints {
		return
	}
	if checkpoint := p.trail.Before(run.End); checkpoint != nil && checkpoint.Content > run.Start {
		p.runs[run.Start] = knownRun{Run: run, Resume: checkpoint}
	}
}

// Close waits for any read ahead.
func (p *Pass) Close() error {
	if p.gzip == nil {
		return nil
	}
	return p.gzip.Close()
}
