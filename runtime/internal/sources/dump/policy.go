package dump

import (
	"context"
	"errors"
	"io"
)

// checkPolicies refuses a view that row security would filter. A pass learns
// of row security only after the data, so it may have to settle that there.
func (s *snapshot) checkPolicies(ctx context.Context) error {
	unsettled, err := s.source.schema.Policies(s.query.ViewReads)
	if p, isPass := s.sections.(*pass); isPass && unsettled && err == nil && !s.source.sawAll {
		p.unsettled = s.query.ViewReads
		s.settle = func() error {
			defer context.AfterFunc(ctx, p.cancel)()
			if err := p.takeTurn(ctx); err != nil {
				return err
			}
			defer p.endTurn()
			return s.source.blame(p.settlePolicies())
		}
	}
	return err
}

// settlePolicies reads to the end, if a view awaits what is there. It answers again when
// the snapshot closes, since a scan that has been stopped drops its error.
func (p *pass) settlePolicies() error {
	if p.unsettled == nil {
		return nil
	}
	for clear(p.needs); p.err == nil; {
		p.err = p.advance()
	}
	if !errors.Is(p.err, io.EOF) {
		return p.err
	}
	_, err := p.walked.Policies(p.unsettled)
	return err
}
