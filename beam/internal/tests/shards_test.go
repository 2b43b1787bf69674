// Package tests has all the tests that need Beam, so that it is linked only once for them, and once for a job.
package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/pgspecialize/specialize/internal/pgtest"
)

// whole is the database that holds the union of the shards.
const whole = "whole"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return string(text)
}

func psql(t *testing.T, server *pgtest.Server, database, script string) string {
	t.Helper()
	output, err := server.Psql(database, script)
	check(t, err)
	return output
}

func startWhole(t *testing.T, script string) *pgtest.Server {
	server := pgtest.Start(t)
	server.Run(t, "CREATE DATABASE "+whole)
	psql(t, server, whole, script)
	return server
}

// shard scatters the rows of some tables over three kinds of dump and a data directory, and
// stops the server. Rows that join are seldom in one shard. The other tables are in all of them.
func shard(t *testing.T, server *pgtest.Server, tables ...string) (locations []string) {
	formats := []string{"plain", "custom", "directory", ""}
	for i, format := range formats {
		server.Run(t, "CREATE DATABASE shard TEMPLATE "+whole)
		script := "SET session_replication_role = replica;"
		for _, table := range tables {
			script += fmt.Sprintf("DELETE FROM %s t WHERE hashtext(t::text) & 3 <> %d;", table, i)
		}
		psql(t, server, "shard", script)
		if format != "" {
			path := server.Path("shard-" + format)
			check(t, server.Exec(server.Program("pg_dump"), "--no-sync", "--format="+format, "--file="+path, server.URL("shard")))
			server.Run(t, "DROP DATABASE shard")
			locations = append(locations, path)
		}
	}
	server.Run(t, "DROP DATABASE "+whole)
	check(t, server.Stop())
	return append(locations, server.DataDir)
}
