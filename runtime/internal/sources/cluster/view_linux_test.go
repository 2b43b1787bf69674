package cluster_test

import (
	"os"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/checksum"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

func TestLargeTablesAreViewed(t *testing.T) {
	if !checksum.Prefetches() {
		t.Skip("this processor only copies")
	}
	server := pgtest.Start(t)
	server.Run(t, "CREATE TABLE t WITH (fillfactor = 10) AS SELECT i, repeat(md5(i::text), 9) FROM generate_series(1, 3400) i")
	path, want := fileOf(t, server, "'t'"), server.Run(t, "TABLE t")
	check(t, server.Stop())
	read := func(progress func(int64)) (string, error) {
		db := mustOpen(t, server.DataDir)
		db.query.Budget, db.query.Progress = memory.NewBudget(1<<30), progress
		defer func() {
			if db.query.Budget.Peak() < 4<<20 || db.query.Budget.Used() != 0 {
				t.Error("no view was counted against the budget, or it still is")
			}
		}()
		return db.read(t.Context(), "t")
	}
	if got, err := read(nil); got != want {
		t.Errorf("got %d bytes and error %v, want %d bytes", len(got), err, len(want))
	}

	restore := alter(t, path, func(b []byte) []byte { b[601*heap.PageSize-9]++; return b })
	_, err := read(nil)
	wantError(t, err, path+": block 600: checksum mismatch")
	restore()

	_, err = read(func(int64) { check(t, os.Truncate(path, 100*heap.PageSize)) })
	wantError(t, err, path+": block ", "truncated")
	if maps := readFile(t, "/proc/self/maps"); strings.Contains(maps, path) {
		t.Error("the file is still mapped")
	}
}
