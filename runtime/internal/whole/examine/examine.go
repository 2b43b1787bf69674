// Package examine reads every value of a source, for its damage and for a digest of each table.
package examine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/pgspecialize/specialize/internal/audit"
	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/options"
	"github.com/pgspecialize/specialize/runtime/internal/sources/decompress"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/script"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/whole"
)

// Source reads a source's tables and materialized views, and tells found of each damage as it goes.
// Its error is for a reading that could not begin, or was cancelled.
func Source(ctx context.Context, source table.Source, set options.Set, found func(damage error)) (*audit.Report, error) {
	tables, err := whole.List(ctx, source)
	if err != nil {
		return nil, err
	}
	tables = slices.DeleteFunc(tables, func(t *whole.Table) bool { return t.Kind == table.Partitioned || t.Kind == table.Foreign })
	e := &examination{ctx: ctx, found: found, warn: set.Warn, told: map[string]bool{}, fromHeap: source.Formats() == table.Heap}
	set.TimeZone = "UTC"
	err = whole.Read(ctx, source, tables, set, func(t *whole.Table) (whole.Sink, error) {
		return &sink{examination: e, table: t, plan: newPlan(t.Columns, !e.fromHeap), tallies: make([]tally, whole.Workers(set))}, nil
	})
	if ctx.Err() != nil || err != nil && len(e.report.Tables) == 0 {
		return nil, cmp.Or(ctx.Err(), err)
	} else if err != nil {
		e.report.Broken = true
		e.tell(err)
	}
	slices.SortFunc(e.report.Tables, func(a, b audit.Table) int { return a.Name.Compare(b.Name) })
	return &e.report, nil
}

// IsCutShort reports whether a file did not open because it is a dump that lacks its end.
func IsCutShort(err error) bool {
	_, compressed := errors.AsType[*decompress.CutShort](err)
	return compressed || errors.Is(err, script.ErrCutShort)
}

type examination struct {
	ctx      context.Context
	fromHeap bool
	warn     func(message string)
	report   audit.Report

	mutex sync.Mutex
	found func(damage error)
	told  map[string]bool // lately: many rows may lead to one page of TOAST, and a dump's end fails many tables
}

func (e *examination) tell(damage error) {
	const remembered = 4096
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.ctx.Err() != nil || e.told[damage.Error()] {
		return
	}
	if len(e.told) == remembered {
		clear(e.told)
	}
	e.told[damage.Error()] = true
	e.found(damage)
}

// sink examines one table.
type sink struct {
	*examination
	table   *whole.Table
	plan    *plan
	tallies []tally // by worker
	damaged bool    // under the mutex
}

func (s *sink) Worker(id int) func(*whole.Rows) {
	t := &s.tallies[id]
	if !s.fromHeap {
		return func(rows *whole.Rows) { t.add(s.plan, rows) }
	}
	// A batch is a page. Its other rows are still read, since they may lead to other damaged pages of TOAST.
	return func(rows *whole.Rows) {
		var unplaced error
		for {
			err := fault.Catch(func() { t.add(s.plan, rows) })
			if err == nil {
				break
			}
			if _, bare := err.(*fault.Error); bare { //nolint:errorlint // one that is wrapped has its place
				unplaced = cmp.Or(unplaced, err)
			} else {
				s.Damaged(err)
			}
		}
		fault.Check(unplaced) // for the scan to add the page's place
	}
}

func (s *sink) Damaged(err error) {
	s.mutex.Lock()
	s.damaged = true
	s.mutex.Unlock()
	s.tell(fmt.Errorf("table %s: %w", s.table.Name, err))
}

func (s *sink) End(failure error) error {
	var total tally
	for _, t := range s.tallies {
		total.rows += t.rows
		total.known.add(t.known)
		total.full.add(t.full)
	}
	p := s.plan
	result := audit.Table{
		Name: sqltext.Name{Schema: s.table.Name.Schema, Name: s.table.Name.Table}, Undumped: s.table.Kind == table.Materialized || s.table.OfExtension,
		Rows: total.rows, Columns: p.names(p.known, p.unknown, p.fetched), Unknown: p.names(p.unknown, p.fetched),
	}
	switch {
	case errors.Is(failure, whole.ErrLeftOut):
		result.Status = audit.LeftOut
	case failure != nil:
		result.Status = audit.Unreadable
		if s.fromHeap {
			failure = fmt.Errorf("table %s: %w", s.table.Name, failure) // which only a dump's errors name
		}
		s.tell(failure)
	case s.damaged:
		result.Status = audit.Damaged
	default:
		result.Status, result.Digest = audit.Sound, total.known.digest(total.rows, p.names(p.known))
		s.addFullDigest(&result, total.full)
	}
	s.report.Tables = append(s.report.Tables, result)
	return nil
}

func (s *sink) addFullDigest(result *audit.Table, full sum) {
	if result.Unknown == nil {
		result.FullDigest = result.Digest
		return
	}
	if !s.fromHeap {
		result.FullDigest = full.digest(result.Rows, result.Columns)
	}
	if s.warn != nil {
		s.warn(fmt.Sprintf("table %s: the digest leaves out %s, of a type that cannot be read from a data directory",
			s.table.Name, strings.Join(result.Unknown, ", ")))
	}
}
