// Package live lets generated queries read a running PostgreSQL server.
//
// The server still scans every table that a query reads, and sends the columns
// that the query needs. Filtering, joining and aggregating happen in this
// process. Each query has a connection and a read-only snapshot of its own.
package live

import (
	"context"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/pgspecialize/specialize/internal/sourceurl"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/source"
)

// Option is a setting for Open.
type Option func(*settings)

type settings struct{ database string }

// Database replaces the database that the URL or the environment names.
func Database(name string) Option {
	return func(s *settings) { s.database = name }
}

// Open checks that a server can be reached, and returns it as a source. The
// url is a postgres:// URL or a list of keyword=value settings; what it leaves
// out comes from the PG* environment variables and the password file.
func Open(ctx context.Context, url string, options ...Option) (*source.DB, error) {
	var chosen settings
	for _, option := range options {
		option(&chosen)
	}
	connector, err := newConnector(url, chosen.database)
	if err != nil {
		return nil, err
	}
	s := server{connect: func(ctx context.Context) (connection, error) {
		conn, err := connector.connect(ctx)
		return connection{conn, func(busy bool) { hangUp(conn, busy) }}, err
	}}
	if sourceurl.IsServer(url) {
		s.name = sourceurl.WithoutPassword(url)
	}
	conn, err := s.dial(ctx)
	if err != nil {
		return nil, err
	}
	conn.release(false)
	return table.NewDB(s), nil
}

// server is the table.Source of a running server. It holds no connection between queries.
type server struct {
	connect func(context.Context) (connection, error)
	name    string // for specialize_shard, which is otherwise the database's name
}

// connection is one query's.
type connection struct {
	*pgconn.PgConn
	release func(busy bool)
}

func (server) Formats() table.Format { return table.Binary }

func (server) Close() error { return nil }

func (s server) Begin(ctx context.Context, query *table.Query) (table.Snapshot, error) {
	view, err := s.begin(ctx, query)
	if err != nil {
		return nil, err
	}
	return view, nil
}

func (s server) DDL(ctx context.Context) (string, error) {
	view, err := s.begin(ctx, &table.Query{})
	if err != nil {
		return "", err
	}
	defer view.Close()
	if err := view.takeInventory(ctx); err != nil {
		return "", err
	}
	return view.ddl(ctx)
}
