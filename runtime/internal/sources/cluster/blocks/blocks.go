// Package blocks is how the pages of tables and indexes are reached, whether they
// lie in a data directory as they are or must be put together.
package blocks

import (
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

// Store has the relations of a cluster. Several goroutines may use it.
type Store interface {
	// Table and Index return the main fork whose first segment has, or would have, a path.
	Table(path files.Path) (Relation, error)
	Index(path files.Path) (Relation, error)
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

// Fetcher gets the blocks of one relation for one goroutine.
type Fetcher interface {
	// Fetch fills buffer with whole blocks. Its error has their place.
	Fetch(buffer []byte, first uint32) error
	Close()
}
