package cluster_test

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/runtime/internal/operators/prune"
	"github.com/pgspecialize/specialize/runtime/internal/operators/search"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/datetime"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/uuid"
)

// indexedScript leaves chains of updates, lists of duplicates, deleted pages, and indexes that must not be used.
const indexedScript = `
CREATE TABLE t (id int PRIMARY KEY, down int8, few int2, day date, at timestamptz, u uuid, partial int, computed int, odd int,
	failed int, pad char(120)) WITH (fillfactor = 80, autovacuum_enabled = off);
CREATE INDEX ON t (down DESC); CREATE INDEX ON t (few NULLS FIRST); CREATE INDEX ON t (day DESC NULLS LAST, down);
CREATE INDEX ON t (at) INCLUDE (down); CREATE INDEX ON t (u DESC);
CREATE INDEX ON t (partial) WHERE id > 0; CREATE INDEX ON t ((-computed), computed); CREATE INDEX ON t (odd oid_ops);
CREATE INDEX ON t USING hash (odd);
INSERT INTO t SELECT i, nullif(i / 3, 7) * 4000000000, nullif(i / 200, 3), date '2000-01-01' + nullif(i / 50, 9),
	timestamptz '2000-01-01 UTC' + i * interval '1 hour', md5(i::text)::uuid, i, i, i, i / 2, '' FROM generate_series(-3000, 9000) i;
CREATE INDEX invalid ON t (failed); UPDATE pg_index SET indisvalid = false WHERE indexrelid = 'invalid'::regclass;
DELETE FROM t WHERE id BETWEEN 2000 AND 4000; VACUUM t;
UPDATE t SET pad = 'hot' WHERE id % 10 = 0; UPDATE t SET down = -down WHERE id % 97 = 0;
BEGIN; UPDATE t SET id = id + 20000 WHERE id % 50 = 0; ROLLBACK;
INSERT INTO t (id, down, day) VALUES (2147483647, -9223372036854775808, 'infinity');`

type indexCase struct {
	condition   string
	restriction prune.Restriction
	index       string // that should choose the blocks, if any
}

func between[T any](column string, typ *codec.Type[T], low, high, index string) indexCase {
	bound := func(op, text string) prune.Restriction {
		return prune.Compared(column, op, typ, typ.Parse(new(eval.Env), text, codec.NoModifier), false)
	}
	return indexCase{fmt.Sprintf("%s BETWEEN '%s' AND '%s'", column, low, high), prune.AllOf(bound(">=", low), bound("<=", high)), index}
}

func among(column string, first, step int64, count int, index string) indexCase {
	values := make([]int64, count)
	for i := range values {
		values[i] = first + int64(i)*step
	}
	condition := fmt.Sprintf("%s IN (SELECT %d + i * %d FROM generate_series(0, %d) i)", column, first, step, count-1)
	return indexCase{condition, prune.Within(column, search.SetOf(arith.Int8Type, values)), index}
}

func indexCases() []indexCase {
	low, high := between("id", arith.Int4Type, "-3000", "-2990", ""), between("id", arith.Int4Type, "40000", "2147483647", "")
	return []indexCase{
		between("id", arith.Int4Type, "-5", "700", "t_pkey"),
		between("id", arith.Int4Type, "1990", "4010", "t_pkey"),
		between("id", arith.Int4Type, "-2000", "8000", ""),
		{low.condition + " OR " + high.condition, prune.AnyOf(high.restriction, low.restriction), "t_pkey"},
		{"down <= -3900000000000", prune.Compared("down", "<=", arith.Int8Type, -3900000000000, false), "t_down_idx"},
		{"day >= '2000-06-25'", prune.Compared("day", ">=", datetime.DateType, 176, false), "t_day_down_idx"},
		among("id", 1000, 3, 1200, "t_pkey"),
		among("id", -3000, 7, 2000, ""),
		among("down", -80000000000, 8000000000, 300, "t_down_idx"),
		among("few", -15, 19, 4, "t_few_idx"),
		between("day", datetime.DateType, "1999-12-30", "2000-01-12", "t_day_down_idx"),
		between("at", datetime.TimestampTZType, "1999-12-30 00:00+00", "2000-01-12 00:00+00", "t_at_down_idx"),
		between("u", uuid.Type, "7fc00000-0000-0000-0000-000000000000", "80400000-0000-0000-0000-000000000000", "t_u_idx"),
		between("partial", arith.Int4Type, "-5", "5", ""),
		between("computed", arith.Int4Type, "1", "5", ""),
		between("odd", arith.Int4Type, "-5", "5", ""),
		between("failed", arith.Int4Type, "-5", "5", ""),
	}
}

func (c indexCase) ids(t *testing.T, server *pgtest.Server) []string {
	return strings.Fields(server.Run(t, "SELECT id FROM t WHERE "+c.condition))
}

// scan checks that a restricted scan feeds the wanted rows, each once. It returns what it said of indexes.
func (c indexCase) scan(t *testing.T, dir string, want []string) (notes, warnings string) {
	t.Helper()
	db := mustOpen(t, dir)
	db.query.Indexed = func(note string) { notes += note }
	request, printers := db.request("t")
	request.Wanted, request.Keys, request.Workers = request.Wanted[:1], prune.Keys(c.restriction), 2
	scan, err := db.scan(t.Context(), request)
	check(t, err)
	var out strings.Builder
	_, err = scan.Work(t.Context(), printing(&out, printers[:1]))
	check(t, err)
	fed := map[string]int{}
	for id := range strings.FieldsSeq(out.String()) {
		fed[id]++
	}
	if i := slices.IndexFunc(want, func(id string) bool { return fed[id] != 1 }); i >= 0 || len(want) == 0 {
		t.Errorf("%s: of %d rows, number %d was not fed once", c.condition, len(want), i)
	}
	if notes != "" && len(fed) > 5000 {
		t.Errorf("%s: %s, but %d rows were fed", c.condition, notes, len(fed))
	}
	return notes, strings.Join(db.warnings, "\n")
}

func TestIndexesChooseBlocks(t *testing.T) {
	pgtest.EachVersion(t, func(t *testing.T, install pgtest.Installation) {
		server := install.Start(t)
		server.Run(t, indexedScript)
		var wants [][]string
		for _, c := range indexCases() {
			wants = append(wants, c.ids(t, server))
		}
		check(t, server.Stop())
		for i, c := range indexCases() {
			if notes, warnings := c.scan(t, server.DataDir, wants[i]); (notes == "") != (c.index == "") || !strings.Contains(notes, c.index) || warnings != "" {
				t.Errorf("%s: got %q and warnings %q, want index %q", c.condition, notes, warnings, c.index)
			}
		}
	})
}

func TestDamagedIndexesAreNotUsed(t *testing.T) {
	server := pgtest.Start(t)
	server.Run(t, indexedScript)
	c := between("id", arith.Int4Type, "-2500", "-1500", "t_pkey")
	path, want := fileOf(t, server, "'t_pkey'"), c.ids(t, server)
	check(t, server.Stop())
	falls := func(cause string, change func([]byte) []byte) {
		t.Helper()
		defer alter(t, path, change)()
		if notes, warnings := c.scan(t, server.DataDir, want); notes != "" || !strings.Contains(warnings, cause) || !strings.Contains(warnings, path) {
			t.Errorf("got %q and warnings %q, want one with %q", notes, warnings, cause)
		}
	}
	// The index grew to the right: its root is block 3, and its leaves are 1, 2, 4, 5 and so on.
	const root, leaf, right = 3, 4, heap.PageSize - 12
	entry := func(b []byte, block, item int) []byte {
		page := b[block*heap.PageSize:]
		return page[binary.LittleEndian.Uint16(page[20+4*item:])&0x7fff:]
	}
	falls("checksum mismatch", func(b []byte) []byte { entry(b, leaf, 9)[8]++; return b })
	falls("no such block", func(b []byte) []byte { return b[:leaf*heap.PageSize] })
	falls("astray", func(b []byte) []byte { clear(b[leaf*heap.PageSize:][:heap.PageSize]); return b })
	falls("no root", func(b []byte) []byte { clear(b[:heap.PageSize]); return b })

	check(t, server.Admin("pg_checksums", "--disable", "-N"))
	falls("out of order", func(b []byte) []byte { entry(b, leaf, 9)[11] = 1; return b })
	falls("astray", func(b []byte) []byte { entry(b, root, 2)[2] = leaf; return b })
	falls("astray", func(b []byte) []byte { b[leaf*heap.PageSize+right] = leaf + 2; return b })
	falls("which the table lacks", func(b []byte) []byte { entry(b, leaf, 9)[0] = 1; return b })
}
