package cluster_test

import (
	"os"
	"slices"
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

func TestMultixactsWrapAround(t *testing.T) {
	server := pgtest.Start(t)
	check(t, server.Stop())
	// Multixacts and their members are both about to wrap.
	check(t, server.Admin("pg_resetwal", "-m", "4294967280,4294967280", "-O", "4294967270"))
	for _, segment := range []string{"offsets/FFFF", "members/14078"} {
		path := server.DataDir + "/pg_multixact/" + segment
		check(t, os.WriteFile(path, make([]byte, 256<<10), 0o600))
		check(t, os.Chmod(path, 0o666))
	}
	check(t, server.Start())
	server.Run(t, `CREATE TABLE t(id int PRIMARY KEY, v int); INSERT INTO t SELECT i, i FROM generate_series(1, 40) i;`+multixacts)
	check(t, server.Stop())
	got, err := readAfresh(t.Context(), server.DataDir, "t")
	check(t, err)
	check(t, server.Start())
	if want := server.Run(t, "TABLE t"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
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
