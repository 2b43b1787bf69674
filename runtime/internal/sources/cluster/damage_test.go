package cluster_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

const damageScript = `
CREATE TABLE t(a int, s text, n numeric);
INSERT INTO t SELECT i, repeat('x', 1000), i FROM generate_series(1, 40) i;
CREATE TABLE large(s text);
INSERT INTO large SELECT string_agg(repeat(md5(i::text), n), '') FROM generate_series(1, 4) n, generate_series(1, 300) i GROUP BY n;
INSERT INTO large VALUES (repeat('inline', 900));`

const toastOfLarge = "(SELECT reltoastrelid FROM pg_class WHERE relname = 'large')"

func TestDamageIsPlaced(t *testing.T) {
	server := pgtest.Start(t)
	server.Run(t, damageScript)
	path, chunks := fileOf(t, server, "'t'"), fileOf(t, server, toastOfLarge)
	check(t, server.Stop())
	fails := func(name, path string, change func([]byte) []byte, parts ...string) {
		t.Helper()
		defer alter(t, path, change)()
		_, err := readAfresh(t.Context(), server.DataDir, name)
		wantError(t, err, append(parts, path)...)
	}
	set := func(at int, value byte) func([]byte) []byte {
		return func(b []byte) []byte { b[at] = value; return b }
	}
	cut := func(size int) func([]byte) []byte { return func(b []byte) []byte { return b[:size] } }

	fails("t", path, set(3*heap.PageSize-100, 'y'), "block 2: checksum mismatch")
	fails("t", path, cut(2*heap.PageSize+100), "block 2", "truncated")
	fails("t", path, cut(2*heap.PageSize), "block 2", "truncated", "free space map")
	fails("t", filepath.Join(server.DataDir, "pg_xact", "0000"), cut(0), "truncated")
	fails("large", chunks, set(heap.PageSize+5000, 0), "block 1: checksum mismatch")
	fails("large", chunks, cut(heap.PageSize), "block 1")

	check(t, server.Admin("pg_checksums", "--disable", "-N"))
	const firstTuple = 2*heap.PageSize - 1040 // of block 1
	fails("t", path, set(heap.PageSize+13, 0xff), "block 1: invalid page header")
	fails("t", path, set(heap.PageSize+27, 0xff), "block 1: damaged tuple: line pointer 1")
	fails("t", path, set(firstTuple+22, 20), "block 1: damaged tuple: item 1")
	fails("t", path, set(firstTuple+3, 0x10), "block 1: damaged tuple: transaction")
	fails("t", path, set(firstTuple+30, 1), `block 1: damaged tuple: column "s"`)
	fails("large", chunks, func(b []byte) []byte { clear(b[:heap.PageSize]); return b }, "chunk number")

	check(t, os.Remove(path))
	_, err := readAfresh(t.Context(), server.DataDir, "t")
	wantError(t, err, path+": block 0", "missing")
}
