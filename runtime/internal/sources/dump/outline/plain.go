package outline

import (
	"io"

	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
)

const (
	// leastPlainRun is about what a reader of scripts takes at a time, so that skipping less would save nothing.
	leastPlainRun = 128 << 10
	seamSize      = 256
)

// Plain returns the shortcuts through a file that is the text itself.
func (o *Outline) Plain(m readers.Meter) Shortcuts { return plain{o, m} }

type plain struct {
	*Outline
	meter readers.Meter
}

func (p plain) Skip(start int64) (Run, io.Reader) {
	run, found := p.find(start)
	if !found {
		return Run{}, nil
	}
	if seams, err := p.checksum(seamSize, run.Start, run.End); err != nil || seams != run.Seams {
		return Run{}, nil
	}
	if p.meter.Progress != nil {
		p.meter.Progress(run.End - run.Start)
	}
	return run.Run, p.meter.Over(io.NewSectionReader(p.file, run.End, p.size-run.End))
}

func (p plain) Note(run Run) {
	if run.End-run.Start < leastPlainRun {
		return
	}
	seams, err := p.checksum(seamSize, run.Start, run.End)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if noted := (knownRun{Run: run, Seams: seams}); err == nil && p.known.Runs[run.Start] != noted {
		p.known.Runs[run.Start], p.grown = noted, true
	}
}
