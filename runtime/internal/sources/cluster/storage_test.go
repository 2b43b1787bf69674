package cluster_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/internal/pgtest"
)

func TestRowsMatchTheServer(t *testing.T) {
	pgtest.EachVersion(t, func(t *testing.T, install pgtest.Installation) {
		server := install.Start(t)
		server.Run(t, readFile(t, "testdata/storage.sql"))
		check(t, server.Stop())

		db, got := mustOpen(t, server.DataDir), map[string]string{}
		for _, class := range db.catalog.Relations {
			rows, err := db.read(t.Context(), class.Name.Name)
			check(t, err)
			got[class.Name.String()] = rows
		}
		if warnings := slices.Compact(db.warnings); len(warnings) != 1 || !strings.Contains(warnings[0], "prepared transactions") {
			t.Errorf("warnings: %q", warnings)
		}
		if used := db.query.Budget.Used(); used != 0 {
			t.Errorf("%d bytes are still reserved", used)
		}

		check(t, server.Start())
		for name := range strings.Lines(server.Run(t, `SELECT format('%I.%I', nspname, relname) FROM pg_class c JOIN pg_namespace n
			ON n.oid = relnamespace WHERE c.oid >= 16384 AND relkind IN ('r', 'm') AND relnatts > 0`)) {
			name = strings.TrimSpace(name)
			if want := server.Run(t, showNulls+"TABLE "+name); got[name] != want {
				t.Errorf("%s: got %.300q, want %.300q", name, got[name], want)
			}
		}
		if got["public.columnless"] != "\n" {
			t.Errorf("a table without columns gave %q", got["public.columnless"])
		}
	})
}

// Transaction IDs pass 2^31, where their sign changes, and 2^32, where they start again.
func TestTransactionsWrapAround(t *testing.T) {
	const perSegment = 1 << 20
	for _, edge := range []uint64{1 << 31, 1 << 32} {
		server := pgtest.Start(t)
		server.Run(t, "CREATE TABLE t(id int PRIMARY KEY, v int); INSERT INTO t SELECT i, i FROM generate_series(1, 40) i; VACUUM FREEZE")
		check(t, server.Stop())
		check(t, server.Admin("pg_resetwal", "-x", fmt.Sprint(edge-60), "-u", fmt.Sprint(edge-1000)))
		addSegment(t, server, fmt.Sprintf("pg_xact/%04X", edge/perSegment-1))
		check(t, server.Start())
		server.Run(t, `DO $$ BEGIN FOR i IN 1..40 LOOP
			INSERT INTO t VALUES (100 + i, i); COMMIT;
			INSERT INTO t VALUES (200 + i, i); DELETE FROM t WHERE id = i; ROLLBACK;
			DELETE FROM t WHERE id = i AND i % 4 = 0; UPDATE t SET v = 0 WHERE id = i AND i % 4 = 1; COMMIT;
		END LOOP; END $$; CREATE TABLE late AS SELECT txid_current() AS xid;`+multixacts)
		late, err := strconv.ParseUint(strings.TrimSpace(server.Run(t, "TABLE late")), 10, 64)
		if err != nil || late <= edge {
			t.Fatalf("the transactions reached only %d: %v", late, err)
		}
		compareAfterStop(t, server, "t", "late")
	}
}

// addSegment adds the file of a log that pg_resetwal has moved to.
func addSegment(t *testing.T, server *pgtest.Server, name string) {
	path := filepath.Join(server.DataDir, name)
	check(t, os.WriteFile(path, make([]byte, 256<<10), 0o600))
	check(t, os.Chmod(path, 0o666))
}

// compareAfterStop reads tables before the server does, which would set their hint bits.
func compareAfterStop(t *testing.T, server *pgtest.Server, names ...string) {
	t.Helper()
	check(t, server.Stop())
	got := map[string]string{}
	for _, name := range names {
		var err error
		got[name], err = readAfresh(t.Context(), server.DataDir, name)
		check(t, err)
	}
	check(t, server.Start())
	for _, name := range names {
		if want := server.Run(t, "TABLE "+name); got[name] != want {
			t.Errorf("%s: got %q, want %q", name, got[name], want)
		}
	}
}

func TestMultixactsWrapAround(t *testing.T) {
	server := pgtest.Start(t)
	check(t, server.Stop())
	// Multixacts and their members are both about to wrap.
	check(t, server.Admin("pg_resetwal", "-m", "4294967280,4294967280", "-O", "4294967270"))
	addSegment(t, server, "pg_multixact/offsets/FFFF")
	addSegment(t, server, "pg_multixact/members/14078")
	check(t, server.Start())
	server.Run(t, `CREATE TABLE t(id int PRIMARY KEY, v int); INSERT INTO t SELECT i, i FROM generate_series(1, 40) i;`+multixacts)
	compareAfterStop(t, server, "t")
}

const multixacts = `DO $$ BEGIN FOR i IN 1..40 LOOP
	PERFORM FROM t WHERE id = i FOR KEY SHARE;
	BEGIN UPDATE t SET v = -v WHERE id = i; ASSERT i % 3 > 0; EXCEPTION WHEN assert_failure THEN END;
END LOOP; END $$`

// A sparse file stands for a gigabyte of pages that were never written.
func TestSegments(t *testing.T) {
	const segmentSize = 1 << 30
	server := pgtest.Start(t)
	server.Run(t, "CREATE TABLE t(a int)")
	path := fileOf(t, server, "'t'")
	check(t, server.Stop())
	check(t, os.Truncate(path, segmentSize))
	check(t, server.Start())
	server.Run(t, "INSERT INTO t SELECT generate_series(1, 2000)")
	want := server.Run(t, "TABLE t; VACUUM t")
	check(t, server.Stop())

	read := func() error {
		_, err := readAfresh(t.Context(), server.DataDir, "t")
		return err
	}
	check(t, os.WriteFile(path+".2", nil, 0o600)) // as truncation leaves
	if got, err := readAfresh(t.Context(), server.DataDir, "t"); err != nil || got != want {
		t.Errorf("got %d bytes and error %v, want %d bytes", len(got), err, len(want))
	}
	check(t, os.Rename(path+".1", path+".2"))
	wantError(t, read(), path+".1: block 131072", "missing")
	check(t, os.Rename(path+".2", path+"-aside"))
	wantError(t, read(), path+".1: block 131072", "missing", "visibility map")
	check(t, os.Rename(path+"-aside", path+".1"))
	check(t, os.Truncate(path, segmentSize/2))
	wantError(t, read(), path+": block 65536", "truncated")
}
