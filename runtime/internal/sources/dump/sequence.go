package dump

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/declared"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// scanSequence gives the one row of a sequence, which a dump has as a call of setval after the data.
func (s *snapshot) scanSequence(ctx context.Context, request *table.Request) (table.Scan, error) {
	name := request.Table.Name
	for _, i := range request.Wanted {
		if column := request.Table.Columns[i].Name; column != "last_value" && column != "is_called" {
			return nil, fmt.Errorf("a dump does not record %s of sequence %s: select only last_value and is_called", column, name)
		}
	}
	whole, err := s.schemaAfterData(ctx, name)
	if err != nil {
		return nil, err
	}
	row, found := whole.SequenceRow(name)
	if !found {
		return nil, fmt.Errorf("the dump has no value for sequence %s: it was left out", name)
	}
	part := &copyin.Part{Data: strings.NewReader(row), File: s.source.name, Table: name, Columns: []string{"last_value", "is_called"}}
	return copyin.NewScan(s.query, request, copyin.Input{Size: int64(len(row)), Next: func(context.Context) (next *copyin.Part, _ error) {
		next, part = part, nil
		if next == nil {
			return nil, io.EOF
		}
		return next, nil
	}}), nil
}

// schemaAfterData returns a schema that has seen the statement that sets a sequence, if there is one.
func (s *snapshot) schemaAfterData(ctx context.Context, name table.Name) (*declared.Schema, error) {
	p, isPass := s.sections.(*pass)
	if !isPass {
		if _, found := s.source.schema.SequenceRow(name); found || s.source.sawAll || s.source.readWhole == nil {
			return s.source.schema, nil
		}
		return s.source.readWhole(ctx)
	}
	if err := p.startScan(ctx, name); err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, p.cancel)()
	if err := p.takeTurn(ctx); err != nil {
		return nil, err
	}
	defer p.endTurn()
	for p.err == nil {
		p.err = p.advance()
	}
	switch {
	case !errors.Is(p.err, io.EOF):
		return nil, p.err
	case s.source.sawAll:
		return s.source.schema, p.endScan()
	}
	return p.walked, p.endScan()
}
