package export

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/exit"
	"github.com/pgspecialize/specialize/internal/runflags"
	"github.com/pgspecialize/specialize/runtime/internal/base/wholefile"
	"github.com/pgspecialize/specialize/runtime/internal/columnar"
	"github.com/pgspecialize/specialize/runtime/internal/options"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/whole"
)

// exporter is one run.
type exporter struct {
	runflags.Export
	set   options.Set
	paths map[*whole.Table]string

	written     int
	failed      []string
	lastFailure string
}

// run passes the paths of the files to check before it writes one.
func (e *exporter) run(ctx context.Context, source table.Source, check func(paths []string) error) error {
	tables, err := e.choose(ctx, source)
	if err != nil {
		return err
	}
	paths := fileNames(tables, "."+e.Format)
	e.paths = map[*whole.Table]string{}
	for i, t := range tables {
		paths[i] = filepath.Join(e.Folder, paths[i])
		e.paths[t] = paths[i]
	}
	if err := check(paths); err != nil {
		return err
	}
	if err := os.MkdirAll(e.Folder, 0o777); err != nil { //nolint:gosec // the umask decides
		return err
	}
	err = whole.Read(ctx, source, tables, e.set, func(t *whole.Table) (whole.Sink, error) { return e.start(ctx, t) })
	switch {
	case len(e.failed) > 0 && (err == nil || err.Error() == e.lastFailure):
		return fmt.Errorf("wrote %d of %d tables, and not %s", e.written, len(tables), abridged(e.failed))
	case err == nil && e.written == 0:
		return errors.New("the source has the rows of no table")
	}
	return err
}

func (e *exporter) choose(ctx context.Context, source table.Source) ([]*whole.Table, error) {
	all, err := whole.List(ctx, source)
	if err != nil {
		return nil, err
	}
	tables := whole.Own(all)
	if len(e.Tables) > 0 {
		if tables, err = whole.Choose(all, e.Tables); err != nil {
			return nil, err
		}
	}
	for _, pattern := range e.AsText {
		if !slices.ContainsFunc(tables, func(t *whole.Table) bool {
			return slices.ContainsFunc(t.Columns, func(c whole.Column) bool { return namesColumn(pattern, t, c) })
		}) {
			return nil, exit.Usagef("--as-text: none of the tables has a column %q", pattern)
		}
	}
	return slices.DeleteFunc(tables, func(t *whole.Table) bool {
		unfit := len(t.Columns) == 0 && e.Format != csvFormat
		if unfit {
			e.set.Warn(fmt.Sprintf("table %s is left out: the format %s needs at least one column", t.Name, e.Format))
		}
		return unfit
	}), nil
}

func namesColumn(pattern string, t *whole.Table, c whole.Column) bool {
	return pattern == c.Name || pattern == t.Name.Table+"."+c.Name || pattern == t.Name.String()+"."+c.Name
}

func abridged(names []string) string {
	const shown = 10
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}

// encoding puts the rows of a table into one format.
type encoding interface {
	// Worker is that of whole.Sink.
	Worker(id int) func(*whole.Rows)
	finish() error
}

// sink is the file of one table.
type sink struct {
	encoding
	exporter *exporter
	table    *whole.Table
	file     *wholefile.File
}

func (e *exporter) start(ctx context.Context, t *whole.Table) (whole.Sink, error) {
	file, err := wholefile.Create(ctx, e.paths[t])
	if err != nil {
		return nil, err
	}
	encoding, err := e.encode(t, file)
	if err != nil {
		file.Discard()
		return nil, err
	}
	return &sink{encoding, e, t, file}, nil
}

func (e *exporter) encode(t *whole.Table, to io.Writer) (encoding, error) {
	if e.Format == csvFormat {
		return newCSV(t, to, whole.Workers(e.set))
	}
	return newColumns(t, to, e.Export, e.set)
}

func (s *sink) End(failure error) error {
	if failure == nil {
		failure = s.finish()
	}
	if failure == nil {
		failure = s.file.Commit()
	} else {
		s.file.Discard()
	}
	return s.exporter.ended(s.table, failure)
}

// ended tells the user what is missing, and returns a failure that no other table would escape.
func (e *exporter) ended(t *whole.Table, failure error) error {
	switch {
	case failure == nil:
		e.written++
		if len(t.Absent) > 0 {
			e.set.Warn(fmt.Sprintf("table %s is written without %s: the source does not store generated values, which `specialize query` computes", t.Name, abridged(t.Absent)))
		}
	case errors.Is(failure, wholefile.ErrWrite), errors.Is(failure, context.Canceled):
		return failure
	case errors.Is(failure, whole.ErrLeftOut) && len(e.Tables) == 0:
		e.set.Warn(fmt.Sprintf("table %s is left out: %v", t.Name, whole.ErrLeftOut))
	default:
		e.failed = append(e.failed, t.Name.String())
		if misfit, ok := errors.AsType[*columnar.Misfit](failure); ok {
			failure = fmt.Errorf("%w: --as-text %q keeps the column as text", misfit, t.Name.Table+"."+misfit.Column)
		}
		if failure.Error() != e.lastFailure { // when a dump breaks off, all the rest fail alike
			e.lastFailure = failure.Error()
			e.set.Warn(fmt.Sprintf("table %s is not written: %v", t.Name, failure))
		}
	}
	return nil
}
