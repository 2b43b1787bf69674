package union_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/runtime/internal/options"
	"github.com/pgspecialize/specialize/runtime/internal/sources/origin"
	"github.com/pgspecialize/specialize/runtime/internal/sources/union"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/live"
	"github.com/pgspecialize/specialize/runtime/run"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/engine"
)

func TestMain(m *testing.M) { pgtest.MainWithCache(m) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var events = table.Name{Schema: "public", Table: "events"}

func shardAt(location string) union.Shard {
	path, database, _ := strings.Cut(location, "?db=")
	return union.Shard{Name: location, Open: func(ctx context.Context) (table.Source, error) {
		return origin.Open(ctx, path, origin.Settings{Database: database})
	}}
}

// reader scans events.id as generated code would.
type reader struct {
	scans       int // zero is one
	restriction engine.Restriction
	between     func() // is called after each scan
	onRow       func()
	options     []run.Option
}

type worker struct{ *engine.Worker }

// read returns the rows of each scan in turn, as "shard id".
func (r reader) read(ctx context.Context, source table.Source) (rows []string, _ error) {
	layout := &engine.Table{Name: events, Columns: []engine.Column{{Name: "id", Type: arith.Int4Type, Modifier: codec.NoModifier, Length: 4, Align: 4}}}
	needs := &engine.Needs{Scans: slices.Repeat([]*engine.Scan{{Table: layout, Wanted: []int{0}}}, max(r.scans, 1))}
	var mutex sync.Mutex
	err := engine.Execute(ctx, table.NewDB(source), needs, r.options, nil, func(running *engine.Run) {
		for _, scan := range needs.Scans {
			engine.ScanTable(running, scan, r.restriction, func(w *engine.Worker) *worker { return &worker{w} }, nil, func(w *worker, cursor *engine.Cursor) {
				for cursor.Next() {
					if r.onRow != nil {
						r.onRow()
					}
					mutex.Lock()
					rows = append(rows, fmt.Sprint(w.Env.Shard.Name, " ", engine.Field(cursor, 0, arith.Int4Type)))
					mutex.Unlock()
				}
			})
			if r.between != nil {
				r.between()
			}
		}
	})
	return rows, err
}

func TestPartsMakeUpTheTable(t *testing.T) {
	server := pgtest.Start(t, "--wal-segsize=1")
	server.Run(t, `CREATE TABLE events (id int, padding char(500)) PARTITION BY RANGE (id);
		CREATE TABLE few PARTITION OF events FOR VALUES FROM (0) TO (20); CREATE TABLE none PARTITION OF events FOR VALUES FROM (-9) TO (0);
		CREATE TABLE many PARTITION OF events DEFAULT; CREATE INDEX ON many (id);
		INSERT INTO events SELECT i, '' FROM generate_series(1, 12000) i ORDER BY md5((i / 10)::text)`)
	var want []string
	for id := range strings.Lines(server.Run(t, "SELECT id FROM events WHERE id BETWEEN 15 AND 300")) {
		want = append(want, strings.TrimSpace(id))
	}
	slices.Sort(want)
	all, locations := strings.TrimSpace(server.Run(t, "SELECT count(*) FROM events")), server.Deal(t)
	narrow := engine.AllOf(engine.Compared("id", ">=", arith.Int4Type, 15, false), engine.Compared("id", "<=", arith.Int4Type, 300, false))

	var facts []union.Facts
	for i, location := range locations {
		surveyed, err := union.Survey(t.Context(), shardAt(location), []table.Name{events})
		check(t, err)
		encoded, err := json.Marshal(surveyed)
		facts = append(facts, union.Facts{})
		check(t, errors.Join(err, json.Unmarshal(encoded, &facts[i])))
		warnings, err := union.Agree(facts[0], facts[i])
		if divides := facts[i].Table(events).DivisibleBytes > 0; err != nil || warnings != nil || divides != (i == 0 || i == 3) {
			t.Errorf("%s: %+v has the warnings %q and the error %v", location, facts[i], warnings, err)
		}
	}
	for _, count := range []int{2, 9} {
		var got []string
		seen, indexed := map[string]bool{}, false
		for i, location := range locations {
			for index := range count {
				piece := union.Piece(shardAt(location), table.Part{Index: index, Count: count}, facts[0].Settings())
				rows, err := reader{}.read(t.Context(), piece)
				check(t, err)
				// The data directory has blocks whose rows went to other shards.
				if i > 0 && (len(rows) > 0) != (facts[i].Table(events).DivisibleBytes > 0 || index == 0) {
					t.Errorf("%s: part %d of %d has %d rows", location, index, count, len(rows))
				}
				for _, row := range rows {
					if seen[row] || !strings.HasPrefix(row, location+" ") {
						t.Fatalf("%s: part %d of %d has the row %q", location, index, count, row)
					}
					seen[row] = true
				}
				if index%2 == 0 { // so that some parts are pruned and use the index, and others not
					var stats options.Stats
					rows, err = reader{restriction: narrow, options: []run.Option{run.Record(&stats)}}.read(t.Context(), piece)
					check(t, err)
					indexed = indexed || stats.Indexes != nil
				}
				for _, row := range rows {
					if id := row[len(location)+1:]; slices.Contains(want, id) {
						got = append(got, id)
					}
				}
			}
		}
		slices.Sort(got)
		if diff := cmp.Diff(want, got); diff != "" || fmt.Sprint(len(seen)) != all || !indexed {
			t.Errorf("%d parts have %d of %s rows, and use an index: %t (-server +ours):\n%s", count, len(seen), all, indexed, diff)
		}
	}
	if _, err := union.Survey(t.Context(), shardAt(locations[1]), []table.Name{{Schema: "public", Table: "event"}}); err == nil ||
		!strings.HasPrefix(err.Error(), "shard "+locations[1]+": ") {
		t.Error("a missing table gives the error", err)
	}
}

func writeScript(t *testing.T, path string, id int) {
	check(t, os.WriteFile(path, fmt.Appendf(nil, "CREATE TABLE events (id int); INSERT INTO events VALUES (%d);", id), 0o600))
}

// census counts the shards that are open.
type census struct {
	mutex      sync.Mutex
	open, most int
}

func (c *census) add(change int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.open += change
	c.most = max(c.most, c.open)
}

type counted struct {
	table.Source
	census *census
}

func (c counted) Close() error {
	c.census.add(-1)
	return c.Source.Close()
}

// scripts returns shards of one row each, and those rows.
func (c *census) scripts(t *testing.T, count int) (shards []union.Shard, rows []string) {
	folder := t.TempDir()
	for id := range count {
		path := filepath.Join(folder, fmt.Sprint(id))
		writeScript(t, path, id)
		rows, shards = append(rows, fmt.Sprint(path, " ", id)), append(shards, union.Shard{Name: path, Open: func(ctx context.Context) (table.Source, error) {
			opened, err := shardAt(path).Open(ctx)
			if err == nil {
				c.add(1)
			}
			return counted{opened, c}, err
		}})
	}
	t.Cleanup(func() {
		if c.open != 0 || c.most > 30 {
			t.Errorf("%d shards are still open, and %d were at once", c.open, c.most)
		}
	})
	return shards, rows
}

func TestAThousandShardsAreReadInOrder(t *testing.T) {
	shards, want := new(census).scripts(t, 1000)
	got, err := reader{scans: 2, options: []run.Option{run.Workers(1)}}.read(t.Context(), union.Of(shards, nil))
	if diff := cmp.Diff(slices.Repeat(want, 2), got); err != nil || diff != "" {
		t.Errorf("error %v (-want +got):\n%s", err, diff)
	}
}

func TestSmallShardsKeepEveryWorkerBusy(t *testing.T) {
	const workers = 4
	shards, want := new(census).scripts(t, 10*workers)
	arrived, together := &census{}, make(chan struct{})
	release := sync.OnceFunc(func() { close(together) })
	defer time.AfterFunc(time.Minute, func() { t.Error("some workers never got a row"); release() }).Stop()
	got, err := reader{options: []run.Option{run.Workers(workers)}, onRow: func() {
		arrived.mutex.Lock()
		if arrived.open++; arrived.open == workers {
			release()
		}
		arrived.mutex.Unlock()
		<-together
	}}.read(t.Context(), union.Of(shards, nil))
	slices.Sort(got)
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), got); err != nil || diff != "" {
		t.Errorf("error %v (-want +got):\n%s", err, diff)
	}
}

func TestAFailedQueryClosesEveryShard(t *testing.T) {
	shards, _ := new(census).scripts(t, 40)
	last := shards[len(shards)-1].Name
	wantError := func(ctx context.Context, r reader, cause string) {
		t.Helper()
		if _, err := r.read(ctx, union.Of(shards, nil)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got the error %v, want %q", err, cause)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	wantError(ctx, reader{onRow: cancel}, "context canceled")
	wantError(t.Context(), reader{scans: 2, between: func() { check(t, os.Chtimes(last, time.Time{}, time.Unix(1, 0))) }},
		"shard "+last+": it changed while the query was reading it")
	wantError(t.Context(), reader{scans: 2, between: func() { _ = os.Remove(last) }}, "shard "+last+": ") // the error shows that it went
	wantError(t.Context(), reader{onRow: func() { t.Error("a row was read") }}, "shard "+last+": ")
}

func TestLiveShardsKeepTheirSnapshots(t *testing.T) {
	server := pgtest.Start(t, "--wal-segsize=1")
	var shards []union.Shard
	var want []string
	var change string
	for number := range 3 {
		database := fmt.Sprint("tenant", number)
		server.Run(t, fmt.Sprintf("CREATE DATABASE %s;\n\\c %[1]s\nCREATE TABLE events AS SELECT generate_series(1, 20000) AS id", database))
		change += "\\c " + database + "\nINSERT INTO events VALUES (0);\n"
		shards = append(shards, union.Shard{Name: database, Open: func(ctx context.Context) (table.Source, error) {
			db, err := live.Open(ctx, server.URL(database))
			if err != nil {
				return nil, err
			}
			return table.SourceOf(db), nil
		}})
	}
	// The smaller budget keeps only the first shard open.
	for _, memory := range []int64{1 << 30, 4 << 20} {
		want = nil
		for _, shard := range shards {
			rows, err := server.Psql(shard.Name, "SELECT current_database() || ' ' || id FROM events")
			check(t, err)
			want = append(want, strings.Split(strings.TrimSpace(rows), "\n")...)
		}
		r := reader{scans: 3, between: func() { server.Run(t, change) }, options: []run.Option{run.Workers(1), run.Memory(memory)}}
		if got, err := r.read(t.Context(), union.Of(shards, nil)); err != nil || !slices.Equal(got, slices.Repeat(want, 3)) {
			t.Errorf("with %d bytes, three scans of %d rows gave %d and the error %v", memory, len(want), len(got), err)
		}
	}
}

func TestReplicatedTablesAndEstimates(t *testing.T) {
	server := pgtest.Start(t, "--wal-segsize=1")
	server.Run(t, `CREATE TABLE events AS SELECT generate_series(1, 70) AS id; CREATE SCHEMA other; CREATE TABLE other.events ();
		CREATE TABLE "Plans" (id int) PARTITION BY LIST (id); CREATE TABLE rest PARTITION OF "Plans" DEFAULT;
		INSERT INTO rest SELECT generate_series(1, 11); ANALYZE`)
	check(t, server.Stop())
	first, plans, rest := shardAt(server.DataDir), table.Name{Schema: "public", Table: "Plans"}, table.Name{Schema: "public", Table: "rest"}
	for name, want := range map[string]string{
		"Plans": "[public.Plans public.rest] <nil>", `public."Plans"`: "[public.Plans public.rest] <nil>", "PUBLIC.Events": "[public.events] <nil>",
		"events": "give its schema too", "rest": "is a part of public.Plans", "plan": `did you mean "Plans"`, "": "no such table",
	} {
		if got := fmt.Sprintln(union.Replicated(t.Context(), first, []string{name}, []table.Name{events, plans, rest})); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
	ddl, err := union.Of(slices.Repeat([]union.Shard{first}, 3), []string{"Plans"}).DDL(t.Context())
	if err != nil || !strings.Contains(ddl, "specialize:rows 210\n") || !strings.Contains(ddl, "specialize:rows 11\n") || strings.Contains(ddl, "rows 33") {
		t.Errorf("got the error %v and the schema:\n%s", err, ddl)
	}
}
