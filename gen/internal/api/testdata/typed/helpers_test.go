package typed

import (
	"fmt"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/runtime/live"
	"github.com/pgspecialize/specialize/runtime/source"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func start(t *testing.T) *pgtest.Server {
	server := pgtest.Start(t)
	server.Run(t, string(must(os.ReadFile("schema.sql")))+string(must(os.ReadFile("rows.sql"))))
	return server
}

// ask returns the server's answer in the form that printed gives.
func ask(t *testing.T, server *pgtest.Server, sql string) string {
	return server.Run(t, "\\pset null NULL\n"+sql)
}

// eachSource runs a test on the server, on a dump of it, and after stopping it, on its files.
func eachSource(t *testing.T, server *pgtest.Server, test func(*testing.T, *source.DB)) {
	run := func(name string, db *source.DB) {
		defer db.Close()
		t.Run(name, func(t *testing.T) { test(t, db) })
	}
	run("live", must(live.Open(t.Context(), server.URL("postgres"))))
	dump := filepath.Join(t.TempDir(), "dump")
	must(exec.Command(server.Program("pg_dump"), "-f", dump, server.URL("postgres")).Output())
	run("dump", must(source.Open(t.Context(), dump)))
	must(0, server.Stop())
	run("files", must(source.Open(t.Context(), server.DataDir)))
}

func collect[R any](rows iter.Seq2[R, error]) ([]R, error) {
	var all []R
	for row, err := range rows {
		if err != nil {
			return all, err
		}
		all = append(all, row)
	}
	return all, nil
}

// printed prints rows only once their query has ended, which shows that they are the caller's.
func printed[R any](rows iter.Seq2[R, error]) string {
	var out strings.Builder
	for _, row := range must(collect(rows)) {
		var fields []string
		for _, field := range reflect.ValueOf(row).Fields() {
			fields = append(fields, fmt.Sprint(field.Interface()))
		}
		out.WriteString(strings.Join(fields, "|") + "\n")
	}
	return out.String()
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if shorten := strings.NewReplacer(strings.Repeat("long ", 1000), "…"); got != want {
		t.Errorf("got:\n%.3000s\nwant:\n%.3000s", shorten.Replace(got), shorten.Replace(want))
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want an error with %q", err, part)
		}
	}
}
