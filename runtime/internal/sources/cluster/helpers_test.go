package cluster_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/constant"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/syscat"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

// alter changes a file until the function that it returns is called.
func alter(t *testing.T, path string, change func([]byte) []byte) (restore func()) {
	t.Helper()
	original := readFile(t, path)
	check(t, os.WriteFile(path, change([]byte(original)), 0o600))
	return func() { check(t, os.WriteFile(path, []byte(original), 0o600)) }
}

// fileOf asks a running server for the file of a relation, given as an expression.
func fileOf(t *testing.T, server *pgtest.Server, relation string) string {
	t.Helper()
	return filepath.Join(server.DataDir, strings.TrimSpace(server.Run(t, "SELECT pg_relation_filepath("+relation+")")))
}

// database is a stopped database, with what generated code would know of it.
type database struct {
	table.Source
	catalog  *syscat.Catalog
	query    table.Query
	warnings []string
}

func openSource(dir, name string) (table.Source, error) {
	stopped, err := syscat.Stopped(files.Local(dir))
	if err != nil {
		return nil, err
	}
	return cluster.Open(stopped, name)
}

func open(dir, name string) (*database, error) {
	source, err := openSource(dir, name)
	if err != nil {
		return nil, err
	}
	stopped, err := syscat.Stopped(files.Local(dir))
	if err != nil {
		return nil, err
	}
	db := &database{Source: source}
	db.query = table.Query{Budget: memory.NewBudget(1 << 20), Warn: func(m string) { db.warnings = append(db.warnings, m) }}
	db.catalog, err = syscat.Open(stopped, name)
	return db, err
}

func mustOpen(t *testing.T, dir string) *database {
	t.Helper()
	db, err := open(dir, "")
	check(t, err)
	return db
}

func (db *database) class(name string) *syscat.Class {
	for _, class := range db.catalog.Relations {
		if class.Name.Name == name {
			return class
		}
	}
	return &syscat.Class{}
}

// request asks for every column of a table, with its own layout.
func (db *database) request(name string) (*table.Request, []constant.Printer) {
	class := db.class(name)
	request := &table.Request{
		Table: &table.Table{Name: table.Name{Schema: class.Name.Schema, Table: name}}, BufferSize: 32 << 10, Workers: 1,
		Settings: eval.Settings{MaxValue: 8 << 20},
	}
	var printers []constant.Printer
	for i, a := range class.Attributes {
		request.Table.Columns = append(request.Table.Columns, table.Expected{Name: a.Name, Length: a.Length, Align: a.Align})
		if !a.Dropped {
			request.Wanted = append(request.Wanted, i)
			printers = append(printers, constant.Common(db.catalog.Type(a.Type, a.Modifier).Type))
		}
	}
	return request, printers
}

// scan opens a scan of a table and its descendants.
func (db *database) scan(ctx context.Context, request *table.Request) (table.Scan, error) {
	snapshot, err := db.Begin(ctx, &db.query)
	if err != nil {
		return nil, err
	}
	relation, err := snapshot.Lookup(ctx, request.Table.Name)
	if err != nil {
		return nil, err
	}
	request.Relations = []*table.Relation{relation}
	for i := 0; i < len(request.Relations); i++ {
		request.Relations = append(request.Relations, request.Relations[i].Children...)
	}
	return snapshot.Open(ctx, request)
}

// printing returns deformers that print rows as psql does.
func printing(out *strings.Builder, printers []constant.Printer) *table.Deformers {
	datums := func(rows *heap.Rows) {
		for rows.Next() {
			for i, printer := range printers {
				if i > 0 {
					out.WriteByte('|')
				}
				switch {
				case printer == nil:
					fault.Check(errors.New("the test cannot print this type"))
				case rows.Null(i):
					out.WriteString("NULL")
				default:
					out.WriteString(printer(rows.Env(), rows.Field(i)))
				}
			}
			out.WriteByte('\n')
		}
	}
	return &table.Deformers{Datums: datums, Page: func(page *heap.Page) {
		for _, item := range page.Items() {
			datums(page.Generic(page.Tuple(item)))
		}
	}}
}

const showNulls = "\\pset null NULL\n"

func (db *database) read(ctx context.Context, name string) (string, error) {
	request, printers := db.request(name)
	scan, err := db.scan(ctx, request)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	_, err = scan.Work(ctx, printing(&out, printers))
	return out.String(), errors.Join(err, scan.Close())
}

// readAfresh opens a cluster and reads one table.
func readAfresh(ctx context.Context, dir, name string) (string, error) {
	db, err := open(dir, "")
	if err != nil {
		return "", err
	}
	return fault.Try(func() string {
		rows, err := db.read(ctx, name)
		fault.Check(err)
		return rows
	})
}
