package origin_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/backup"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/constant"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/replay"
	"github.com/pgspecialize/specialize/runtime/internal/sources/origin"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

func TestMain(m *testing.M) { pgtest.MainWithCache(m) }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// must returns a function that fails the test unless a call has succeeded.
func must[T any](result T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		check(t, err)
		return result
	}
}

// contents is the rows of each table and sequence, as psql prints them.
type contents map[string]string

const listTables = `SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'S')`

func contentsOf(t *testing.T, server *pgtest.Server, database string) contents {
	t.Helper()
	names, script := strings.Fields(must(server.Psql(database, listTables))(t)), "\\pset null NULL\n"
	for _, name := range names {
		script += "TABLE " + name + ";\n\\echo ---\n"
	}
	c := contents{}
	for i, rows := range strings.Split(must(server.Psql(database, script))(t), "---\n")[:len(names)] {
		c[names[i]] = rows
	}
	return c
}

// opening is a way to open a source.
type opening struct {
	location string
	backup.Request
	database string
	memory   int64
}

func at(location string, archives ...string) opening {
	return opening{location: location, Request: backup.Request{Archives: archives}}
}

func (o opening) to(target replay.Target) opening {
	o.Target = target
	return o
}

func named(name string) replay.Target { return replay.Target{Kind: replay.AtName, Name: name} }

// read returns some tables and the moment that they are of. It fails if the source declares others than all.
func (o opening) read(ctx context.Context, all bool, names ...string) (_ contents, moment string, err error) {
	source, err := origin.Open(ctx, o.location, origin.Settings{Database: o.database, Backup: o.Request, Memory: o.memory})
	if err != nil {
		return nil, "", err
	}
	defer func() { err = errors.Join(err, source.Close()) }()
	c := contents{}
	err = fault.Catch(func() {
		query := &table.Query{Budget: memory.NewBudget(1 << 20), Moment: func(m string) { moment = m }}
		for _, name := range names {
			query.Tables = append(query.Tables, table.Name{Schema: "public", Table: name})
		}
		query.Toasted = query.Tables
		snapshot, err := source.Begin(ctx, query)
		fault.Check(err)
		defer snapshot.Close()
		for _, name := range query.Tables {
			c[name.Table] = readTable(ctx, snapshot, name)
		}
		ddl, err := source.DDL(ctx)
		fault.Check(err)
		for _, name := range []string{"t0", "t1", "t2"} { // which come and go
			if all && strings.Contains(ddl, "TABLE public."+name+" ") != slices.Contains(names, name) {
				fault.Check(fmt.Errorf("the schema is wrong about table %s:\n%s", name, ddl))
			}
		}
	})
	return c, moment, err
}

var testTypes = map[string]struct {
	kind   sqltype.Kind
	length int16
}{"bool": {sqltype.Bool, 1}, "int4": {sqltype.Int4, 4}, "int8": {sqltype.Int8, 8}, "text": {sqltype.Text, heap.Varlena}}

func readTable(ctx context.Context, snapshot table.Snapshot, name table.Name) string {
	relation, err := snapshot.Lookup(ctx, name)
	fault.Check(err)
	request := &table.Request{
		Table: &table.Table{Name: name}, Relations: []*table.Relation{relation},
		BufferSize: 32 << 10, Workers: 1, Settings: eval.Settings{MaxValue: 8 << 20},
	}
	var printers []constant.Printer
	for i, column := range relation.Columns {
		request.Table.Columns = append(request.Table.Columns, table.Expected{Name: column.Name, Length: testTypes[column.Type].length})
		request.Wanted, printers = append(request.Wanted, i), append(printers, constant.Common(sqltype.Type{Kind: testTypes[column.Type].kind}))
	}
	scan, err := snapshot.Open(ctx, request)
	fault.Check(err)
	var out strings.Builder
	_, err = scan.Work(ctx, &table.Deformers{Datums: func(rows *heap.Rows) {
		for rows.Next() {
			fields := slices.Repeat([]string{"NULL"}, len(printers))
			for i, printer := range printers {
				if !rows.Null(i) {
					fields[i] = strings.Clone(printer(rows.Env(), rows.Field(i)))
				}
			}
			out.WriteString(strings.Join(fields, "|") + "\n")
		}
	}})
	fault.Check(errors.Join(err, scan.Close()))
	return out.String()
}

// has checks every row of every table, in stored order, and returns the moment.
func (o opening) has(t *testing.T, want contents) string {
	t.Helper()
	got, moment, err := o.read(t.Context(), true, slices.Collect(maps.Keys(want))...)
	if err != nil || len(want) == 0 {
		t.Errorf("%+v: %v", o, err)
		return moment
	}
	for name := range want {
		if got[name] != want[name] {
			t.Errorf("%+v: table %s has %d bytes, want %d: got\n%.200s\nwant\n%.200s", o, name, len(got[name]), len(want[name]), got[name], want[name])
		}
	}
	return moment
}

// refuses checks that table t cannot be read.
func (o opening) refuses(t *testing.T, parts ...string) {
	t.Helper()
	_, _, err := o.read(t.Context(), false, "t")
	wantText(t, fmt.Sprint(err), parts...)
}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("got %q, want it to have %q", got, part)
		}
	}
}

func value(t *testing.T, server *pgtest.Server, script string) string {
	t.Helper()
	return strings.TrimSpace(server.Run(t, script))
}

func clone(t *testing.T, server *pgtest.Server, dir string) *pgtest.Server {
	t.Helper()
	c := must(server.Clone(dir))(t)
	t.Cleanup(func() { check(t, c.Remove()) })
	return c
}

// altered runs a test while a file has other content, or with nil, is missing.
func altered(t *testing.T, path string, change func([]byte) []byte, test func()) {
	t.Helper()
	original := must(os.ReadFile(path))(t)
	defer func() { check(t, os.WriteFile(path, original, 0o666)) }()
	if change == nil {
		check(t, os.Remove(path))
	} else {
		check(t, os.WriteFile(path, change(slices.Clone(original)), 0o666))
	}
	test()
}

func flip(offset int) func([]byte) []byte {
	return func(b []byte) []byte { b[offset] ^= 0x55; return b }
}

func glob(t *testing.T, pattern string) []string {
	t.Helper()
	matches := must(filepath.Glob(pattern))(t)
	if len(matches) == 0 {
		t.Fatal("no file matches ", pattern)
	}
	return matches
}

// smallSegments makes tests quick, and has many records cross from one file to the next.
const smallSegments = "--wal-segsize=1"

const makeT = `
CREATE TABLE t(id int, body text) WITH (fillfactor = 50);
INSERT INTO t SELECT i, CASE WHEN i % 500 = 0 THEN (SELECT string_agg(md5((i + j)::text), '') FROM generate_series(1, 300) j) ELSE md5(i::text) END
FROM generate_series(1, 5000) i;`

// changeT logs more than a small segment.
const changeT = `UPDATE t SET body = md5(body) || substr(body, 33) WHERE id % 2 = 0; UPDATE t SET id = id + 2;`
