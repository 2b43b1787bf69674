package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/pgspecialize/specialize/internal/pgtest"
)

func asRole(server *pgtest.Server, role string) string {
	return strings.Replace(server.URL("postgres"), "user=postgres", "user="+role, 1)
}

func TestLiveReadsOnlyWhatItNeeds(t *testing.T) {
	server := startServer(t, `
		CREATE TYPE mood AS ENUM ('ok'); CREATE COLLATION mine FROM "C";
		CREATE TABLE t (id int, secret text) PARTITION BY LIST (id); CREATE TABLE part PARTITION OF t DEFAULT;
		INSERT INTO t VALUES (1, 'a'), (2, 'b');
		CREATE VIEW inside AS SELECT id, secret FROM t WHERE 'ok'::mood IS NOT NULL; CREATE VIEW v AS SELECT id FROM inside WHERE secret = 'a';
		CREATE TABLE busy (id int, twice int GENERATED ALWAYS AS (id * 2) STORED); CREATE VIEW id AS TABLE busy;
		CREATE SCHEMA old; CREATE VIEW old.v AS TABLE busy;
		CREATE ROLE viewer LOGIN; GRANT SELECT ON v TO viewer;
		CREATE ROLE narrow LOGIN; GRANT SELECT (id) ON t, inside TO narrow;
		CREATE DATABASE bytes ENCODING SQL_ASCII TEMPLATE template0`)
	must(server.Connect(t).Exec(t.Context(), "BEGIN; LOCK busy"))
	for role, sql := range map[string]string{
		"postgres": `WITH busy AS (SELECT id FROM v) SELECT id, 'ok'::mood, 'a' < 'b' COLLATE mine FROM busy`,
		"viewer":   "SELECT * FROM v",
		"narrow":   "SELECT (SELECT sum(id) FROM t), (SELECT count(*) FROM ONLY t), (SELECT max(id) FROM inside)",
	} {
		query(t, asRole(server, role)+"&lock_timeout=5s", sql).want(t, role, server.Run(t, "SET ROLE "+role+"; COPY ("+sql+") TO STDOUT"), "")
	}
	query(t, asRole(server, "narrow"), "SELECT * FROM v").wantRefusal(t, "no privilege", "permission denied for view v")
	query(t, server.URL("postgres"), "SELECT * FROM insid").wantRefusal(t, "misspelt", `did you mean "inside"`)

	must(server.Psql("bytes", `CREATE TABLE t (id int); DO $$BEGIN
		EXECUTE format('CREATE VIEW bad AS SELECT %L::text; CREATE TABLE %1$I (); CREATE TYPE e AS ENUM (%1$L)', E'\xff'); END$$`))
	if got := execute(t, "specialize", "explain", server.URL("bytes"), "TABLE t"); got.failed {
		t.Error("bad bytes elsewhere:", got.stderr)
	}

	for sql, signal := range map[string]os.Signal{"TABLE id": os.Interrupt, "TABLE busy": os.Interrupt, "TABLE old.v": os.Kill} {
		cmd := exec.Command("specialize", "query", server.URL("postgres"), sql)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		awaitWaiters(t, server, "1\n")
		if err := cmd.Process.Signal(signal); err != nil || cmd.Wait() == nil {
			t.Errorf("%s was not interrupted: %v", sql, err)
		}
		if signal == os.Kill {
			awaitWaiters(t, server, "0\n")
		} else if left := server.Run(t, waitersSQL); left != "0\n" {
			t.Errorf("%s left backends waiting: %s", sql, left)
		}
	}
}

const waitersSQL = "SELECT count(*) FROM pg_locks WHERE NOT granted"

func awaitWaiters(t *testing.T, server *pgtest.Server, count string) {
	for deadline := time.Now().Add(time.Minute); server.Run(t, waitersSQL) != count; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the backends that wait never came to %s", count)
		}
	}
}
