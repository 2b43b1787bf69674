package live

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// beginSQL makes row security an error instead of a filter, fixes how
// definitions are printed, and keeps rows in their stored order.
const beginSQL = `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
SET LOCAL row_security = off;
SET LOCAL search_path = pg_catalog, pg_temp;
SET LOCAL DateStyle = 'ISO, MDY'; SET LOCAL IntervalStyle = postgres; SET LOCAL TimeZone = UTC;
SET LOCAL extra_float_digits = 3; SET LOCAL standard_conforming_strings = on; SET LOCAL quote_all_identifiers = off;
SET LOCAL synchronize_seqscans = off; SET LOCAL max_parallel_workers_per_gather = 0;
SET LOCAL enable_indexonlyscan = off; SET LOCAL jit = off`

// Columns that only some versions have are read through to_jsonb.
const settingsSQL = `SELECT json_build_object('Name', datname, 'Encoding', pg_encoding_to_char(encoding),
	'Locale', json_build_object('Provider', ascii(to_jsonb(d)->>'datlocprovider'),
		'Name', coalesce(to_jsonb(d)->>'datlocale', to_jsonb(d)->>'daticulocale', datcollate::text),
		'Ctype', datctype, 'Rules', to_jsonb(d)->>'daticurules'))
FROM pg_database d WHERE datname = current_database()`

// snapshot is one connection in one transaction.
type snapshot struct {
	conn     *pgconn.PgConn
	query    *table.Query
	database string
	settings eval.Settings
	// copying is set while the server has more to say about a COPY.
	copying bool
}

func (s server) begin(ctx context.Context, query *table.Query) (*snapshot, error) {
	conn, err := pgconn.ConnectConfig(ctx, s.config.Copy())
	if err != nil {
		return nil, err
	}
	view := &snapshot{conn: conn, query: query}
	if err := view.start(ctx); err != nil {
		hangUp(conn)
		return nil, err
	}
	return view, nil
}

func (s *snapshot) start(ctx context.Context) error {
	if err := s.exec(ctx, beginSQL); err != nil {
		return err
	}
	for _, name := range s.query.Tables {
		if err := s.lock(ctx, name); err != nil {
			return err
		}
	}
	type database struct {
		Name, Encoding string
		Locale         table.Locale
	}
	databases, err := fetch[database](ctx, s, settingsSQL)
	if err != nil {
		return err
	} else if len(databases) != 1 {
		return errors.New("the server does not list the current database")
	}
	d := databases[0]
	encoding, err := table.DatabaseEncoding(d.Name, d.Encoding)
	if err != nil {
		return err
	}
	s.database, s.settings = d.Name, eval.Settings{Encoding: encoding, Collation: d.Locale.String()}
	return nil
}

// lock comes before the snapshot is taken, because a table that is truncated
// or rewritten after that would look empty. Some things that can be read cannot
// be locked, and the scan reports any other trouble, so those refusals pass.
func (s *snapshot) lock(ctx context.Context, name table.Name) error {
	const missingTable, missingSchema, wrongKind, noPrivilege = "42P01", "3F000", "42809", "42501"
	err := s.exec(ctx, "SAVEPOINT locking; LOCK TABLE "+quoteName(name)+" IN ACCESS SHARE MODE; RELEASE locking")
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		switch refusal.Code {
		case missingTable, missingSchema, wrongKind, noPrivilege:
			return s.exec(ctx, "ROLLBACK TO locking; RELEASE locking")
		}
	}
	return err
}

func (s *snapshot) Settings() eval.Settings { return s.settings }

func (s *snapshot) Close() error {
	hangUp(s.conn)
	return nil
}

// hangUp ends a connection that wrote nothing, so failing to say goodbye is harmless.
func hangUp(conn *pgconn.PgConn) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = conn.Close(ctx)
}

func (s *snapshot) exec(ctx context.Context, sql string) error { return s.conn.Exec(ctx, sql).Close() }

// fetch runs a query whose rows are JSON documents.
func fetch[T any](ctx context.Context, s *snapshot, sql string, arguments ...string) ([]T, error) {
	if err := s.abandonCopy(ctx); err != nil {
		return nil, err
	}
	var values [][]byte
	for _, argument := range arguments {
		values = append(values, []byte(argument))
	}
	result := s.conn.ExecParams(ctx, sql, values, nil, nil, nil).Read()
	items := make([]T, len(result.Rows))
	for i := 0; i < len(items) && result.Err == nil; i++ {
		result.Err = json.Unmarshal(result.Rows[i][0], &items[i])
	}
	if result.Err != nil {
		return nil, fmt.Errorf("reading the server's catalog: %w", result.Err)
	}
	return items, nil
}

func quoteName(name table.Name) string {
	return sqltext.Identifier(name.Schema) + "." + sqltext.Identifier(name.Table)
}
