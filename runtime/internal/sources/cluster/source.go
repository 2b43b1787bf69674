// Package cluster reads a database straight from a stopped data directory.
package cluster

import (
	"context"
	"fmt"
	"sync"

	"github.com/pgspecialize/specialize/internal/facts"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/control"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/deparse"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/syscat"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// Is reports whether dir looks like a data directory, readable or not.
func Is(dir files.Path) bool {
	return dir.Join("PG_VERSION").Exists() || dir.Join("global", "pg_control").Exists()
}

// source holds no file open between queries.
type source struct {
	mutex   sync.Mutex
	catalog *syscat.Catalog
}

// Open opens one database of a cluster that was cleanly shut down. An empty
// name means the only user database, or postgres if there is none.
func Open(dir files.Path, database string) (table.Source, error) {
	stopped, err := syscat.Stopped(dir)
	if err != nil {
		return nil, err
	}
	catalog, err := syscat.Open(stopped, database)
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
	file, err := control.Read(catalog.Dir)
	if err == nil && file != catalog.Control {
		return fmt.Errorf("%s changed while it was being read: keep its server stopped", catalog.Dir)
	}
	return err
}

func (s *source) Formats() table.Format { return table.Heap }

func (s *source) Close() error { return nil }

// DDL is the only way to package deparse, so that query programs do not link it.
func (s *source) DDL(ctx context.Context) (string, error) {
	catalog, err := s.current(ctx)
	if err != nil {
		return "", err
	}
	database, err := deparse.Database(catalog)
	if err != nil {
		return "", err
	}
	if facts.Wanted(ctx) {
		database.Facts, err = deparse.Facts(catalog)
	}
	return database.Render(), err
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
	if prepared, _ := catalog.Dir.Join("pg_twophase").List(); len(prepared) > 0 { // copies may omit it
		snapshot.warn(fmt.Sprintf("%s has prepared transactions (%d): their changes are not committed, and are left out",
			catalog.Dir, len(prepared)))
	}
	return snapshot, nil
}
