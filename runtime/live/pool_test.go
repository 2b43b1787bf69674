package live_test

import (
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/runtime/live"
)

func testPool(t *testing.T, server *pgtest.Server) {
	config := must(pgxpool.ParseConfig(server.URL("shop")))
	config.MaxConns = 1
	pool := must(pgxpool.NewWithConfig(t.Context(), config))
	defer pool.Close()
	backend := func() (pid int, path string) {
		if err := pool.QueryRow(t.Context(), "SELECT pg_backend_pid(), current_setting('search_path')").Scan(&pid, &path); err != nil {
			t.Fatal(err)
		}
		return pid, path
	}
	firstPID, firstPath := backend()

	s := beginOn(t, live.FromPool(pool), "low")
	if rows := must(s.read(t, "low")); len(rows) != 1 {
		t.Errorf("got the rows %q", rows)
	}
	s.Close()
	if pid, path := backend(); pid != firstPID || path != firstPath {
		t.Errorf("the pool got back backend %d with the path %s, after lending %d with %s", pid, path, firstPID, firstPath)
	}
}
