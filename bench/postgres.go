package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/pgspecialize/specialize/internal/pgtest"
)

const postgres = "PostgreSQL"

// serverSettings takes the socket's folder and the number of cores.
const serverSettings = `
unix_socket_directories = %s
max_parallel_workers_per_gather = %d
shared_buffers = 4GB
effective_cache_size = 16GB
work_mem = 1GB
hash_mem_multiplier = 1
maintenance_work_mem = 1GB
random_page_cost = 1.1
wal_level = minimal
max_wal_senders = 0
full_page_writes = off
`

const (
	statementTimeout = "20s"
	queryCanceled    = "57014"
)

const userTables = "FROM pg_class WHERE relnamespace = 'public'::regnamespace"

// initialize replaces the dataset's cluster with an empty one.
func (d *dataset) initialize() error {
	install, err := pgtest.Find(pgtest.Newest)
	if err != nil {
		return err
	}
	server, err := pgtest.Create(install)
	if err != nil {
		return err
	}
	if err := errors.Join(server.Stop(), os.RemoveAll(d.path("server"))); err != nil {
		return err
	}
	return os.Rename(server.Home, d.path("server"))
}

// start runs the server and connects to it, unless that is done.
func (d *dataset) start() error {
	if d.conn != nil {
		return nil
	}
	install, err := pgtest.Find(pgtest.Newest)
	if err != nil {
		return err
	}
	d.server = &pgtest.Server{Installation: install, Home: d.path("server"), DataDir: d.path("server/data")}
	settings := fmt.Appendf(nil, serverSettings, quote(d.server.Home), runtime.NumCPU())
	if err := os.WriteFile(filepath.Join(d.server.DataDir, "postgresql.auto.conf"), settings, 0o600); err != nil {
		return err
	}
	if err := d.server.Start(); err != nil {
		d.server = nil // if one is running there, it is another run's
		return err
	}
	d.conn, err = pgconn.Connect(d.ctx, d.server.URL("postgres"))
	return err
}

func (d *dataset) stop() error {
	if d.conn != nil {
		_ = d.conn.Close(context.Background()) // the server stops anyway
		d.conn, d.cached = nil, false
	}
	if d.server == nil {
		return nil
	}
	return d.server.Stop()
}

func (d *dataset) exec(sql string) error {
	if err := d.start(); err != nil {
		return err
	}
	return d.conn.Exec(d.ctx, sql).Close()
}

// copyOut writes a query's rows in the format that the COPY options give.
func (d *dataset) copyOut(w io.Writer, sql, options string) error {
	if err := d.start(); err != nil {
		return err
	}
	_, err := d.conn.CopyTo(d.ctx, w, "COPY ("+sql+") TO STDOUT "+options)
	return err
}

func (d *dataset) copyToFile(path, sql, options string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(file, mB)
	return errors.Join(d.copyOut(w, sql, options), w.Flush(), file.Close())
}

// fillBuffers reads the tables and their indexes into shared buffers, which a
// large scan alone would never do.
func (d *dataset) fillBuffers() error {
	if d.cached {
		return nil
	}
	err := d.exec("BEGIN; CREATE EXTENSION pg_prewarm; SELECT pg_prewarm(oid) " + userTables + "; ROLLBACK")
	d.cached = err == nil
	return err
}

// postgres returns the server as two contenders, with JIT and without.
// A budget of 0 leaves work_mem large enough for everything.
func (d *dataset) postgres(sql string, budget size) []contender {
	workMem := "DEFAULT"
	if budget > 0 {
		workMem = quote(budget.String())
	}
	run := func(jit bool) error {
		err := d.exec(fmt.Sprintf("SET jit = %t; SET work_mem = %s; SET statement_timeout = '%s'", jit, workMem, statementTimeout))
		if err != nil {
			return err
		}
		err = d.copyOut(io.Discard, sql, "")
		if failure, ok := errors.AsType[*pgconn.PgError](err); ok && failure.Code == queryCanceled {
			err = errGaveUp
		}
		return errors.Join(err, d.exec("RESET ALL"))
	}
	return []contender{
		{name: postgres, peer: true, prepare: d.fillBuffers, run: func() error { return run(false) }},
		{name: postgres, variant: "JIT", peer: true, prepare: d.requireJIT, run: func() error { return run(true) }},
	}
}

func (d *dataset) requireJIT() error {
	var available strings.Builder
	if err := d.copyOut(&available, "SELECT pg_jit_available()", ""); err != nil {
		return err
	}
	d.note("PostgreSQL is " + d.conn.ParameterStatus("server_version") + ".")
	if available.String() != "t\n" {
		d.note("This build of it has no JIT.")
		return errAbsent
	}
	d.note("It ran with JIT and without, and the faster counts.")
	return nil
}

// quote returns a SQL string literal.
func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// psql returns the command line of a client of the running server.
func (d *dataset) psql(database string, args ...string) []string {
	return append([]string{d.server.Program("psql"), "-Xq", "-vON_ERROR_STOP=1", "-d", d.server.URL(database)}, args...)
}
