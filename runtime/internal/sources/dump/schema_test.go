package dump

import (
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/jackc/pgx/v5"

	"github.com/pgspecialize/specialize/internal/focus"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// columnsQuery follows each column's type down through domains and arrays.
const columnsQuery = `
	WITH RECURSIVE step(attnum, attname, type, modifier, suffix, depth) AS (
		SELECT attnum, attname, atttypid, atttypmod, '', 0 FROM pg_attribute
		WHERE attrelid = $1::text::regclass AND attnum > 0 AND NOT attisdropped
	UNION ALL
		SELECT attnum, attname, CASE typtype WHEN 'd' THEN typbasetype ELSE typelem END, greatest(modifier, typtypmod),
			suffix || CASE typtype WHEN 'd' THEN '' ELSE '[]' END, depth + 1
		FROM step JOIN pg_type t ON t.oid = type WHERE typtype = 'd' OR typcategory = 'A')
	SELECT DISTINCT ON (attnum) attname, CASE typtype WHEN 'e' THEN 'public.' ELSE '' END || typname || suffix, modifier,
		array(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = type ORDER BY enumsortorder)
	FROM step JOIN pg_type t ON t.oid = type ORDER BY attnum, depth DESC`

func (s *shop) expectColumns(t *testing.T, open opener) {
	t.Helper()
	source, conn := must(open(t.Context())), s.Connect(t)
	defer source.Close()
	snapshot := must(source.Begin(t.Context(), &table.Query{}))
	defer snapshot.Close()
	for _, next := range s.tables {
		rows := must(conn.Query(t.Context(), columnsQuery, pgx.Identifier{next.name.Schema, next.name.Table}.Sanitize()))
		want := must(pgx.CollectRows(rows, func(row pgx.CollectableRow) (c table.Column, err error) {
			err = row.Scan(&c.Name, &c.Type, &c.Modifier, &c.Labels)
			return c, err
		}))
		if diff := cmp.Diff(want, must(snapshot.Lookup(t.Context(), next.name)).Columns, cmpopts.EquateEmpty(),
			cmpopts.IgnoreFields(table.Column{}, "NotNull", "Generated")); diff != "" {
			t.Errorf("%s: %s", next.name, diff)
		}
	}
}

func (s *shop) testPartitions(t *testing.T) {
	source := must(Open(t.Context(), s.dump(t, "-s"), ""))
	defer source.Close()
	got := must(must(source.Begin(t.Context(), &table.Query{})).Lookup(t.Context(), public("sales")))
	type values = []table.BoundValue
	split := values{{Text: "2024-01-01"}, {Text: "-5"}}
	want := &table.Relation{
		Name: public("sales"), Key: &table.PartitionKey{Strategy: table.ByRange, Columns: []string{"day", "store"}},
		Children: []*table.Relation{{
			Name: public("sales_new"), Key: &table.PartitionKey{Strategy: table.ByHash, Columns: []string{"store"}, EncodingUnknown: true},
			Bound: &table.Bound{From: split, To: values{{Text: "2025-01-01"}, {Kind: table.MaxValue}}},
			Children: []*table.Relation{
				{Name: public("sales_new_0"), Bound: &table.Bound{Modulus: 2}},
				{Name: public("sales_new_1"), Bound: &table.Bound{Modulus: 2, Remainder: 1}},
			},
		}, {
			Name: public("sales_old"), Bound: &table.Bound{From: values{{Kind: table.MinValue}, {Kind: table.MinValue}}, To: split},
		}, {
			Name: public("sales_rest"), Bound: &table.Bound{Default: true},
			Key:      &table.PartitionKey{Strategy: table.ByList, Columns: []string{""}},
			Children: []*table.Relation{{Name: public("sales_rest_a"), Bound: &table.Bound{In: values{{Text: "it's"}, {Kind: table.Null}}}}},
		}},
	}
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(table.Relation{}, "Columns")); diff != "" {
		t.Error(diff)
	}
}

var rowsComment = regexp.MustCompile(`    -- specialize:rows \d+\n`)

func withoutEstimates(ddl string) string { return rowsComment.ReplaceAllString(ddl, "") }

// testDDL holds the DDL to what the server makes of it, in every format.
func (s *shop) testDDL(t *testing.T) {
	ddl := withoutEstimates(fromFile(s.dump(t), "").ddl(t))
	s.Run(t, "CREATE DATABASE rebuilt")
	defer s.Run(t, "DROP DATABASE rebuilt")
	must(s.Psql("rebuilt", ddl))
	const describe = `
		SELECT oid::regclass::text, relkind, pg_get_viewdef(oid), pg_get_expr(relpartbound, oid),
			array(SELECT (attname, format_type(atttypid, atttypmod), attnotnull) FROM pg_attribute
				WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum),
			array(SELECT conname FROM pg_constraint WHERE conrelid = c.oid AND contype = 'p')
		FROM pg_class c WHERE oid >= 16384 AND relkind IN ('r', 'p', 'v', 'm') ORDER BY 1`
	if diff := cmp.Diff(s.Run(t, describe), must(s.Psql("rebuilt", describe))); diff != "" {
		t.Error(diff)
	}
	for _, option := range []string{"-Fc", "-Fd", "-Ft", "-Z1", "--inserts", "--rows-per-insert=9", "--clean", "-ELATIN1"} {
		if diff := cmp.Diff(ddl, withoutEstimates(fromFile(s.dump(t, option), "").ddl(t))); diff != "" {
			t.Errorf("%s: %s", option, diff)
		}
	}
	if streamed := fromStream(s.output(t, "pg_dump"), "").ddl(t); strings.Contains(streamed, "public.late") {
		t.Errorf("a view's placeholder is in the DDL:\n%s", streamed)
	}
}

type countingFile struct {
	io.ReaderAt
	bytes int64
}

func (f *countingFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.ReaderAt.ReadAt(p, offset)
	f.bytes += int64(n)
	return n, err
}

func (s *shop) testBytesRead(t *testing.T) {
	const slack = 600 << 10
	for _, option := range []string{"--rows-per-insert=100", "--inserts", "-Fp"} {
		handle := must(os.Open(s.dump(t, option)))
		counter, size := &countingFile{ReaderAt: handle}, must(handle.Stat()).Size()
		opened := &source{closers: []io.Closer{handle}}
		must(0, opened.openPlain(t.Context(), file{ReaderAt: counter, size: size}, ""))
		for _, step := range []struct {
			table string
			most  int64
		}{{"", slack}, {"big", size + slack}, {"zone", slack}} {
			if step.table != "" {
				must(query(t.Context(), opened, s.table(step.table)))
			}
			if counter.bytes > step.most {
				t.Errorf("%s: read %d of %d bytes for %q", option, counter.bytes, size, step.table)
			}
			counter.bytes = 0
		}
		must(0, opened.Close())
	}
}

// testEstimates holds the estimates from a sample to those from a directory
// dump, which has each table's exact size.
func (s *shop) testEstimates(t *testing.T) {
	s.Run(t, "CREATE TABLE twin AS SELECT n = 1 AS one, hash, i FROM big WHERE i < 9000") // as wide as big
	defer s.Run(t, "DROP TABLE twin")
	estimate := func(ddl, name string) float64 {
		match := regexp.MustCompile(`public\.` + name + ` \(\n +-- specialize:rows (\d+)`).FindStringSubmatch(ddl)
		if match == nil {
			t.Fatalf("%s has no estimate", name)
		}
		return must(strconv.ParseFloat(match[1], 64))
	}
	opened := must(fromFile(s.dump(t), "")(t.Context()))
	defer opened.Close()
	measured := must(opened.DDL(focus.On(t.Context(), &focus.Statement{SQL: "TABLE big", Planning: true})))
	rows := must(strconv.ParseFloat(strings.TrimSpace(s.Run(t, "SELECT count(*) FROM big")), 64))
	if got := estimate(measured, "big"); got < rows*0.9 || got > rows*1.1 || !strings.Contains(measured, `specialize:column {"name":"hash"`) {
		t.Errorf("big has %v rows, but its sample gives %v, or nothing of its columns", rows, got)
	}
	for _, style := range []string{"--no-owner", "--inserts"} {
		sampled, exact := fromFile(s.dump(t, style), "").ddl(t), fromFile(s.dump(t, style, "-Fd", "-Z0"), "").ddl(t)
		for _, name := range []string{"big", "twin", "zone"} {
			if got, want := estimate(sampled, name), estimate(exact, name); got < want/2 || got > want*2 {
				t.Errorf("%s: %s has the estimate %v, want about %v", style, name, got, want)
			}
		}
	}
}
