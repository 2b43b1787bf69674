package source_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/supplied"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/table/fields"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
	"github.com/pgspecialize/specialize/runtime/source"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

const dumpPath = "../internal/sources/dump/testdata/seeds/custom"

func declare(name string, columns ...string) *table.Table {
	declared := &table.Table{Name: table.Name{Schema: "public", Table: name}}
	for _, column := range columns {
		declared.Columns = append(declared.Columns, table.Expected{Name: column, Type: text.Type, Modifier: -1})
	}
	return declared
}

var (
	sales  = declare("sales", "store", "note")
	person = declare("person", "name")
)

// lastColumns scans the last column of each table, as one query.
func lastColumns(ctx context.Context, db *source.DB, flush func(), tables ...*table.Table) (values []string, err error) {
	query := &table.Query{Budget: memory.NewBudget(16 << 20), Warn: func(string) {}}
	for _, t := range tables {
		query.Tables = append(query.Tables, t.Name)
	}
	snapshot, err := table.SourceOf(db).Begin(ctx, query)
	if err != nil {
		return nil, err
	}
	defer snapshot.Close()
	deformers := &table.Deformers{
		Flush: flush,
		Text: func(rows *fields.Text) {
			for rows.Next() {
				values = append(values, strings.Clone(rows.Field(0)))
			}
		},
		Datums: func(rows *heap.Rows) {
			for rows.Next() {
				values = append(values, strings.Clone(rows.Field(0)))
			}
		},
	}
	for _, t := range tables {
		relation, err := snapshot.Lookup(ctx, t.Name)
		if err != nil {
			return nil, err
		}
		scan, err := snapshot.Open(ctx, &table.Request{
			Table: t, Wanted: []int{len(t.Columns) - 1}, Relations: append([]*table.Relation{relation}, relation.Children...),
			Workers: 1, BufferSize: 32 << 10,
		})
		if err != nil {
			return nil, err
		}
		_, err = scan.Work(ctx, deformers)
		if err := errors.Join(err, scan.Close()); err != nil {
			return values, err
		}
	}
	return values, nil
}

func expect(t *testing.T, db *source.DB, want []string, tables ...*table.Table) {
	t.Helper()
	if got, err := lastColumns(t.Context(), db, func() {}, tables...); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %.20q, %v; want %.20q", got, err, want)
	}
}

func expectError(t *testing.T, db *source.DB, message string) {
	t.Helper()
	if _, err := lastColumns(t.Context(), db, func() {}, sales); err == nil || !strings.Contains(err.Error(), message) {
		t.Errorf("got error %v, want one with %q", err, message)
	}
}

func TestURLIsRefusedWithoutItsPassword(t *testing.T) {
	_, err := source.Open(t.Context(), "postgres://user:secret@/shop")
	if err == nil || !strings.Contains(err.Error(), "runtime/live") || strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v", err)
	}
}

const salesCSV = "store,note\n1,a\n2,b\n"

func TestFilesAndStreams(t *testing.T) {
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	_, err := io.WriteString(w, salesCSV)
	path := filepath.Join(t.TempDir(), "rows")
	if err := errors.Join(err, w.Close(), os.WriteFile(path, compressed.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"sales", "SALES", "public.sales", `"public"."sales"`} {
		expect(t, source.Tables(source.File(name, path, "")), []string{"a", "b", "a", "b"}, sales, sales)
	}
	stream := source.Tables(source.Reader("sales", &compressed, "format=csv,header"))
	expect(t, stream, []string{"a", "b", "a", "b"}, sales, sales)
	expectError(t, stream, "one query only")
	expect(t, source.Tables(source.Reader("sales", strings.NewReader("1\tx\n"), "")), []string{"x"}, sales)

	expectError(t, source.Tables(source.File("other.sales", path, "")), "no rows were supplied")
	expectError(t, source.Tables(source.File("sale", path, "")), "misspelt")
	expectError(t, source.Tables(source.File("sales", path+"x", "")), "rowsx")
	expectError(t, source.Tables(source.File("sales", path, "colour=red")), "colour")
	expectError(t, source.Tables(source.File("sales", path, ""), source.File("Sales", path, "")), "twice")
}

func TestOverlay(t *testing.T) {
	db, err := source.Open(t.Context(), dumpPath)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	expect(t, source.Overlay(db, source.Reader("sales", strings.NewReader(salesCSV), "")), []string{"a", "b", "it's"}, sales, person)
	expectError(t, source.Overlay(db, source.Reader("sales_1", strings.NewReader(salesCSV), "")), "through its parent")
}

func notes(rows iter.Seq[string]) *source.DB {
	return source.Tables(supplied.Values(sales, rows, func(b *supplied.Builder, note *string) {
		b.AppendNull()
		b.Append(text.Type.Store(b.Scratch(), *note))
	}))
}

func TestValues(t *testing.T) {
	var many []string
	for i := range 5000 {
		many = append(many, strconv.Itoa(i))
	}
	expect(t, notes(slices.Values(many)), slices.Concat(many, many), sales, sales)
	expectError(t, notes(func(func(string) bool) { panic("out of notes") }), "out of notes")
}

func TestValuesFlowWhileTheIteratorWaitsAndStopWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var stopped bool
	got, err := lastColumns(ctx, notes(func(yield func(string) bool) {
		yield("first")
		<-ctx.Done()
		for yield("more") {
			continue
		}
		stopped = true
	}), cancel, sales)
	if !errors.Is(err, context.Canceled) || !slices.Equal(got, []string{"first"}) || !stopped {
		t.Errorf("got %q, %v; stopped: %v", got, err, stopped)
	}
}
