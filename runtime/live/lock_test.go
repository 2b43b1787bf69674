package live_test

import (
	"context"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/pgspecialize/specialize/internal/pgtest"
)

const raceSchema = `
CREATE TABLE race AS SELECT generate_series(1, 100) AS id;
CREATE TABLE spare AS TABLE race;
CREATE TABLE fed AS TABLE race;
CREATE MATERIALIZED VIEW stored AS TABLE fed;
CREATE VIEW above AS TABLE stored;
CREATE ROLE narrow LOGIN;
GRANT SELECT (id) ON race, spare TO narrow;
GRANT SELECT ON fed, stored, above TO narrow;`

// testRaces starts each query while a writer holds a relation that LOCK cannot
// take. The writer leaves two relations with the same rows, as the query must find them.
func testRaces(t *testing.T, server *pgtest.Server) {
	must(server.Psql("shop", raceSchema))
	writer := must(pgconn.Connect(t.Context(), server.URL("shop")))
	defer writer.Close(context.Background())
	const refresh = "INSERT INTO fed VALUES (0); REFRESH MATERIALIZED VIEW stored"
	for _, race := range [][3]string{
		{"race", "spare", "TRUNCATE race; INSERT INTO race TABLE spare"},
		{"race", "spare", "ALTER TABLE race ALTER id TYPE int USING -id"},
		{"race", "fed", "INSERT INTO spare VALUES (0); ALTER TABLE race RENAME TO old; ALTER TABLE spare RENAME TO race;" + refresh},
		{"race", "fed", "DROP TABLE race; CREATE TABLE race AS TABLE fed; GRANT SELECT (id) ON race TO narrow"},
		{"stored", "fed", refresh},
		{"above", "fed", refresh},
	} {
		must(writer.Exec(t.Context(), "BEGIN;"+race[2]).ReadAll())
		committed := make(chan error)
		go func() {
			for waiting := ""; waiting == "" && t.Context().Err() == nil; time.Sleep(5 * time.Millisecond) {
				waiting, _ = server.Psql("shop", "SELECT 1 FROM pg_locks WHERE NOT granted")
			}
			committed <- writer.Exec(context.Background(), "COMMIT").Close()
		}()
		s := begin(t, as("narrow", server), race[0], race[1])
		s.Request.Wanted = []int{0}
		got, want := len(must(s.read(t, race[0]))), len(must(s.read(t, race[1])))
		if err := <-committed; err != nil || got != want || got < 100 {
			t.Errorf("%s: %d rows in %s and %d in %s, %v", race[2], got, race[0], want, race[1], err)
		}
		s.Close()
	}
}

func testTimeouts(t *testing.T, server *pgtest.Server) {
	server.Run(t, `CREATE ROLE hurried LOGIN SUPERUSER;
		SELECT format('ALTER ROLE hurried SET %s = 300', name) FROM pg_settings WHERE name ~ '^(statement|lock|transaction|idle_in.*)_timeout$' \gexec`)
	s := begin(t, as("hurried", server), "big")
	time.Sleep(400 * time.Millisecond)
	scan, slept := must(s.open(t, "big")), false
	defer scan.Close()
	rows, err := scan.Work(t.Context(), s.Deformers(func(string) {
		if !slept {
			slept = true
			time.Sleep(400 * time.Millisecond)
		}
	}))
	if rows != 50000 || err != nil {
		t.Errorf("%d rows, %v", rows, err)
	}
}
