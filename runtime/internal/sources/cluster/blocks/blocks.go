// Package blocks is how the pages of tables and indexes are reached, whether they
// lie in a data directory as they are or must be put together.
package blocks

import (
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

// Folder is where one database keeps its files in one tablespace.
type Folder struct{ Tablespace, Database uint32 }

// Shared is the folder of the catalogs that all databases share.
var Shared = Folder{Tablespace: 1664}

// Locator names the files of a relation.
type Locator struct {
	Folder
	Number uint32
	Init   bool // the fork that an unlogged relation is reset to, in place of the main one
}

// Store has the relations of a cluster. Several goroutines may use it.
type Store interface {
	// Table and Index fail with fs.ErrNotExist for a relation without a file.
	Table(Locator) (Relation, error)
	Index(Locator) (Relation, error)
	// Expect says that a relation is likely to be read.
	Expect(Locator)
	// FileMap returns the content of a folder's pg_filenode.map.
	FileMap(Folder) ([]byte, error)
}

// Relation is a table or an index. It holds no file open, and several goroutines
// may use it. Block numbers count from its start, as in PostgreSQL's messages.
type Relation interface {
	Blocks() uint32
	NewFetcher() Fetcher
	// Verify checks a page that has been fetched.
	Verify(page *heap.Block, block uint32) error
	// At adds the place of a block to an error.
	At(block uint32, err error) error
}

// Replayed is a Relation that the log has changed.
type Replayed interface {
	// Changed returns the blocks that it has changed, in order.
	Changed() ([]uint32, error)
}

// Fetcher gets the blocks of one relation for one goroutine.
type Fetcher interface {
	// Fetch fills buffer with whole blocks. Its error has their place.
	Fetch(buffer []byte, first uint32) error
	Close()
}
