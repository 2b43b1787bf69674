package live

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// A table that is truncated or rewritten after a snapshot is taken looks empty
// to it, and a refreshed materialized view shows its new rows. So locks must
// come first. LOCK takes no snapshot, but it needs a privilege on the whole
// table, and passes over materialized views. Those are locked by planning a
// query, which takes the snapshot just before, and so has to be checked.

// staleSQL lists the locked relations that are no longer as the snapshot has
// them. It reads pg_class as of the snapshot, where the functions see the present.
const staleSQL = `SELECT to_json(l.relation::regclass::text)
FROM pg_locks l LEFT JOIN pg_class c ON c.oid = l.relation LEFT JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE l.pid = pg_backend_pid() AND l.locktype = 'relation' AND l.relation >= 16384 AND CASE
	WHEN c.oid IS NULL THEN (pg_identify_object('pg_class'::regclass, l.relation, 0)).type IN ('table', 'materialized view', 'view')
	ELSE c.relkind IN ('r', 'p', 'm', 'v') AND (c.relfilenode <> coalesce(pg_relation_filenode(c.oid), 0)
		OR c.oid::regclass::text <> format('%I.%I', n.nspname, c.relname)) END`

const viewsSQL = `SELECT json_build_object('Schema', nspname, 'Table', relname)
FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
WHERE relkind = 'v' AND (nspname, relname) IN (SELECT "Schema", "Table" FROM json_to_recordset($1) AS ("Schema" name, "Table" name))`

// lockAndSnap begins the transaction, with a snapshot in which the query's tables are whole.
func (s *snapshot) lockAndSnap(ctx context.Context, begin string) error {
	if err := s.exec(ctx, begin); err != nil {
		return err
	}
	locks, plans, err := s.lock(ctx)
	if err != nil || plans == "" {
		return err
	}
	const attempts = 50
	for attempt, sql := 1, plans; ; attempt++ {
		if err := s.exec(ctx, sql); err != nil {
			return fmt.Errorf("database %s: %w", s.database, err)
		}
		if err := s.checkFresh(ctx); !errors.Is(err, errReplaced) || attempt == attempts {
			return err
		}
		// Waiting out the next writer in the same message leaves the one after it no time to cut in.
		sql = "ROLLBACK;" + begin + plans + "ROLLBACK;" + begin + locks + plans
	}
}

// lock locks what LOCK can. It returns the SQL that did, and SQL for the rest.
func (s *snapshot) lock(ctx context.Context) (locks, plans string, _ error) {
	const missingTable, missingSchema, wrongKind, noPrivilege = "42P01", "3F000", "42809", "42501"
	var unlocked []table.Name
	for _, name := range s.query.Tables {
		statement := "LOCK TABLE " + quoteName(name) + " IN ACCESS SHARE MODE;"
		err := s.exec(ctx, "SAVEPOINT locking;"+statement+"RELEASE locking")
		if err == nil {
			locks += statement
			continue
		}
		switch refusal, _ := errors.AsType[*pgconn.PgError](err); {
		case refusal == nil:
			return "", "", err
		case refusal.Code == missingTable || refusal.Code == missingSchema: // Lookup says more
			s.lateLocks = true
		case refusal.Code == wrongKind || refusal.Code == noPrivilege:
			unlocked = append(unlocked, name)
		default:
			return "", "", err
		}
		if err := s.exec(ctx, "ROLLBACK TO locking; RELEASE locking"); err != nil {
			return "", "", err
		}
	}
	views, err := fetch[table.Name](ctx, s, viewsSQL, jsonList(s.query.Tables))
	for _, name := range append(unlocked, views...) {
		plans, s.lateLocks = plans+asSessionSQL+"EXPLAIN SELECT FROM "+quoteName(name)+";"+ownSettingsSQL, true
	}
	return locks, plans, err
}

var errReplaced = errors.New("was truncated, refreshed or replaced while the query was starting: run it again")

// checkFresh fails if something changed between the snapshot and its lock.
func (s *snapshot) checkFresh(ctx context.Context) error {
	if !s.lateLocks {
		return nil
	}
	stale, err := fetch[string](ctx, s, staleSQL)
	if len(stale) > 0 {
		return fmt.Errorf("database %s: %s %w", s.database, strings.Join(stale, ", "), errReplaced)
	}
	return err
}
