// Package relfile is the blocks.Store of a data directory, whose relations are segment files.
package relfile

import (
	"fmt"
	"strconv"

	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/blocks"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/control"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/wal"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

// FileMapName is the file that locates the catalogs which are needed to read pg_class.
const FileMapName = "pg_filenode.map"

// Store reads the relations in a data directory.
type Store struct {
	Dir     files.Path
	Control control.File
	// CopiedBy is set for files that a server may have been writing, and is the end of the log that repairs them.
	// Their missing bytes are then fetched as zeros, and refused only by Verify.
	CopiedBy wal.LSN
}

func decimal(oid uint32) string { return strconv.FormatUint(uint64(oid), 10) }

// Folder returns a folder's path.
func (s Store) Folder(folder blocks.Folder) files.Path {
	const defaultTablespace = 1663
	switch folder.Tablespace {
	case blocks.Shared.Tablespace:
		return s.Dir.Join("global")
	case defaultTablespace:
		return s.Dir.Join("base", decimal(folder.Database))
	}
	version := fmt.Sprintf("PG_%d_%d", s.Control.Major, s.Control.CatalogVersion)
	return s.Dir.Join("pg_tblspc", decimal(folder.Tablespace), version, decimal(folder.Database))
}

// Path returns the path of a relation's first segment.
func (s Store) Path(locator blocks.Locator) files.Path {
	path := s.Folder(locator.Folder).Join(decimal(locator.Number))
	if locator.Init {
		return path.Suffixed("_init")
	}
	return path
}

// Table implements blocks.Store. It refuses a table whose maps prove that it has lost its end.
func (s Store) Table(locator blocks.Locator) (blocks.Relation, error) {
	r, err := s.stat(locator)
	switch {
	case err != nil:
		return nil, err
	case s.CopiedBy != 0: // its maps are of another moment: see CheckEnd
		return r, nil
	}
	return r, r.checkTail()
}

// CheckEnd is the check of Table for a copied one that the log has not cut down, and has brought to a
// size. It leaves out the free space map, which is not logged, and backups, which have manifests.
func (s Store) CheckEnd(locator blocks.Locator, size uint32) error {
	if _, onDisk := s.Dir.OnDisk(); !onDisk {
		return nil
	}
	r := s.relation(locator)
	if r.blocks, r.copiedBy = size, 0; r.visibilityMapGoesOn(new(heap.Block)) {
		return r.lostEnd("visibility map")
	}
	return nil
}

// Index implements blocks.Store.
func (s Store) Index(locator blocks.Locator) (blocks.Relation, error) { return s.stat(locator) }

// Empty returns a relation that has no file.
func (s Store) Empty(locator blocks.Locator) blocks.Relation { return s.relation(locator) }

// Expect implements blocks.Store.
func (s Store) Expect(locator blocks.Locator) { s.Path(locator).Expect() }

// FileMap implements blocks.Store.
func (s Store) FileMap(folder blocks.Folder) ([]byte, error) {
	return s.Folder(folder).Join(FileMapName).Head(control.SmallFileSize)
}
