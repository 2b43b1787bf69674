package dump

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/script"
	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// sections is a dump's data, numbered in stored order.
type sections interface {
	// label says whose rows a section holds, or returns io.EOF past the last.
	// It is asked about 0, 1, 2 and so on, and may have to read on to find out.
	label(m readers.Meter, i int) (label, error)
	// open reads the section that label was last asked about.
	open(m readers.Meter, i int) (*section, error)
	// size returns at least the bytes to be read for some tables, or -1.
	size(wanted map[label]table.Name) int64
}

// section is an open section.
type section struct {
	script.Rows
	file    string // if it has one of its own
	closers []io.Closer
}

func (s *section) Close() error { return readers.CloseAll(s.closers) }

// scanner hands the sections of one scan to copyin.
type scanner struct {
	source   *source
	sections sections
	progress func(int64)
	pending  map[label]table.Name
	request  *table.Request
	next     int
}

func (s *snapshot) newScan(ctx context.Context, request *table.Request) (table.Scan, error) {
	sc := &scanner{source: s.source, sections: s.sections, progress: s.query.Progress, request: request, pending: map[label]table.Name{}}
	sc.next = s.firstSection
	if err := s.source.tables().CheckStored(request); err != nil {
		return nil, s.source.blame(err)
	}
	for _, relation := range request.Relations {
		if relation.Key != nil {
			continue
		}
		l := labelOf(relation.Name)
		if _, twice := sc.pending[l]; twice {
			return nil, s.source.blame(errTwice(l))
		}
		if !s.source.hasData || s.source.listed != nil && !s.source.listed[l] {
			return nil, s.source.blame(s.source.errNoData(relation.Name))
		}
		sc.pending[l] = relation.Name
	}
	input := copyin.Input{Next: sc.nextPart, Prompt: true}
	if p, ok := s.sections.(*pass); ok {
		if err := p.startScan(ctx, request.Table.Name); err != nil {
			return nil, err
		}
		input = copyin.Input{Next: p.guard(sc.nextPart)}
	}
	input.Size = s.sections.size(sc.pending)
	return copyin.NewScan(s.query, request, input), nil
}

func (sc *scanner) nextPart(ctx context.Context) (*copyin.Part, error) {
	m := readers.Meter{Context: ctx, Progress: sc.progress}
	for len(sc.pending) > 0 {
		l, err := sc.sections.label(m, sc.next)
		if errors.Is(err, io.EOF) {
			err = sc.source.errNoData(sc.firstPending())
		}
		if err != nil {
			return nil, sc.source.blame(err)
		}
		sc.next++
		if name, wanted := sc.pending[l]; wanted {
			delete(sc.pending, l)
			return sc.openPart(m, name)
		}
	}
	if p, ok := sc.sections.(*pass); ok {
		if err := p.endScan(); err != nil {
			return nil, sc.source.blame(err)
		}
	}
	return nil, io.EOF
}

func (sc *scanner) firstPending() table.Name {
	relations := sc.request.Relations
	return relations[slices.IndexFunc(relations, func(r *table.Relation) bool {
		return sc.pending[labelOf(r.Name)] == r.Name
	})].Name
}

func (sc *scanner) openPart(m readers.Meter, name table.Name) (*copyin.Part, error) {
	opened, err := sc.sections.open(m, sc.next-1)
	if err != nil {
		return nil, sc.source.blame(inTable(name, err))
	}
	part := &copyin.Part{
		Data: opened, Close: opened.Close,
		File: sc.source.name, Table: name,
		Columns: opened.Columns, Encoding: sc.source.syntax.Encoding,
	}
	if opened.file != "" {
		part.File = opened.file
	}
	if part.Columns == nil {
		part.Columns = sc.source.tables().DataColumns(name)
	}
	return part, nil
}

func inTable(name table.Name, err error) error { return fmt.Errorf("table %s: %w", name, err) }
