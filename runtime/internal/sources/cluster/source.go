// Package cluster reads a database straight from the files of a cluster.
package cluster

import (
	"context"
	"fmt"
	"sync"

	"github.com/pgspecialize/specialize/internal/facts"
	"github.com/pgspecialize/specialize/internal/focus"
	"github.com/pgspecialize/specialize/internal/statistics"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/analyze"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/deparse"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/syscat"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// source holds no file open between queries.
type source struct {
	mutex   sync.Mutex
	catalog *syscat.Catalog
}

// Open opens one database of a cluster. An empty name means the only user database, or postgres if there is none.
func Open(moment syscat.Cluster, database string) (table.Source, error) {
	catalog, err := syscat.Open(moment, database)
	if err != nil {
		return nil, err
	}
	return &source{catalog: catalog}, nil
}

// current returns the catalog, read again if a server has run since last time.
func (s *source) current(ctx context.Context) (*syscat.Catalog, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.catalog.Replay != nil {
		return s.catalog, checkUnchanged(s.catalog)
	}
	stopped, err := syscat.Stopped(s.catalog.Dir)
	if err != nil {
		return nil, err
	}
	if stopped.Control != s.catalog.Control {
		catalog, err := syscat.Open(stopped, s.catalog.Name)
		if err != nil {
			return nil, err
		}
		s.catalog = catalog
	}
	return s.catalog, nil
}

// checkUnchanged fails if a server has run since the catalog was read.
func checkUnchanged(catalog *syscat.Catalog) error {
	if catalog.Replay != nil {
		return catalog.Replay.CheckUnchanged()
	}
	now, err := syscat.Stopped(catalog.Dir)
	if err == nil && now.Control != catalog.Control {
		return fmt.Errorf("%s changed while it was being read: keep its server stopped", catalog.Dir)
	}
	return err
}

func (s *source) Formats() table.Format { return table.Heap }

func (s *source) Close() error { return nil }

// DDL is the only way to packages deparse and analyze, so that query programs do not link them.
func (s *source) DDL(ctx context.Context) (string, error) {
	catalog, err := s.current(ctx)
	if err != nil {
		return "", err
	}
	database, err := deparse.Database(catalog)
	if err != nil {
		return "", err
	}
	if err := analyze.TakeInventory(ctx, catalog); err != nil {
		return "", err
	}
	database.Detail = statistics.Wanted(ctx)
	switch database.Detail {
	case statistics.None:
	case statistics.Shapes:
		analyze.Tables(catalog, database, database.Tables)
	case statistics.Values:
		analyze.Tables(catalog, database, database.NamedBy(focus.Of(ctx).SQL))
	}
	if facts.Wanted(ctx) {
		database.Facts, err = deparse.Facts(catalog)
	}
	return database.Render() + database.Detail.Offer(), err
}

func (s *source) Begin(ctx context.Context, query *table.Query) (table.Snapshot, error) {
	catalog, err := s.current(ctx)
	if err != nil {
		return nil, err
	}
	snapshot := newSnapshot(catalog, query)
	if err := fault.Catch(func() { snapshot.checkPolicies(); snapshot.markElsewhere() }); err != nil {
		return nil, err
	}
	if prepared := catalog.Prepared(); prepared > 0 {
		snapshot.warn(fmt.Sprintf("%s has prepared transactions (%d): their changes are not committed, and are left out",
			catalog.Dir, prepared))
	}
	if replay := catalog.Replay; replay != nil {
		for _, warning := range replay.Warnings {
			snapshot.warn(warning)
		}
		if query.Moment != nil {
			query.Moment(replay.Moment)
		}
	}
	snapshot.expectTables()
	return snapshot, nil
}
