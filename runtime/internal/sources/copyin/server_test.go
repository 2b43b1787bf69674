package copyin_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin"
	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin/scantest"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

var dialects = map[string]*copyin.Dialect{
	"FORMAT text":                          copyin.NewDialect(copyin.Text),
	"FORMAT csv":                           copyin.NewDialect(copyin.CSV),
	"FORMAT binary":                        copyin.NewDialect(copyin.Binary),
	"FORMAT text, DELIMITER ',', NULL 'z'": {Format: copyin.Text, Delimiter: ',', Null: "z"},
	`FORMAT csv, ESCAPE '\', NULL 'N'`:     {Format: copyin.CSV, Delimiter: ',', Quote: '"', Escape: '\\', Null: "N"},
}

func textColumns(names ...string) *scantest.Reader {
	var columns []scantest.Column
	for _, name := range names {
		columns = append(columns, scantest.Typed(name, text.Type))
	}
	return scantest.New(columns...)
}

func read(t *testing.T, r *scantest.Reader, d *copyin.Dialect, data string, readSize int) ([]string, error) {
	return r.Rows(t.Context(), r.Scan(&copyin.Part{Data: scantest.Trickle(data, readSize), File: "f", FirstLine: 1, Dialect: d}))
}

func selectRows(t *testing.T, conn *pgx.Conn, sql string) []string {
	t.Helper()
	result, _ := conn.Query(t.Context(), sql)
	rows, err := pgx.CollectRows(result, func(row pgx.CollectableRow) (string, error) {
		values, err := pgx.RowTo[[]*string](row)
		return scantest.Row(values), err
	})
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func copyOut(t *testing.T, conn *pgx.Conn, sql string) string {
	t.Helper()
	var data bytes.Buffer
	if _, err := conn.PgConn().CopyTo(t.Context(), &data, sql); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func TestAgainstServer(t *testing.T) {
	server := pgtest.Start(t)
	server.Run(t, `SELECT setseed(0.5);
		CREATE FUNCTION noise(size float8) RETURNS text VOLATILE RETURN CASE WHEN random() < 0.9 THEN coalesce((
			SELECT string_agg(substr(E'abcdefghijklN.,"é\\\t\n\r', 1 + floor(random() ^ 2 * 21)::int, 1), '')
			FROM generate_series(1, size::int)), '') END;
		CREATE TABLE t AS SELECT noise(random() * 4) a, noise(random() ^ 9 * 200) b, noise(CASE i WHEN 700 THEN 70000 ELSE 2 END) c
			FROM generate_series(1, 1500) i;
		INSERT INTO t SELECT i, 'plain', repeat('x', i % 90) FROM generate_series(1, 1500) i;
		CREATE UNLOGGED TABLE two (a text, b text)`)
	conn := server.Connect(t)
	t.Run("output", func(t *testing.T) { testOutput(t, conn) })
	t.Run("verdicts", func(t *testing.T) { testVerdicts(t, conn) })
	t.Run("encoding", func(t *testing.T) {
		r, data := textColumns("a", "b", "c"), copyOut(t, conn, "COPY t TO STDOUT (ENCODING 'WIN1252')")
		got, err := r.Rows(t.Context(), r.Scan(&copyin.Part{Data: strings.NewReader(data), Encoding: eval.Win1252}))
		if err != nil || !slices.Equal(got, selectRows(t, conn, "SELECT ARRAY[a, b, c] FROM t")) {
			t.Errorf("rows differ, or %v", err)
		}
	})
}

func testOutput(t *testing.T, conn *pgx.Conn) {
	all, some := selectRows(t, conn, "SELECT ARRAY[a, b, c] FROM t"), selectRows(t, conn, "SELECT ARRAY[c, a] FROM t")
	slices.Sort(some)
	for options, d := range dialects {
		data := copyOut(t, conn, "COPY t TO STDOUT ("+options+")")
		variants := []string{data}
		if d.Format == copyin.Text {
			variants = append(variants, strings.ReplaceAll(data+"\\.\n\n", "\n", "\r\n"), strings.ReplaceAll(data, "\n", "\r"))
		}
		for i, data := range variants {
			for _, size := range []int{7, 1000, len(data)} {
				if got, err := read(t, textColumns("a", "b", "c"), d, data, size); err != nil || !slices.Equal(got, all) {
					t.Errorf("%s, variant %d, reads of %d: rows differ, or %v", options, i, size, err)
				}
			}
			r := textColumns("a", "b", "c")
			r.Request.Wanted, r.Request.Workers, r.Request.BufferSize = []int{2, 0}, 3, 64<<10
			got, err := read(t, r, d, data, len(data))
			slices.Sort(got)
			if err != nil || !slices.Equal(got, some) {
				t.Errorf("%s, variant %d, three workers: rows differ, or %v", options, i, err)
			}
		}
		r := textColumns()
		if got, err := read(t, r, d, copyOut(t, conn, "COPY (SELECT FROM t) TO STDOUT ("+options+")"), 100); err != nil || len(got) != len(all) {
			t.Errorf("%s, no columns: %d rows, %v", options, len(got), err)
		}
	}
}

// testVerdicts gives the same nearly valid data to COPY FROM and to a scan.
func testVerdicts(t *testing.T, conn *pgx.Conn) {
	forced := copyin.NewDialect(copyin.CSV)
	forced.ForceNull, forced.ForceNotNull = []string{"a", "b"}, []string{"b"}
	cases := map[string]*copyin.Dialect{"FORMAT csv, FORCE_NULL (a, b), FORCE_NOT_NULL (b)": forced}
	for options, d := range dialects {
		if d.Format != copyin.Binary {
			cases[options] = d
		}
	}
	pieces := []string{"z", "N", `\N`, `""`, `"N"`, `"`, `\`, `\\`, `\x4`, `\x`, `\101`, `\0`, `\303\251`, `\777`, `\b`, "é", "\xe9", " ", "\"x\ny,\"", "\\\n", ",", "\t", "\rx"}
	for options, d := range cases {
		random := rand.New(rand.NewPCG(5, 6))
		field := func() (field string) {
			for range random.IntN(3) {
				field += pieces[random.IntN(len(pieces))]
			}
			return field
		}
		for range 300 {
			data := fmt.Sprintf("x%[1]cy\n%[2]s%[1]c%[3]s\nx%[1]cy\n", d.Delimiter, field(), field())
			if _, err := conn.Exec(t.Context(), "DELETE FROM two"); err != nil {
				t.Fatal(err)
			}
			_, verdict := conn.PgConn().CopyFrom(t.Context(), strings.NewReader(data), "COPY two FROM STDIN ("+options+")")
			want := selectRows(t, conn, "SELECT ARRAY[a, b] FROM two")
			for _, size := range []int{1, len(data)} {
				got, err := read(t, textColumns("a", "b"), d, data, size)
				refusal, refused := errors.AsType[*pgconn.PgError](verdict)
				// Of two faults, the server names a bad encoding or a carriage return first.
				comesFirst := refused && (refusal.Code == "22021" || strings.Count(data, `"`) > 0 && strings.Contains(data, "\r"))
				if refused != (err != nil) || !refused && !slices.Equal(got, want) ||
					refused && !comesFirst && !strings.Contains(err.Error(), refusal.Message) {
					t.Errorf("%s, %q in reads of %d: got %q, %v; want %q, %v", options, data, size, got, err, want, verdict)
				}
			}
		}
	}
}
