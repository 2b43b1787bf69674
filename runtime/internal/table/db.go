package table

import "context"

// DB is an open source of tables. Several queries may use it at the same time,
// unless it reads from a stream.
type DB struct{ source Source }

// NewDB wraps a source for users, who see none of its methods.
func NewDB(source Source) *DB { return &DB{source} }

// SourceOf is the inverse of NewDB.
func SourceOf(db *DB) Source { return db.source }

// Schema returns the tables, types and views as SQL.
func (db *DB) Schema(ctx context.Context) (string, error) { return db.source.DDL(ctx) }

// Close releases the files or connections. No query may be running.
func (db *DB) Close() error { return db.source.Close() }
