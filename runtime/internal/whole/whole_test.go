package whole_test

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/runtime/internal/options"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/whole"
)

const script = `
CREATE TABLE sales (id int, note text) PARTITION BY RANGE (id);
CREATE TABLE a_early PARTITION OF sales FOR VALUES FROM (0) TO (3);
CREATE TABLE z_late PARTITION OF sales DEFAULT;
CREATE TABLE "Mid" (id int);
CREATE TABLE unused (id int) PARTITION BY LIST (id);
INSERT INTO sales VALUES (1, 'a'), (5, NULL);
INSERT INTO "Mid" VALUES (7);
`

// collector keeps a table's rows as psql prints them.
type collector struct {
	table *whole.Table
	mutex sync.Mutex
	rows  []string
	end   func(rows string, failure error) error
}

func (c *collector) Worker(int) func(*whole.Rows) {
	return func(rows *whole.Rows) {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		for rows.Next() {
			values := make([]string, len(c.table.Columns))
			for i := range values {
				if !rows.Null(i) {
					values[i] = string(rows.AppendText(nil, i))
				}
			}
			c.rows = append(c.rows, strings.Join(values, "|"))
		}
	}
}

func (c *collector) End(failure error) error {
	slices.Sort(c.rows)
	return c.end(strings.Join(c.rows, "\n"), failure)
}

func open(t *testing.T, text string) (table.Source, []*whole.Table) {
	t.Helper()
	source, err := dump.Read(t.Context(), "stream", strings.NewReader(text), "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = source.Close() })
	all, err := whole.List(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	return source, all
}

func TestRead(t *testing.T) {
	server := pgtest.Start(t)
	server.Run(t, script)
	dumped, err := exec.Command(server.Program("pg_dump"), "-d", server.URL("postgres")).Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		text  string
		names []string
		want  string // the tables, in the order that they end
	}{
		{string(dumped), nil, `[public.Mid public.a_early public.z_late]`},
		{string(dumped), []string{"SALES", "Mid", `public."Mid"`, "unused"}, `[public.Mid public.sales public.unused]`},
		{script, nil, `[public.Mid public.sales]`}, // which does not route rows to partitions
	} {
		source, all := open(t, c.text)
		tables := whole.Own(all)
		if c.names != nil {
			if tables, err = whole.Choose(all, c.names); err != nil {
				t.Fatal(err)
			}
		}
		var ended []table.Name
		err := whole.Read(t.Context(), source, tables, options.Set{TempDir: "missing"}, func(next *whole.Table) (whole.Sink, error) {
			return &collector{table: next, end: func(rows string, failure error) error {
				ended = append(ended, next.Name)
				if want := strings.TrimSpace(server.Run(t, "TABLE "+next.SQL()+" ORDER BY 1")); rows != want {
					t.Errorf("%s: got %q, want %q", next.Name, rows, want)
				}
				return failure
			}}, nil
		})
		if err != nil || fmt.Sprint(ended) != c.want {
			t.Errorf("%q: got %v and %v, want %s", c.names, ended, err, c.want)
		}
	}

	source, all := open(t, string(dumped))
	for cause, names := range map[string][]string{"both have the rows of public.z_late": {"sales", "z_late"}, `did you mean "sales"`: {"sale"}} {
		if _, err := whole.Choose(all, names); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", names, err, cause)
		}
	}

	ctx, cancel := context.WithCancel(t.Context())
	var failures []error
	err = whole.Read(ctx, source, whole.Own(all), options.Set{}, func(next *whole.Table) (whole.Sink, error) {
		cancel()
		return &collector{table: next, end: func(_ string, failure error) error {
			failures = append(failures, failure)
			return nil
		}}, nil
	})
	if !errors.Is(err, context.Canceled) || len(failures) != 1 || !errors.Is(failures[0], context.Canceled) {
		t.Errorf("got %v and the failures %v, want the table that was begun to be cancelled", err, failures)
	}
}
