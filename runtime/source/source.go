// Package source opens the data that generated queries read: a data directory, a physical backup,
// a dump, a SQL script, COPY and CSV files, or Go values. Package live opens a running server.
//
// A source is only ever read, and nothing in a dump is executed.
package source

import (
	"context"
	"errors"
	"io"

	"github.com/pgspecialize/specialize/internal/sourceurl"
	"github.com/pgspecialize/specialize/runtime/internal/sources/origin"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// DB is an open source of tables. It has two methods:
//
//	Schema(ctx context.Context) (string, error) // the tables, types and views as SQL
//	Close() error
//
// Several queries may use a DB at the same time. One that reads from a stream
// serves a single query.
type DB = table.DB

// Option is a setting for Open or Read.
type Option func(*settings)

type settings struct {
	*origin.Settings // a pointer keeps the type comparable, as it was released
	invalid          error
}

// Database chooses one database of a data directory or of pg_dumpall's output.
// The default is the only user database, or postgres if there is none.
func Database(name string) Option {
	return func(s *settings) { s.Database = name }
}

// SchemaFile adds the declarations in a SQL file to those of the source. It gives
// a data-only dump its tables, and a dump of some tables the types that it left
// out. What both declare is as the source has it. The option may be repeated.
func SchemaFile(path string) Option {
	return func(s *settings) { s.SchemaFiles = append(s.SchemaFiles, path) }
}

func apply(options []Option) settings {
	s := settings{Settings: new(origin.Settings)}
	for _, option := range options {
		option(&s)
	}
	return s
}

// Open opens a data directory whose server is not running, the output of pg_basebackup, a
// repository of pgBackRest or Barman, or a dump in any of pg_dump's formats. The kind is told from
// the content. The path "-" is standard input. It may be an s3:// URL, if package s3 is imported.
//
// Where the write-ahead log must be replayed, Open reads it, and keeps an index of it in the user's cache.
//
// Any other SQL script has the rows of its constant INSERT and COPY statements.
// One without them is a schema, for use with Overlay.
func Open(ctx context.Context, path string, options ...Option) (*DB, error) {
	s := apply(options)
	switch {
	case s.invalid != nil:
		return nil, s.invalid
	case sourceurl.IsServer(path):
		// The URL stays out of the message, as it may hold a password.
		return nil, errors.New("source.Open cannot connect to a server: open a postgres:// URL with package runtime/live")
	}
	return wrap(origin.Open(ctx, path, *s.Settings))
}

// Read opens a dump that arrives as a stream, which it does not close.
// The name stands for the stream in messages.
func Read(ctx context.Context, name string, stream io.Reader, options ...Option) (*DB, error) {
	return wrap(origin.Read(ctx, name, stream, *apply(options).Settings))
}

func wrap(source table.Source, err error) (*DB, error) {
	if err != nil {
		return nil, err
	}
	return table.NewDB(source), nil
}
