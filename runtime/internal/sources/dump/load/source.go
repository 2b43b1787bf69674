// Package load reads a script that a person or another tool wrote as a table.Source.
//
// Such a script has no sections to seek to, and any statement may bear on any
// table. So it is read to its end once, for its schema and for what it does to
// each table, and then again for each scan, which turns the constants of that
// table's INSERT and COPY statements into COPY text.
package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/declared"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/script"
	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// ErrNotSQL says that a file neither creates nor fills anything.
var ErrNotSQL = errors.New("it is not a whole dump, a data directory or a SQL script (give a COPY or CSV file as --table NAME=FILE)")

// ErrNoTables says that there are rows but no declarations.
var ErrNoTables = errors.New("it declares no tables, as when a dump is made with --data-only: " +
	"declare them with --schema FILE, or dump the schema with the data")

// File is a script that can be read any number of times.
type File struct {
	Name string
	Size int64 // as stored
	Read func(readers.Meter) (*script.Reader, io.Closer, error)
	io.Closer
}

type source struct {
	File
	declarations Declarations
	final        *session // at the end of the script
	wanted       string   // the database
}

// Open reads a script through.
func Open(ctx context.Context, file File, database string, declarations Declarations) (table.Source, error) {
	s := &source{File: file, declarations: declarations, final: declarations.session(), wanted: database}
	s.final.keepsDDL = true
	if err := s.run(readers.Meter{Context: ctx}, s.final); err != nil {
		return nil, err
	}
	if !s.final.creates && !s.final.hasData {
		return nil, ErrNotSQL
	}
	if named := s.final.database; database != "" && named != "" {
		if _, err := table.ChooseDatabase(database, []string{named}, nil); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *source) run(m readers.Meter, through *session) error {
	r, closer, err := s.Read(m)
	if err != nil {
		return err
	}
	return errors.Join(through.run(r), closer.Close())
}

func (s *source) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", s.Name, err)
}

func (s *source) Formats() table.Format { return table.Text }

func (s *source) DDL(ctx context.Context) (string, error) {
	s.takeInventory(ctx)
	if !s.final.creates {
		return "", s.blame(ErrNoTables)
	}
	return render(s.final.ddl, s.final.sizes), nil
}

func (s *source) Tables(context.Context) ([]table.Listed, error) {
	if !s.final.creates && len(s.declarations) == 0 {
		return nil, s.blame(ErrNoTables)
	}
	return s.final.schema.Listed(func(t *declared.Table) bool { return s.final.sizes[t] > 0 }), nil
}

// WarnOfDatabase tells a query that a database was asked for by name, of a file that names none.
func WarnOfDatabase(query *table.Query, file, database string) {
	if query.Warn != nil {
		query.Warn(fmt.Sprintf("%s does not name its database, so --db has no effect: its rows may not be those of %q", file, database))
	}
}

func (s *source) Begin(_ context.Context, query *table.Query) (table.Snapshot, error) {
	if s.wanted != "" && s.final.database == "" {
		WarnOfDatabase(query, s.Name, s.wanted)
	}
	if _, err := s.final.schema.Policies(query.ViewReads); err != nil {
		return nil, s.blame(err)
	}
	return &snapshot{s, query}, nil
}

type snapshot struct {
	source *source
	query  *table.Query
}

func (s *snapshot) Close() error { return nil }

func (s *snapshot) Settings() eval.Settings {
	created := s.source.final.databases[s.source.final.database]
	encoding, _ := table.EncodingNamed(created.Encoding)
	return eval.Settings{Encoding: encoding, Collation: created.Collation, SourceZone: s.source.final.schema.TimeZone}
}

// Stamp implements table.Stamped, except that it leaves the file to whoever opened that.
func (s *snapshot) Stamp() table.Stamp { return table.Stamp{Content: s.source.final.database} }

func (s *snapshot) Lookup(_ context.Context, name table.Name) (*table.Relation, error) {
	relation, err := s.source.final.lookup(name)
	return relation, s.source.blame(err)
}

func (s *snapshot) Open(ctx context.Context, request *table.Request) (table.Scan, error) {
	final := s.source.final
	if _, err := s.Lookup(ctx, request.Table.Name); err != nil {
		return nil, err
	}
	if err := final.schema.CheckStored(request); err != nil {
		return nil, s.source.blame(err)
	}
	w := &writer{columns: []string{}, targets: map[int]*declared.Table{}, everyTable: final.sharesSequences, keys: map[uint64]struct{}{}}
	for _, i := range request.Wanted {
		w.columns = append(w.columns, request.Table.Columns[i].Name)
	}
	for _, relation := range request.Relations {
		for target := final.schema.Named(relation.Name); target != nil; target = target.PartitionOf {
			w.targets[target.ID] = target
		}
	}
	var opened bool
	next := func(ctx context.Context) (*copyin.Part, error) {
		if opened {
			return nil, io.EOF
		}
		opened = true
		return s.part(ctx, w, request), nil
	}
	return copyin.NewScan(s.query, request, copyin.Input{Next: next, Size: s.source.Size, Prompt: true}), nil
}

// part runs the script as its rows are asked for.
func (s *snapshot) part(ctx context.Context, w *writer, request *table.Request) *copyin.Part {
	again := s.source.declarations.session()
	again.writer, again.defaultZone, again.Env.Zone = w, request.Settings.Zone, request.Settings.Zone
	var err error
	next, stop := iter.Pull(func(yield func([]byte) bool) {
		w.yield = yield
		err = s.source.run(readers.Meter{Context: ctx, Progress: s.query.Progress}, again)
		if err != nil {
			return
		} else if again.reader.Offset() != s.source.final.reader.Offset() {
			err = errors.New("the file has changed since it was opened")
			return
		}
		err = cmp.Or(w.flush(), io.EOF)
	})
	var unread []byte
	return &copyin.Part{
		File: s.source.Name, Columns: w.columns,
		Close: func() error { stop(); return nil },
		Data: readers.Func(func(p []byte) (int, error) {
			for len(unread) == 0 {
				var more bool
				unread, more = next()
				if !more {
					return 0, err
				}
			}
			n := copy(p, unread)
			unread = unread[n:]
			return n, nil
		}),
	}
}

func (s *session) lookup(name table.Name) (*table.Relation, error) {
	switch found := s.schema.Named(name); {
	case !s.hasData:
		return nil, fmt.Errorf("no rows for table %s: the file has no INSERT or COPY statement, "+
			"so it serves as a schema only (supply the rows with --table)", name)
	case s.failure != nil:
		return nil, fmt.Errorf("no rows for table %s: %w", name, s.failure)
	case found == nil:
	case found.ID <= s.declaredOutside && !slices.ContainsFunc(found.Family(), func(t *declared.Table) bool { return t.Filled }):
		return nil, fmt.Errorf("no rows for table %s, which only --schema declares (supply them with --table)", name)
	default:
		for parent := found.PartitionOf; parent != nil; parent = parent.PartitionOf {
			if s.sizes[parent] > 0 {
				return nil, fmt.Errorf("table %s gets rows through its parent, and they are not routed: query %s", name, parent.Name)
			}
		}
	}
	return s.schema.Lookup(name)
}
