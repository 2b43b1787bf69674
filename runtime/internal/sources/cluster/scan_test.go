package cluster_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

func TestScans(t *testing.T) {
	server := pgtest.Start(t)
	server.Run(t, readFile(t, "testdata/schema.sql")+`
		INSERT INTO sales SELECT i, date '2023-12-01' + i % 60, i FROM generate_series(1, 30000) i;
		CREATE DOMAIN amount AS numeric(8,2);
		CREATE TABLE typed(a amount, b amount[], c "odd ""schema".mood[], d point);
		CREATE MATERIALIZED VIEW unfilled AS SELECT 1 AS a WITH NO DATA;
		CREATE FOREIGN DATA WRAPPER wrapper; CREATE SERVER far FOREIGN DATA WRAPPER wrapper;
		CREATE FOREIGN TABLE abroad(a int) SERVER far;
		CREATE ACCESS METHOD pile TYPE TABLE HANDLER heap_tableam_handler;
		CREATE TABLE piled(a int) USING pile;`)
	sales := server.Run(t, showNulls+"TABLE sales")
	check(t, server.Stop())
	db := mustOpen(t, server.DataDir)

	t.Run("lookup", func(t *testing.T) { testLookup(t, db) })
	t.Run("workers", func(t *testing.T) { testWorkers(t, db, sales) })
	t.Run("cancelling", func(t *testing.T) { testCancelling(t, db) })
	t.Run("unreadable tables", func(t *testing.T) {
		for name, problem := range map[string]string{
			"unfilled": "has not been populated", "abroad": "foreign table", "piled": `access method "pile"`, "plain": "is a view",
		} {
			request, _ := db.request(name)
			_, err := db.scan(t.Context(), request)
			wantError(t, err, name, problem)
		}
	})
	t.Run("unexpected columns", func(t *testing.T) {
		for problem, change := range map[string]func(*table.Expected){
			"holds a NULL":           func(c *table.Expected) { c.NotNull = true },
			"does not exist":         func(c *table.Expected) { c.Name = "store_id" },
			"does not have the type": func(c *table.Expected) { c.Length = 4 },
		} {
			request, printers := db.request("sales")
			change(&request.Table.Columns[0])
			scan, err := db.scan(t.Context(), request)
			if err == nil {
				_, err = scan.Work(t.Context(), printing(new(strings.Builder), printers))
			}
			wantError(t, err, `column "store`, problem)
		}
	})
	t.Run("a server that runs meanwhile", func(t *testing.T) {
		request, printers := db.request("person")
		scan, err := db.scan(t.Context(), request)
		check(t, err)
		check(t, server.Start())
		server.Run(t, "TRUNCATE person; INSERT INTO person VALUES ('new')")
		check(t, server.Stop())
		_, err = scan.Work(t.Context(), printing(new(strings.Builder), printers))
		wantError(t, err, "changed while it was being read")
		if rows, err := db.read(t.Context(), "person"); rows != "new\n" {
			t.Errorf("the next query got %q and error %v", rows, err)
		}
	})
}

func testLookup(t *testing.T, db *database) {
	snapshot, err := db.Begin(t.Context(), &db.query)
	check(t, err)
	lookup := func(name string) *table.Relation {
		relation, err := snapshot.Lookup(t.Context(), table.Name{Schema: "public", Table: name})
		check(t, err)
		return relation
	}
	sales, listed, person := lookup("sales"), lookup("listed"), lookup("person")
	const modifier = 8<<16 + 2 + 4
	for _, c := range []struct{ got, want any }{
		{sales.Key, &table.PartitionKey{Strategy: table.ByRange, Columns: []string{"day"}}},
		{sales.Children[0].Bound, &table.Bound{From: []table.BoundValue{{Kind: table.MinValue}}, To: []table.BoundValue{{Text: "2024-01-01"}}}},
		{sales.Children[1].Children[1].Bound, &table.Bound{Modulus: 2, Remainder: 1}},
		{listed.Children[0].Bound, &table.Bound{In: []table.BoundValue{{Text: "it's é"}, {Kind: table.Null}}}},
		{listed.Children[0].Key.Columns, []string{"", "", "", "a"}},
		{listed.Children[1].Bound, &table.Bound{Default: true}},
		{person.Children[0].Children[0] == person.Children[1].Children[0], true},
		{lookup("typed").Columns, []table.Column{
			{Name: "a", Type: "numeric", Modifier: modifier, Length: -1},
			{Name: "b", Type: "numeric[]", Modifier: modifier, Length: -1},
			{Name: "c", Type: `odd "schema.mood[]`, Modifier: -1, Labels: []string{"sad", "it's", `back\slash`, ""}, Length: -1},
			{Name: "d", Type: "point", Modifier: -1, Length: 16},
		}},
	} {
		if diff := cmp.Diff(c.want, c.got); diff != "" {
			t.Error(diff)
		}
	}
	_, err = snapshot.Lookup(t.Context(), table.Name{Schema: "public", Table: "slaes"})
	wantError(t, err, `did you mean "public.sales"`)
}

func testWorkers(t *testing.T, db *database, want string) {
	var progress, total atomic.Int64
	db.query.Progress = func(bytes int64) { progress.Add(bytes) }
	request, printers := db.request("sales")
	scan, err := db.scan(t.Context(), request)
	check(t, err)
	if generic := scan.Generic(); len(generic) != 1 || generic[0].Table != "sales_24_1" {
		t.Errorf("the generic deformer reads %v", generic)
	}
	var group errgroup.Group
	var outputs [4]strings.Builder
	for i := range outputs {
		group.Go(func() error {
			rows, err := scan.Work(t.Context(), printing(&outputs[i], printers))
			total.Add(rows)
			return err
		})
	}
	check(t, group.Wait())
	var got []string
	for i := range outputs {
		got = slices.AppendSeq(got, strings.Lines(outputs[i].String()))
	}
	slices.Sort(got)
	if !slices.Equal(got, slices.Sorted(strings.Lines(want))) || int(total.Load()) != len(got) {
		t.Errorf("the %d rows, counted as %d, differ from the server's", len(got), total.Load())
	}
	if progress.Load() != scan.Size() {
		t.Errorf("progress reached %d of %d", progress.Load(), scan.Size())
	}
}

func testCancelling(t *testing.T, db *database) {
	request, _ := db.request("sales_23")
	scan, err := db.scan(t.Context(), request)
	check(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	pages := 0
	_, err = scan.Work(ctx, &table.Deformers{Page: func(*heap.Page) { pages++ }, Flush: cancel})
	if !errors.Is(err, context.Canceled) || pages != request.BufferSize/heap.PageSize {
		t.Errorf("read %d pages, and got error %v", pages, err)
	}
}
