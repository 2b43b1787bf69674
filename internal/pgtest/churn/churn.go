// Package churn keeps a server busy with every kind of change that the log can hold for a table.
package churn

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"golang.org/x/sync/errgroup"

	"github.com/pgspecialize/specialize/internal/pgtest"
)

// Schema makes the tables that Run changes. Their columns are integers and text.
const Schema = `
CREATE FUNCTION noise(seed int, size int) RETURNS text LANGUAGE sql AS
	$$ SELECT string_agg(md5((seed + i)::text), '') FROM generate_series(0, size / 32) i $$;
CREATE TABLE accounts(id int PRIMARY KEY, balance int8, note text, tail int) WITH (fillfactor = 90);
INSERT INTO accounts SELECT i, 0, repeat('n', i % 50), i FROM generate_series(1, 3000) i;
CREATE TABLE documents(id int PRIMARY KEY, body text);
INSERT INTO documents SELECT i, noise(i, 200 * i) FROM generate_series(1, 60) i;
CREATE TABLE queue(id serial, payload text);
CREATE TABLE parts(id int, side int) PARTITION BY LIST (side);
CREATE TABLE parts0 PARTITION OF parts FOR VALUES IN (0);
CREATE TABLE parts1 PARTITION OF parts FOR VALUES IN (1);
INSERT INTO parts SELECT i, i % 2 FROM generate_series(1, 1000) i;
CREATE UNLOGGED TABLE scratch(id serial, body text);
INSERT INTO scratch(body) VALUES (noise(1, 9000));
`

// Each script's $n is a number below 1000, and $t the name of a table that comes and goes. Semicolons part its round trips.
var (
	writes = []string{
		`UPDATE accounts SET balance = balance + $n WHERE id % 1000 = $n`,
		`UPDATE accounts SET note = left(note || repeat('x', $n / 4), 400), tail = nullif($n % 3, 0) WHERE id = $n`,
		`BEGIN; SELECT FROM accounts WHERE id = $n % 5 FOR KEY SHARE; SELECT pg_sleep(0.002); COMMIT`,
		`BEGIN; UPDATE accounts SET balance = -balance WHERE id = $n % 5; SELECT pg_sleep(0.002); COMMIT`,
		`BEGIN; SELECT FROM accounts WHERE id = $n FOR SHARE; SAVEPOINT s; UPDATE accounts SET tail = $n WHERE id = $n; COMMIT`,
		`BEGIN; SELECT FROM accounts WHERE id = $n FOR SHARE; SAVEPOINT s; DELETE FROM accounts WHERE id = $n; ROLLBACK TO s; COMMIT`,
		`BEGIN; DELETE FROM accounts WHERE id BETWEEN $n AND $n + 20; ROLLBACK`,
		`DELETE FROM accounts WHERE id BETWEEN 2000 + $n AND 2010 + $n`,
		`INSERT INTO accounts VALUES (2500 + $n, $n) ON CONFLICT (id) DO UPDATE SET balance = 0`,
		`UPDATE documents SET body = noise($n, 12 * $n) WHERE id = $n % 90`,
		`INSERT INTO documents VALUES (60 + $n % 30, repeat(noise($n, 900), 40) || noise($n, 5000)) ON CONFLICT DO NOTHING`,
		`INSERT INTO queue(payload) SELECT noise(i, 200) FROM generate_series(1, $n / 10) i`,
		`COPY queue(payload) FROM PROGRAM 'seq $n'`,
		`UPDATE parts SET side = 1 - side WHERE id = $n`,
	}
	upkeep = []string{
		`VACUUM accounts, documents`, `VACUUM FREEZE accounts, parts`, `DELETE FROM queue; VACUUM queue`, `ANALYZE accounts`,
		`VACUUM FULL documents`, `VACUUM FULL pg_class`, `CHECKPOINT`,
		`CREATE TABLE IF NOT EXISTS $t AS SELECT i id, noise(i, 3000 * (i % 2)) body FROM generate_series(1, $n / 50) i`,
		`CREATE TABLE IF NOT EXISTS $t(id int); BEGIN; TRUNCATE $t; COPY $t(id) FROM PROGRAM 'seq $n' (FREEZE); COMMIT; UPDATE $t SET id = 0 WHERE id = 5`,
		`DROP TABLE IF EXISTS $t`, `ALTER TABLE IF EXISTS $t ADD IF NOT EXISTS c$n int DEFAULT $n`, `ALTER TABLE IF EXISTS $t ALTER id TYPE int8`,
		`BEGIN; DROP TABLE IF EXISTS $t; CREATE TABLE $t(id int); ROLLBACK`,
		`BEGIN; DROP TABLE IF EXISTS $t; CREATE TABLE $t AS SELECT $n id; PREPARE TRANSACTION 'p'; SELECT pg_sleep(0.005); COMMIT PREPARED 'p'`,
		`BEGIN; UPDATE accounts SET tail = 7 WHERE id = 1999; PREPARE TRANSACTION 'p'; SELECT FROM accounts WHERE id = 1999 FOR KEY SHARE; ROLLBACK PREPARED 'p'`,
	}
)

// Run has two sessions write while a third vacuums and changes the schema. Each goes through
// all its scripts in a random order, twice and then until the work is done.
func Run(t testing.TB, server *pgtest.Server, seed uint64, work func()) {
	t.Helper()
	var sessions errgroup.Group
	var done atomic.Bool
	defer func() {
		t.Helper()
		done.Store(true)
		if err := sessions.Wait(); err != nil {
			t.Fatal(err)
		}
	}()
	for i, scripts := range [][]string{slices.Repeat(writes, 3), slices.Repeat(writes, 3), upkeep} {
		conn, random := server.Connect(t).PgConn(), rand.New(rand.NewPCG(seed, uint64(i)))
		sessions.Go(func() error {
			for round := 0; round < 2 || !done.Load(); round++ {
				for _, next := range random.Perm(len(scripts)) {
					script := strings.NewReplacer("$n", fmt.Sprint(random.IntN(1000)), "$t", fmt.Sprint("t", random.IntN(3))).Replace(scripts[next])
					if err := run(t, conn, script); err != nil {
						return fmt.Errorf("%s: %w", script, err)
					}
				}
			}
			return nil
		})
	}
	work()
}

func run(t testing.TB, conn *pgconn.PgConn, script string) error {
	const deadlock, movedRow = "40P01", "40001"
	for statement := range strings.SplitSeq("SET deadlock_timeout = 20; "+script, "; ") {
		err := conn.Exec(t.Context(), statement).Close()
		if lost, ok := errors.AsType[*pgconn.PgError](err); ok && (lost.Code == deadlock || lost.Code == movedRow) {
			if conn.TxStatus() == 'I' {
				continue
			}
			return conn.Exec(t.Context(), "ROLLBACK").Close()
		} else if err != nil {
			return err
		}
	}
	return nil
}
