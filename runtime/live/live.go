// Package live lets generated queries read a running PostgreSQL server.
//
// The server still scans every table that a query reads, and sends the columns
// that the query needs. Filtering, joining and aggregating happen in this
// process. Each query has a connection and a read-only snapshot of its own.
package live

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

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
	config, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	if chosen.database != "" {
		config.Database = chosen.database
	}
	if config.RuntimeParams["application_name"] == "" {
		config.RuntimeParams["application_name"] = "specialize"
	}
	config.RuntimeParams["client_encoding"] = "UTF8"
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	hangUp(conn)
	return table.NewDB(server{config}), nil
}

// parseURL quotes no part of a bad URL, since any part of one may be a password.
func parseURL(url string) (*pgconn.Config, error) {
	invalid := errors.New("the connection URL or a PG* variable is not valid " +
		"(expected postgres://user:password@host:port/database, with any @, /, ? or % in the password percent-encoded)")
	if _, rest, isURL := strings.Cut(url, "://"); isURL {
		// Otherwise half a password would be shown as the host or the database.
		rest, _, _ = strings.Cut(rest, "?")
		if at := strings.LastIndexByte(rest, '@'); at >= 0 && strings.ContainsAny(rest[:at], "@/") {
			return nil, invalid
		}
	}
	config, err := pgconn.ParseConfig(url)
	if fileErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("connection settings: %w", fileErr)
	} else if err != nil {
		return nil, invalid
	}
	return config, nil
}

// server is the table.Source of a running server. It holds no connection between queries.
type server struct{ config *pgconn.Config }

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
	return view.ddl(ctx)
}
