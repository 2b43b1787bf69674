package dump

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/pgspecialize/specialize/internal/facts"
	"github.com/pgspecialize/specialize/internal/statistics"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/declared"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/load"
	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

type source struct {
	name string
	file file // if it is a regular one
	*catalog
	// begin gives one query its way to the sections.
	begin func(ctx context.Context, query *table.Query) (sections, error)
	// readWhole, for a plain file, returns its schema with the statements after the data.
	readWhole func(ctx context.Context) (*declared.Schema, error)
	closers   []io.Closer
}

// blame names the dump in an error that does not name it yet.
func (s *source) blame(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); err == nil || ok && pathErr.Path == s.name {
		return err
	}
	return fmt.Errorf("%s: %w", s.name, err)
}

// share sets sections that all queries can use at once.
func (s *source) share(shared sections) {
	s.begin = func(context.Context, *table.Query) (sections, error) { return shared, nil }
}

func (s *source) Formats() table.Format { return table.Text }

func (s *source) DDL(ctx context.Context) (string, error) {
	if s.dataOnly() {
		return "", s.blame(load.ErrNoTables)
	}
	if err := s.takeInventory(ctx); err != nil {
		return "", s.blame(err)
	}
	var known *facts.Database
	if facts.Wanted(ctx) {
		known = &facts.Database{Name: s.database.Name, CharBytes: facts.CharBytes(s.settings().Encoding.String()), Relations: s.schema.Facts()}
	}
	return known.Comment() + s.render(statistics.Wanted(ctx)), nil
}

func (s *source) Begin(ctx context.Context, query *table.Query) (table.Snapshot, error) {
	if s.unchecked != "" {
		load.WarnOfDatabase(query, s.name, s.unchecked)
	}
	view := &snapshot{source: s, query: query, settle: func() error { return nil }}
	if len(query.Tables) > 0 { // a stream is not used up by a query on other tables
		var err error
		view.sections, err = s.begin(ctx, query)
		if err != nil {
			return nil, s.blame(err)
		}
	}
	if err := view.checkPolicies(ctx); err != nil {
		return nil, errors.Join(s.blame(err), view.Close())
	}
	return view, nil
}

func (s *source) Close() error {
	closers := s.closers
	s.closers = nil
	return readers.CloseAll(closers)
}

type snapshot struct {
	source   *source
	query    *table.Query
	sections sections     // nil until needed
	settle   func() error // for checkPolicies
	// firstSection is where scans start to look, which only an Order moves on.
	firstSection int
}

func (s *snapshot) Settings() eval.Settings { return s.source.settings() }

// Stamp implements table.Stamped, except that it leaves the file to whoever opened that.
func (s *snapshot) Stamp() table.Stamp {
	return table.Stamp{Content: cmp.Or(s.source.database.Name, s.source.connected)}
}

func (s *snapshot) Lookup(_ context.Context, name table.Name) (*table.Relation, error) {
	relation, err := s.source.lookup(name)
	return relation, s.source.blame(err)
}

func (s *snapshot) reachSections(ctx context.Context) (err error) {
	if s.sections == nil {
		s.sections, err = s.source.begin(ctx, s.query)
	}
	return s.source.blame(err)
}

func (s *snapshot) Open(ctx context.Context, request *table.Request) (table.Scan, error) {
	if err := s.reachSections(ctx); err != nil {
		return nil, err
	}
	if s.source.schema.IsSequence(request.Table.Name) {
		scan, err := s.scanSequence(ctx, request)
		return scan, s.source.blame(err)
	}
	return s.newScan(ctx, request)
}

func (s *snapshot) Close() error {
	err := s.settle()
	if closer, ok := s.sections.(io.Closer); ok {
		return errors.Join(err, closer.Close())
	}
	return err
}
