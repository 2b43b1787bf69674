// Package damage damages real files at random, and reads them with generated code.
package damage

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/runtime/source"
)

func TestDamage(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(1000)) // the heap is tiny, and would be collected at every query
	server := pgtest.Start(t, "--no-data-checksums")
	firstXID := must(strconv.ParseUint(strings.TrimSpace(server.Run(t, "SELECT txid_current()")), 10, 32))
	server.Run(t, string(must(os.ReadFile("schema.sql"))))
	cluster := clusterOf(t, server, uint32(firstXID))
	things := filepath.Join(server.DataDir, strings.TrimSpace(server.Run(t, "SELECT pg_relation_filepath('things')")))
	must(0, server.Stop())
	t.Run("inside a value", func(t *testing.T) { testDamageInsideAValue(t, cluster, victim{path: things}) })
	c := &campaign{intact: must(cluster.read(t.Context()))}
	c.checkFastPathIsTaken(t, cluster)
	t.Run("cluster", func(t *testing.T) { c.run(t, []subject{cluster}) })

	must(0, server.Start()) // only now, since reading the tables sets their hint bits
	t.Run("dumps", func(t *testing.T) { c.run(t, dumpsOf(t, server)) })
	t.Run("copy", func(t *testing.T) { c.run(t, copiesOf(t, server)) })
}

// The scan passes such a value on, and it fails only when it is compared or printed.
func testDamageInsideAValue(t *testing.T, cluster subject, things victim) {
	original := must(os.ReadFile(things.path))
	defer things.overwrite(original)
	const keys, entrySize = "nlist", 4 // of a jsonb, after the entries of those two and their values
	content := bytes.Clone(original)
	content[pageSize+bytes.Index(content[pageSize:], []byte(keys))-entrySize+2] = 0xff
	things.overwrite(content)
	db := must(cluster.open(t.Context()))
	defer db.Close()
	for _, over := range []*source.DB{db, source.Overlay(db)} {
		want := things.path + ": block 1: stored jsonb is damaged"
		if _, err := printing(Sorted)(t.Context(), over); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func opening(path string) func(context.Context) (*source.DB, error) {
	return func(ctx context.Context) (*source.DB, error) { return source.Open(ctx, path) }
}

// relationsSQL lists the files to damage, each as often as it deserves.
const relationsSQL = `
WITH weights(name, weight) AS (VALUES ('things', 16), ('ledger', 8), ('papers', 3), ('parts_low', 1), ('parts_rest', 1),
	('pg_class', 2), ('pg_attribute', 3), ('pg_type', 1), ('pg_enum', 1), ('pg_index', 1), ('pg_inherits', 1), ('pg_namespace', 1),
	('pg_partitioned_table', 1), ('pg_rewrite', 1), ('pg_constraint', 1), ('pg_database', 1)
	UNION ALL SELECT reltoastrelid::regclass::text, 4 FROM pg_class WHERE relname = 'papers'
	UNION ALL SELECT indexrelid::regclass::text, 2 FROM pg_index JOIN pg_class ON indrelid = reltoastrelid WHERE relname = 'papers')
SELECT pg_relation_filepath(name::regclass) FROM weights, generate_series(1, weight)`

func clusterOf(t *testing.T, server *pgtest.Server, firstXID uint32) subject {
	s := subject{root: server.DataDir, open: opening(server.DataDir), hasSchema: true}
	in := func(path string) string { return filepath.Join(server.DataDir, strings.TrimSpace(path)) }
	for path := range strings.Lines(server.Run(t, relationsSQL)) {
		s.victims = append(s.victims, victim{path: in(path), aim: inTuples(firstXID)})
	}
	vacuumed := in(server.Run(t, "SELECT pg_relation_filepath('parts_low')"))
	s.victims = append(s.victims,
		victim{path: vacuumed + "_vm", aim: anywhere},
		victim{path: in("global/pg_control"), aim: anywhere, crcAt: 292},
		victim{path: filepath.Join(filepath.Dir(vacuumed), "pg_filenode.map"), aim: earlyOrAnywhere, crcAt: 520},
		victim{path: in("pg_xact/0000"), aim: lastWritten},
		victim{path: in("pg_multixact/offsets/0000"), aim: lastWritten},
		victim{path: in("pg_multixact/members/0000"), aim: lastWritten})
	return s
}

func dumpsOf(t *testing.T, server *pgtest.Server) (dumps []subject) {
	for _, options := range []string{
		"-Fp", "-Fp --inserts", "-Fp --column-inserts --rows-per-insert=7", "-Fp -Zgzip", "-Fp -Zlz4", "-Fp -Zzstd",
		"-Fc -Z0", "-Fc -Z0 --inserts", "-Fc -Zgzip", "-Fc -Zlz4", "-Fc -Zzstd",
		"-Fd -Z0", "-Fd -Zgzip", "-Fd -Zlz4", "-Fd -Zzstd", "-Ft",
	} {
		path := filepath.Join(t.TempDir(), "dump"+strings.ReplaceAll(options, " ", ""))
		args := append(strings.Fields(options), "--no-sync", "-f", path, "-d", server.URL("postgres"))
		if strings.HasPrefix(options, "-Fp") {
			args = append(args, "--restrict-key=fixed") // so that a seed always meets the same bytes
		}
		if output, err := exec.Command(server.Program("pg_dump"), args...).CombinedOutput(); bytes.Contains(output, []byte("does not support")) {
			t.Logf("%s: %s", options, output)
			continue
		} else if err != nil {
			t.Fatalf("pg_dump %s: %v: %s", options, err, output)
		}
		dump := subject{root: path, open: opening(path), hasSchema: true}
		if strings.HasSuffix(options, "zstd") {
			dump.window = zstdAllocation
		}
		if files := must(filepath.Glob(filepath.Join(path, "*"))); files != nil {
			dump.victims = victimsOf(append(files, filepath.Join(path, "toc.dat"))...)
			dumps = append(dumps, dump)
			continue
		}
		dump.victims = victimsOf(path)
		stream := dump
		stream.once, stream.open = true, func(ctx context.Context) (*source.DB, error) {
			return source.Read(ctx, path, bytes.NewReader(must(os.ReadFile(path))))
		}
		dumps = append(dumps, dump, dump, stream)
	}
	return dumps
}

func copiesOf(t *testing.T, server *pgtest.Server) (copies []subject) {
	for _, format := range []string{"binary", "binary", "csv", "text"} {
		s := subject{root: t.TempDir()}
		names := []string{"things", "papers", "ledger", "parts"}
		for _, name := range names {
			path := filepath.Join(s.root, name)
			must(0, os.WriteFile(path, []byte(server.Run(t, "COPY (TABLE "+name+") TO STDOUT (FORMAT "+format+")")), 0o600))
			s.victims = append(s.victims, victimsOf(path)...)
		}
		s.victims = append(s.victims, s.victims[0], s.victims[0])
		s.open = func(context.Context) (*source.DB, error) {
			var tables []source.Table
			for _, name := range names {
				tables = append(tables, source.File(name, filepath.Join(s.root, name), source.CopyOptions("format="+format)))
			}
			return source.Tables(tables...), nil
		}
		copies = append(copies, s)
	}
	return copies
}

func victimsOf(paths ...string) (victims []victim) {
	for _, path := range paths {
		victims = append(victims, victim{path: path, aim: earlyOrAnywhere})
	}
	return victims
}
