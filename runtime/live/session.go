package live

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

const oldestVersion = 12

func (s server) dial(ctx context.Context) (connection, error) {
	conn, err := s.connect(ctx)
	if err != nil {
		return conn, err
	}
	version := conn.ParameterStatus("server_version")
	digits, _, _ := strings.Cut(version, ".")
	if major, err := strconv.Atoi(digits); err == nil && major < oldestVersion {
		conn.release(false)
		return conn, fmt.Errorf("the server is PostgreSQL %s, and a live server must be %d or later: query a dump of it", version, oldestVersion)
	}
	return conn, nil
}

// hangUp ends a connection that wrote nothing, so failing to say goodbye is
// harmless. A backend that is busy or waiting would not notice, so it is cancelled.
func hangUp(conn *pgconn.PgConn, busy bool) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if busy && !conn.IsClosed() {
		_ = conn.CancelRequest(ctx)
	}
	_ = conn.Close(ctx)
	select {
	case <-conn.CleanupDone(): // pgconn cancels in the background what a context interrupted
	case <-ctx.Done():
	}
}

// ownSettingsSQL fixes how definitions are printed, and makes row security an error instead of a filter.
const ownSettingsSQL = `SET LOCAL row_security = off; SET LOCAL search_path = pg_catalog, pg_temp; SET LOCAL TimeZone = UTC;`

// asSessionSQL undoes that for a view, which may have policies, and call functions that rely on the path.
const asSessionSQL = `SET LOCAL row_security = on; SET LOCAL search_path TO DEFAULT; SET LOCAL TimeZone TO DEFAULT;`

// beginSQL also keeps rows in their stored order.
const beginSQL = `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;` + ownSettingsSQL + `
SET LOCAL DateStyle = 'ISO, MDY'; SET LOCAL IntervalStyle = postgres;
SET LOCAL extra_float_digits = 3; SET LOCAL standard_conforming_strings = on; SET LOCAL quote_all_identifiers = off;
SET LOCAL synchronize_seqscans = off; SET LOCAL max_parallel_workers_per_gather = 0;
SET LOCAL client_encoding = UTF8; SET LOCAL enable_indexonlyscan = off; SET LOCAL jit = off;`

// sessionSQL describes the session as the server set it up. A scan goes at its
// reader's pace, so timeouts are lifted, other than those that the URL asked for.
// Checking the connection ends the wait of a backend whose client was killed.
// Columns that only some versions have are read through to_jsonb.
const sessionSQL = `SELECT json_build_object('Name', datname, 'Encoding', pg_encoding_to_char(encoding),
	'Locale', json_build_object('Provider', ascii(to_jsonb(d)->>'datlocprovider'),
		'Name', coalesce(to_jsonb(d)->>'datlocale', to_jsonb(d)->>'daticulocale', datcollate::text),
		'Ctype', datctype, 'Rules', to_jsonb(d)->>'daticurules'),
	'TimeZone', current_setting('TimeZone'), 'Started', extract(epoch FROM pg_postmaster_start_time())::text,
	'Timescale', current_setting('timescaledb.restoring', true) = 'off',
	'Overrides', (
		SELECT string_agg(format('SET LOCAL %s = %s;', name, CASE WHEN name ~ 'timeout' THEN 0 ELSE 1000 END), '')
		FROM pg_settings WHERE name = 'idle_in_transaction_session_timeout'
			OR name IN ('statement_timeout', 'lock_timeout', 'transaction_timeout') AND source <> 'client'
			OR name = 'client_connection_check_interval' AND version() ~ 'linux'))
FROM pg_database d WHERE datname = current_database()`

// searchPathSQL runs under the session's own path, so it qualifies all that it uses.
const searchPathSQL = `SELECT pg_catalog.to_json(pg_catalog.current_schemas(false))`

// session is the row of sessionSQL.
type session struct {
	Name, Encoding, TimeZone string
	Locale                   table.Locale
	Started                  string // which tells the server from others, by whatever address it is reached
	Timescale                bool   // the extension is at work, and so decompresses chunks
	Overrides                string // SQL
	searchPath               []string
}

func (s *snapshot) readSession(ctx context.Context) error {
	paths, err := fetch[[]string](ctx, s, searchPathSQL)
	if err != nil {
		return err
	}
	if err := s.exec(ctx, "BEGIN READ ONLY; SET LOCAL client_encoding = UTF8; SET LOCAL search_path = pg_catalog, pg_temp; SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0"); err != nil {
		return err
	}
	sessions, err := fetch[session](ctx, s, sessionSQL)
	if err != nil {
		return err
	} else if len(sessions) != 1 || len(paths) != 1 {
		return errors.New("the server does not list the current database")
	}
	s.session, s.searchPath, s.database = sessions[0], paths[0], sessions[0].Name
	encoding, err := table.DatabaseEncoding(s.Name, s.Encoding)
	s.settings = eval.Settings{Encoding: encoding, Collation: s.Locale.String(), SourceZone: s.TimeZone}
	return errors.Join(err, s.exec(ctx, "ROLLBACK"))
}
