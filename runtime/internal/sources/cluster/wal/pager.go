package wal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"

	"github.com/pgspecialize/specialize/runtime/internal/sources/decompress"
	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
)

// pager goes through the pages of a log, while other goroutines fetch and decompress the segments to come.
type pager struct {
	*Log
	ctx    context.Context
	memory int64
	ahead  map[uint64]io.ReadCloser
	tried  map[uint64]int // how many copies of a segment have proved wanting

	source source // of stream
	stream io.ReadCloser
	page   page
	at     LSN // of page
}

// halt is why there is no next record: the end of the log, or damage.
type halt struct {
	at     LSN // in the page where it showed
	kind   haltKind
	reason string
}

type haltKind uint8

const (
	blank   haltKind = iota // nothing was written there
	torn                    // a crash could have left it so
	damaged                 // nothing could have
)

func (h *halt) Error() string { return h.reason }

func (p *pager) close() {
	p.drop()
	for number, stream := range p.ahead {
		_ = stream.Close() // only read
		delete(p.ahead, number)
	}
}

func (p *pager) drop() {
	if p.stream != nil {
		_ = p.stream.Close() // only read
	}
	p.stream, p.source = nil, source{}
}

// window is how many segments are read at once.
func (p *pager) window() uint64 {
	return max(1, min(uint64(runtime.GOMAXPROCS(0))+1, 8, uint64(p.memory)/p.SegmentSize))
}

func (p *pager) fetch(s source) io.ReadCloser {
	return decompress.AheadBy(readers.Lazy(func() (io.ReadCloser, error) { return content(s.path) }), min(p.memory, int64(p.SegmentSize)))
}

func (p *pager) enter(number uint64) error {
	// An archive is read ahead only once a segment has been used up. Many logs end in their first.
	window := uint64(1)
	if p.stream != nil {
		window = p.window()
	}
	p.drop()
	if p.copies[number] == nil {
		return &halt{p.start(number), blank, "the segment is missing"}
	}
	for next := number; next < number+window && p.copies[next] != nil; next++ {
		if p.ahead[next] == nil {
			p.ahead[next] = p.fetch(p.copies[next][p.tried[next]])
		}
	}
	p.source, p.stream, p.at = p.copies[number][p.tried[number]], p.ahead[number], p.start(number)-pageSize
	delete(p.ahead, number)
	if err := p.advance(); err != nil {
		return err
	}
	if err := p.checkFirst(p.page); err != nil {
		return fmt.Errorf("%s: %w", p.source.path, err)
	}
	return nil
}

// advance reads the segment's next page. One that is still being written may lack its end.
func (p *pager) advance() error {
	if err := context.Cause(p.ctx); err != nil {
		return err
	}
	p.at += pageSize
	size, err := io.ReadFull(p.stream, p.page)
	clear(p.page[size:])
	switch {
	case err == nil, isCutShort(err) && !p.source.sealed:
		return nil
	case isCutShort(err):
		return &halt{p.at, damaged, fmt.Sprintf("the file is cut short after %d bytes", uint64(p.at)%p.SegmentSize+uint64(size))}
	}
	return fmt.Errorf("%s: %w", p.source.path, err)
}

// load makes the page at a position the current one.
func (p *pager) load(at LSN) error {
	if p.stream == nil || p.number(at) != p.source.number || at < p.at {
		if err := p.enter(p.number(at)); err != nil {
			return err
		}
	}
	for p.at < at {
		if err := p.advance(); err != nil {
			return err
		}
	}
	switch {
	case p.holds(p.page, at), at >= p.source.limit:
		return nil
	case p.isUnused(p.page, at):
		return &halt{at, blank, "the page is empty"}
	case p.isFirst(at):
		return &halt{at, damaged, "the file does not start as that segment of the log, plain or compressed with gzip, zstd, lz4, bzip2 or xz"}
	}
	return &halt{at, damaged, "the page has an invalid header"}
}

// tryAnother moves on to the next copy of a segment, if there is one.
func (p *pager) tryAnother(number uint64) bool {
	if p.tried[number]+1 >= len(p.copies[number]) {
		return false
	}
	p.tried[number]++
	p.close()
	return true
}

// judge returns nil if a halt is the end of the log, and otherwise what is wrong.
func (p *pager) judge(h *halt, record LSN) error {
	number := p.number(h.at)
	goesOn := h.kind == damaged || h.kind == torn && p.source.sealed
	for !goesOn && p.stream != nil && p.at+pageSize < min(p.start(number+1), p.source.limit) {
		if err := p.advance(); err != nil {
			if _, short := errors.AsType[*halt](err); !short {
				return err
			}
			goesOn = true
		}
		goesOn = goesOn || p.holds(p.page, p.at)
	}
	if goesOn {
		return fmt.Errorf("%s: the record at %s is damaged: %s", p.source.path, record, h.reason)
	}
	return nil
}

// checkNothingAfter fails if any later segment has been written.
func (p *pager) checkNothingAfter(h *halt, record LSN) error {
	for _, number := range p.numbers {
		if number <= p.number(h.at) {
			continue
		}
		later := p.copies[number][0]
		switch written, err := p.isWritten(later.file); {
		case err != nil:
			return err
		case !written:
		case p.stream == nil || h.at >= p.source.limit:
			return fmt.Errorf("the log has a gap at %s: segment %s is missing from %s, though there is a later %s",
				record, p.NameAt(h.at), p.Places(), later.path)
		default:
			return fmt.Errorf("%s: the record at %s is damaged: %s, though there is a later %s", p.source.path, record, h.reason, later.path)
		}
	}
	return nil
}
