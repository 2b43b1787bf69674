package dump

import (
	"context"
	"errors"
	"io"
	"math"

	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/declared"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/load"
	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

func (s *source) Tables(context.Context) ([]table.Listed, error) {
	if s.dataOnly() && s.added == nil {
		return nil, s.blame(load.ErrNoTables)
	}
	return s.tables().Listed(func(*declared.Table) bool { return false }), nil
}

// Order implements table.Ordered.
func (s *snapshot) Order(ctx context.Context, tables []table.Name) (*table.Order, error) {
	if err := s.reachSections(ctx); err != nil {
		return nil, err
	}
	wanted := map[label]table.Name{}
	for _, name := range tables {
		wanted[labelOf(name)] = name
	}
	m, labelAt := readers.Meter{Context: ctx, Progress: s.query.Progress}, s.sections.label
	if p, ok := s.sections.(*pass); ok {
		p.scansLeft = math.MaxInt // Next reads to the end
		clear(p.needs)
		labelAt = p.labelInTurn
	}
	passed := 0
	next := func() (table.Name, error) {
		l, err := labelAt(m, passed)
		if errors.Is(err, io.EOF) {
			return table.Name{}, io.EOF
		} else if err != nil {
			return table.Name{}, s.source.blame(err)
		}
		s.firstSection, passed = passed, passed+1
		if name, ok := wanted[l]; ok {
			return name, nil
		}
		return table.Name(l), nil
	}
	return &table.Order{Next: next, Size: s.sections.size(wanted)}, nil
}

// labelInTurn is label between scans, where only the end of the pass interrupts a read.
func (p *pass) labelInTurn(m readers.Meter, i int) (label, error) {
	if err := p.takeTurn(m.Context); err != nil {
		return label{}, err
	}
	defer p.endTurn()
	defer context.AfterFunc(m.Context, p.cancel)()
	return p.label(m, i)
}
