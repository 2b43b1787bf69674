package dump

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/table/fields"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func public(name string) table.Name { return table.Name{Schema: "public", Table: name} }

// stored is a table as the server has it.
type stored struct {
	name    table.Name
	columns []string // not the generated ones
	rows    []string // its descendants' too, sorted
}

type shop struct {
	*pgtest.Server
	tables []stored
}

func startShop(t *testing.T, install pgtest.Installation) *shop {
	s := &shop{Server: install.Start(t)}
	s.Run(t, string(must(os.ReadFile("testdata/shop.sql"))))
	s.tables = s.ask(t)
	return s
}

func (s *shop) ask(t *testing.T) (tables []stored) {
	conn := s.Connect(t)
	defer conn.Close(t.Context())
	for list := must(conn.Query(t.Context(), `
		SELECT nspname, relname, array(SELECT attname::text FROM pg_attribute
			WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND coalesce(to_jsonb(pg_attribute)->>'attgenerated', '') = '' ORDER BY attnum)
		FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
		WHERE relkind IN ('r', 'p') AND c.oid >= 16384 ORDER BY 1 DESC, 2 DESC`)); list.Next(); {
		var next stored
		if err := list.Scan(&next.name.Schema, &next.name.Table, &next.columns); err != nil {
			t.Fatal(err)
		}
		tables = append(tables, next)
	}
	for i, next := range tables {
		var columns []string
		for _, name := range next.columns {
			columns = append(columns, pgx.Identifier{name}.Sanitize())
		}
		query := "SELECT " + strings.Join(columns, ",") + " FROM " + pgx.Identifier{next.name.Schema, next.name.Table}.Sanitize()
		for _, row := range must(conn.PgConn().Exec(t.Context(), query).ReadAll())[0].Rows {
			tables[i].rows = append(tables[i].rows, showRow(len(row), func(i int) (string, bool) { return string(row[i]), row[i] == nil }))
		}
		slices.Sort(tables[i].rows)
	}
	return tables
}

func (s *shop) table(name string) stored {
	return s.tables[slices.IndexFunc(s.tables, func(t stored) bool { return t.name.Table == name })]
}

func showRow(width int, field func(int) (value string, null bool)) (row string) {
	for i := range width {
		if value, null := field(i); null {
			row += "NULL "
		} else {
			row += strconv.Quote(value) + " "
		}
	}
	return row
}

// output runs pg_dump or pg_dumpall with its output going to a pipe.
func (s *shop) output(t *testing.T, program string, args ...string) []byte {
	t.Helper()
	cmd := exec.Command(s.Program(program), append([]string{"-d", s.URL("postgres")}, args...)...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if strings.Contains(stderr.String(), "this build does not support") {
		t.Skip(&stderr)
	}
	if err != nil {
		t.Fatalf("%s %s: %v: %s", program, args, err, &stderr)
	}
	return output
}

// dump runs pg_dump into a file or folder.
func (s *shop) dump(t *testing.T, args ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "dump")
	if s.Major >= 10 {
		args = append(args, "--no-sync")
	}
	s.output(t, "pg_dump", append(args, "-f", path)...)
	return path
}

func save(t *testing.T, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "dump")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func begin(ctx context.Context, source table.Source, tables ...stored) (table.Snapshot, error) {
	query := &table.Query{Budget: memory.NewBudget(64 << 20)}
	for _, next := range tables {
		query.Tables = append(query.Tables, next.name)
	}
	return source.Begin(ctx, query)
}

// query scans tables in turn, as one query, and returns them with the rows found.
func query(ctx context.Context, source table.Source, tables ...stored) (found []stored, err error) {
	snapshot, err := begin(ctx, source, tables...)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, snapshot.Close()) }()
	for _, next := range tables {
		next.rows, err = scan(ctx, snapshot, next, func() {})
		if err != nil {
			return nil, err
		}
		found = append(found, next)
	}
	return found, nil
}

func scan(ctx context.Context, snapshot table.Snapshot, wanted stored, onBatch func()) (rows []string, err error) {
	root, err := snapshot.Lookup(ctx, wanted.name)
	if err != nil {
		return nil, err
	}
	request := &table.Request{Table: &table.Table{Name: wanted.name}, Settings: snapshot.Settings(), Workers: 1, BufferSize: 64 << 10}
	for i, name := range wanted.columns {
		request.Table.Columns = append(request.Table.Columns, table.Expected{Name: name, Type: text.Type, Modifier: -1})
		request.Wanted = append(request.Wanted, i)
	}
	request.Relations = []*table.Relation{root}
	for i := 0; i < len(request.Relations); i++ {
		for _, child := range request.Relations[i].Children {
			if !slices.Contains(request.Relations, child) {
				request.Relations = append(request.Relations, child)
			}
		}
	}
	opened, err := snapshot.Open(ctx, request)
	if err != nil {
		return nil, err
	}
	_, err = opened.Work(ctx, &table.Deformers{Flush: onBatch, Text: func(c *fields.Text) {
		for c.Next() {
			rows = append(rows, showRow(len(wanted.columns), func(i int) (string, bool) { return c.Field(i), c.Null(i) }))
		}
	}})
	slices.Sort(rows)
	return rows, cmp.Or(err, opened.Close())
}

// opener opens one dump in one way.
type opener func(ctx context.Context) (table.Source, error)

func fromFile(path, database string) opener {
	return func(ctx context.Context) (table.Source, error) { return Open(ctx, path, database) }
}

func fromStream(content []byte, database string) opener {
	return func(ctx context.Context) (table.Source, error) {
		return Read(ctx, "stream", bytes.NewReader(content), database)
	}
}

func (open opener) read(ctx context.Context, tables ...stored) ([]stored, error) {
	source, err := open(ctx)
	if err != nil {
		return nil, err
	}
	found, err := query(ctx, source, tables...)
	return found, errors.Join(err, source.Close())
}

func (open opener) expect(t *testing.T, tables ...stored) {
	t.Helper()
	found, err := open.read(t.Context(), tables...)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range tables {
		if !slices.Equal(found[i].rows, want.rows) {
			t.Errorf("%s:\n got %.2000s\nwant %.2000s", want.name, strings.Join(found[i].rows, "| "), strings.Join(want.rows, "| "))
		}
	}
}

func (open opener) expectError(t *testing.T, message string, tables ...stored) {
	t.Helper()
	if _, err := open.read(t.Context(), tables...); err == nil || !strings.Contains(err.Error(), message) {
		t.Errorf("got error %v, want one with %q", err, message)
	}
}

func (open opener) ddl(t *testing.T) string {
	t.Helper()
	source := must(open(t.Context()))
	defer source.Close()
	return must(source.DDL(t.Context()))
}
