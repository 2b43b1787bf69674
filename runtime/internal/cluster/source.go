// Package cluster reads a database straight from a stopped data directory.
package cluster

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/pgspecialize/specialize/runtime/internal/cluster/control"
	"github.com/pgspecialize/specialize/runtime/internal/cluster/deparse"
	"github.com/pgspecialize/specialize/runtime/internal/cluster/syscat"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// Is reports whether dir looks like a data directory, readable or not.
func Is(dir string) bool {
	for _, name := range []string{"PG_VERSION", filepath.Join("global", "pg_control")} {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return true
		}
	}
	return false
}

// source holds no file open between queries.
type source struct {
	mutex   sync.Mutex
	catalog *syscat.Catalog
}

// Open opens one database of a cluster that was cleanly shut down. An empty
// name means the only user database, or postgres if there is none.
func Open(dir, database string) (table.Source, error) {
	file, err := control.Read(dir)
	if err != nil {
		return nil, err
	}
	catalog, err := syscat.Open(dir, file, database)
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
	file, err := control.Read(s.catalog.Dir)
	if err != nil {
		return nil, err
	}
	if file != s.catalog.Control {
		catalog, err := syscat.Open(s.catalog.Dir, file, s.catalog.Name)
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
	return database.Render(), nil
}

func (s *source) Begin(ctx context.Context, query *table.Query) (table.Snapshot, error) {
	catalog, err := s.current(ctx)
	if err != nil {
		return nil, err
	}
	snapshot := newSnapshot(catalog, query)
	if prepared, _ := os.ReadDir(filepath.Join(catalog.Dir, "pg_twophase")); len(prepared) > 0 { // copies may omit it
		snapshot.warn(fmt.Sprintf("%s has prepared transactions (%d): their changes are not committed, and are left out",
			catalog.Dir, len(prepared)))
	}
	return snapshot, nil
}
