package union

import (
	"context"
	"errors"
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// member is a shard as one query knows it. One goroutine at a time uses it.
type member struct {
	Shard
	stamp            table.Stamp
	hasSystemColumns bool
	moment           string
	held             *visit // nil between scans, unless it stays open
	scanned          bool
	spooled          []*spooled
}

func (m *member) note(facts Facts) {
	m.stamp = facts.Stamp
	m.hasSystemColumns = !slices.ContainsFunc(facts.Tables, func(t TableFacts) bool { return !t.HasSystemColumns })
}

func (m *member) spooledFor(request table.Request) *spooled {
	if i := slices.IndexFunc(m.spooled, func(kept *spooled) bool { return isFor(kept.planned, request) }); i >= 0 {
		return m.spooled[i]
	}
	return nil
}

// openScan starts a scan of a shard as it was for any earlier one.
func (s *snapshot) openScan(ctx context.Context, m *member, request table.Request) (table.Scan, error) {
	if m.held != nil {
		return m.held.open(ctx, request)
	} else if kept := m.spooledFor(request); kept != nil {
		return namedScan{s.spool.open(kept, s.query, request), m.Shard}, nil
	}
	query, movesOn := s.sharded, m.stamp.Moving && len(s.sharded.Tables) > 1
	if !movesOn {
		query.Tables = []table.Name{request.Table.Name}
		query.Toasted = slices.DeleteFunc(slices.Clone(query.Toasted), func(name table.Name) bool { return name != request.Table.Name })
	}
	v, err := s.beginOther(ctx, m, query)
	if err != nil {
		return nil, err
	}
	switch {
	case m.scanned && (m.stamp.Moving || v.facts.Stamp != m.stamp):
		err = m.blame(errors.New("it changed while the query was reading it"))
	case movesOn && v.facts.Formats == table.Binary && query.Scans != nil:
		err = s.spoolLaterScans(ctx, m, v, request)
	case movesOn:
		m.held = v
		return v.open(ctx, request)
	}
	m.stamp, m.scanned = v.facts.Stamp, true
	var scan table.Scan
	if err == nil {
		scan, err = v.open(ctx, request)
	}
	if err != nil {
		return nil, errors.Join(err, v.close())
	}
	return lastScan{scan, v}, nil
}

func (s *snapshot) spoolLaterScans(ctx context.Context, m *member, v *visit, present table.Request) error {
	passedPresent := false
	for _, planned := range s.sharded.Scans {
		switch {
		case !passedPresent && isFor(planned, present):
			passedPresent = true
		case m.spooledFor(table.Request{Table: planned.Table, Wanted: planned.Wanted, Only: planned.Only}) == nil:
			kept, err := s.spool.keep(ctx, v, planned, present)
			if err != nil {
				return err
			}
			m.spooled = append(m.spooled, kept)
		}
	}
	return nil
}

// lastScan closes its shard when it ends.
type lastScan struct {
	table.Scan
	visit *visit
}

func (s lastScan) Close() error { return errors.Join(s.Scan.Close(), s.visit.close()) }
