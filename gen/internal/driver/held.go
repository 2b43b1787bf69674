package driver

import (
	"context"

	"github.com/pgspecialize/specialize/internal/facts"
	"github.com/pgspecialize/specialize/internal/focus"
	"github.com/pgspecialize/specialize/internal/inventory"
	"github.com/pgspecialize/specialize/internal/runflags"
	"github.com/pgspecialize/specialize/internal/sourceurl"
)

// held is what a session keeps of a source, so as not to read it again for each statement.
type held struct {
	open    runflags.Held    // nil if an inspector reads the source
	names   *runflags.Survey // from when it was opened
	figures *runflags.Survey // nil until they are wanted
}

// hold opens a source. If it has several databases and none is chosen, the survey is Undecided.
func (s Source) hold(ctx context.Context) (_ Source, err error) {
	s.held = new(held)
	switch {
	case sourceurl.IsServer(s.Location):
		fresh := s
		fresh.held = nil
		s.held.names, err = fresh.surveyFor(ctx, s.focusOn(""), inventory.Names)
	case s.inspector() != "":
		s.held.names, err = s.survey(ctx, inventory.Names)
	default:
		s.held.names, err = runflags.TakeSurvey(focus.On(ctx, &focus.Statement{}), inventory.Names, func(ctx context.Context) (*runflags.Inspection, error) {
			open, err := s.explorer().Hold(ctx, s.Location)
			if err != nil {
				return nil, err
			}
			s.held.open = open
			return open.Inspect(ctx)
		})
	}
	if err != nil {
		s.held.close()
	}
	return s, err
}

func (h *held) close() {
	if h != nil && h.open != nil {
		_ = h.open.Close() // it was only read
	}
}

// inspectHeld is Inspect for a source that is held. A server's schema may change at any time, so it is always asked.
func (s Source) inspectHeld(ctx context.Context, statement *focus.Statement) (*runflags.Inspection, error) {
	ctx = focus.On(ctx, statement)
	switch {
	case !sourceurl.IsServer(s.Location) && !statement.Planning && !facts.Wanted(ctx):
		return s.held.names.Inspection, nil
	case s.held.open != nil:
		return s.held.open.Inspect(ctx)
	}
	s.held = nil
	return s.Inspect(ctx, statement)
}

// surveyHeld is survey for a source that is held.
func (s Source) surveyHeld(ctx context.Context, depth inventory.Depth) (_ *runflags.Survey, err error) {
	switch {
	case sourceurl.IsServer(s.Location):
		s.held = nil
		return s.survey(ctx, depth)
	case depth == inventory.Names:
		return s.held.names, nil
	case s.held.figures == nil:
		figures, err := s.survey(ctx, depth)
		if err != nil {
			return nil, err
		}
		s.held.figures = figures
	}
	return s.held.figures, nil
}
