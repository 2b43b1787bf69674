package pgtest

import (
	"context"
	"errors"
	"log"
	"os"
	"strconv"
	"testing"

	"github.com/jackc/pgx/v5"
)

// Start runs a server of the newest version until the test ends.
func Start(t testing.TB, initdbArgs ...string) *Server {
	t.Helper()
	return Version(t, Newest).Start(t, initdbArgs...)
}

// Version returns the installation of one major version, which may be older than EachVersion goes.
func Version(t testing.TB, major int) Installation {
	t.Helper()
	install, err := Find(major)
	if err != nil {
		Missing(t, err.Error())
	}
	return install
}

// Start runs a server of this version until the test ends.
func (i Installation) Start(t testing.TB, initdbArgs ...string) *Server {
	t.Helper()
	server, err := Create(i, initdbArgs...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := server.Remove(); err != nil {
			t.Error(err)
		}
	})
	return server
}

// EachVersion runs a subtest for every installed version.
func EachVersion(t *testing.T, test func(*testing.T, Installation)) {
	t.Helper()
	if len(Installations()) == 0 {
		Missing(t, "no PostgreSQL found: list bin folders in SPECIALIZE_TEST_PG")
	}
	for _, install := range Installations() {
		t.Run("pg"+strconv.Itoa(install.Major), func(t *testing.T) { test(t, install) })
	}
}

// Missing ends a test that needs a server: it is skipped, or fails if CI is set.
func Missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// Run runs a psql script in the postgres database and returns its output.
func (s *Server) Run(t testing.TB, script string) string {
	t.Helper()
	output, err := s.Psql("postgres", script)
	if err != nil {
		t.Fatal(err)
	}
	return output
}

// Connect opens a connection to the postgres database until the test ends.
func (s *Server) Connect(t testing.TB) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), s.URL("postgres")+"&client_encoding=UTF8")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close(context.Background()) }) // the server may be gone already
	return conn
}

// MainWithCache is a TestMain that keeps the tests out of the user's cache.
func MainWithCache(m *testing.M) {
	cache, err := os.MkdirTemp("", "specialize-cache-")
	if err = errors.Join(err, os.Setenv("SPECIALIZE_CACHE", cache)); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(cache)
	m.Run()
}
