package check_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/check"
	"github.com/pgspecialize/specialize/gen/internal/ddl"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
	"github.com/pgspecialize/specialize/internal/pgtest/recorded"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

func readFile(t testing.TB, name string) *diag.File {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return &diag.File{Name: name, Text: string(text)}
}

func schema(t testing.TB, more ...*diag.File) *catalog.Catalog {
	t.Helper()
	cat, err := ddl.Build(append([]*diag.File{readFile(t, "schema.sql")}, more...), ddl.Options{Describe: check.Describe})
	if err != nil {
		t.Fatal(err)
	}
	return cat
}

// statement checks sql, and that the result keeps the promises of package ir.
func statement(t testing.TB, cat *catalog.Catalog, sql string) (*ir.Query, error) {
	t.Helper()
	query, err := check.Statement(cat, &diag.File{Name: "q.sql", Text: sql}, check.Options{})
	if err == nil {
		verify(t, query)
	}
	return query, err
}

// oracle describes statements both ways.
type oracle struct {
	session *recorded.Session
	cat     *catalog.Catalog
	types   map[uint32]string
}

func TestAgainstServer(t *testing.T) {
	o := oracle{session: recorded.Open(t), cat: schema(t)}
	o.session.Run(t, readFile(t, "schema.sql").Text)
	o.session.Scan(t, &o.types, "SELECT json_object_agg(oid, format_type(oid, NULL) ORDER BY oid) FROM pg_type")
	for _, file := range []string{"expressions.sql", "queries.sql", "tpch.sql"} {
		t.Run(file, func(t *testing.T) {
			for _, s := range sqlparse.Split(readFile(t, file)) {
				got, want := o.ours(t, s.Text), o.theirs(t, s.Text)[0]
				message, failed := strings.CutPrefix(want, "error: ")
				if got != want && (!failed || !strings.Contains(got, message)) {
					t.Errorf("%s: %s\n got %s\nwant %s", s.Pos, s.Text, got, want)
				}
				if !failed && !strings.Contains(s.Text, "$") {
					o.compareModifiers(t, s)
				}
			}
		})
	}
	t.Run("sweep", o.sweep)
}

func (o oracle) ours(t *testing.T, sql string) string {
	query, err := statement(t, o.cat, sql)
	if err != nil {
		return "error: " + err.Error()
	}
	var parts []string
	for _, output := range query.Output {
		parts = append(parts, output.Name+" "+output.Column.Type.String())
	}
	for _, param := range query.Params {
		parts = append(parts, "$ "+param.Type.String())
	}
	return strings.Join(parts, ", ")
}

func (o oracle) theirs(t *testing.T, statements ...string) []string {
	return o.session.AskEach(t, statements, func(conn *pgx.Conn, statements []string) (descriptions []string) {
		for _, sql := range statements {
			descriptions = append(descriptions, o.describe(t, conn, sql))
		}
		return descriptions
	})
}

func (o oracle) describe(t *testing.T, conn *pgx.Conn, sql string) string {
	description, err := conn.PgConn().Prepare(t.Context(), "", sql, nil)
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return "error: " + failure.Message
	} else if err != nil {
		t.Fatal(err)
	}
	var parts []string
	for _, field := range description.Fields {
		parts = append(parts, field.Name+" "+o.types[field.DataTypeOID])
	}
	for _, oid := range description.ParamOIDs {
		parts = append(parts, "$ "+o.types[oid])
	}
	return strings.Join(parts, ", ")
}

// compareModifiers checks the columns that CREATE TABLE AS would get.
func (o oracle) compareModifiers(t *testing.T, s sqlparse.Statement) {
	tree, origin, parseErr := s.Parse()
	columns, checkErr := check.Describe(o.cat, &catalog.Table{View: &catalog.View{Query: catalog.Syntax{Node: tree, Origin: origin}}})
	if err := errors.Join(parseErr, checkErr); err != nil {
		t.Fatal(err)
	}
	modifiers := o.session.Ask(t, "modifiers of "+s.Text, func(conn *pgx.Conn) (modifiers []string) {
		description, err := conn.PgConn().Prepare(t.Context(), "", s.Text, nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, field := range description.Fields {
			modifiers = append(modifiers, fmt.Sprint(field.TypeModifier))
		}
		return modifiers
	})
	for i, want := range modifiers {
		if got := fmt.Sprint(columns[i].Type.Modifier); got != want {
			t.Errorf("%s: column %d has modifier %s, want %s", s.Pos, i+1, got, want)
		}
	}
}

// sweep tries every function, operator and cast on all types. Whatever is
// accepted here, the server must accept with the same result type.
func (o oracle) sweep(t *testing.T) {
	operands, casts := []string{"NULL", "$1"}, []string{}
	for _, column := range o.cat.Table("", "typed").Columns {
		operands, casts = append(operands, column.Name), append(casts, "%s::"+column.Type.String())
	}
	var statements, descriptions []string
	try := func(format string, complete bool, args ...any) {
		sql := "SELECT " + fmt.Sprintf(format, args...) + " FROM typed"
		got := o.ours(t, sql)
		failed := strings.HasPrefix(got, "error: ")
		lateOnServer := strings.Contains(got, "could not identify") // it finds that out only when it runs
		if failed && (!complete || lateOnServer || strings.Contains(got, "not supported")) {
			return
		}
		statements, descriptions = append(statements, sql), append(descriptions, got)
	}
	for _, a := range operands {
		for _, format := range casts {
			try(format, true, a)
		}
		for kind := sqltype.Bool; kind <= sqltype.JSONB; kind++ {
			try(`"%s"(%s)`, false, kind.Describe().Name, a)
		}
		for _, b := range operands {
			for _, format := range []string{"%s < %s", "coalesce(%s, %s)", "nullif(%s, %s)"} {
				try(format, true, a, b)
			}
		}
	}
	for _, name := range builtin.Names() {
		for _, args := range o.candidates(name, operands) {
			switch {
			case !builtin.IsOperator(name):
				if strings.HasPrefix(name, "percentile") {
					try("%s(0.5) WITHIN GROUP (ORDER BY %s)", false, name, args[1])
				}
				if name == "mode" {
					try("mode() WITHIN GROUP (ORDER BY %s)", false, args[0])
				}
				try(`"%s"(%s)`, false, name, strings.Join(args, ", "))
			case len(args) == 1:
				try("%s %s", false, name, args[0])
			default:
				try("%s %s %s", false, args[0], name, args[1])
			}
		}
	}
	for i, want := range o.theirs(t, statements...) {
		if got := descriptions[i]; got != want && (!strings.HasPrefix(got, "error: ") || !strings.HasPrefix(want, "error: ")) {
			t.Errorf("%s: got %s, want %s", statements[i], got, want)
		}
	}
	t.Logf("%d expressions compared", len(statements))
}

// candidates returns the lists of operands that resolve for name, which spares
// parsing the many that do not. Past the second, operands are left unknown.
func (o oracle) candidates(name string, operands []string) (lists [][]string) {
	const maxArgs = 7
	takesAny := strings.Contains(strings.Join(builtin.Signatures(name), ""), " any)")
	add := func(args ...string) {
		types := make([]sqltype.Type, len(args))
		for i, arg := range args {
			if column := o.cat.Table("", "typed").Column(arg); column != nil {
				types[i] = column.Type
			}
		}
		if f, err := builtin.Resolve(name, types...); err != nil || slices.ContainsFunc(append(f.Args, f.Result), isExtension) {
			return
		}
		// Where any type will do, a few lists say all, and a parameter that the server cannot type is text.
		if !takesAny || !slices.Contains(args, "$1") && (len(args) == 1 || len(args) == 2 && args[1] == "NULL") {
			lists = append(lists, args)
		}
	}
	add()
	for _, a := range operands {
		add(a)
		for _, b := range operands {
			for rest := range maxArgs - 1 {
				add(append([]string{a, b}, slices.Repeat([]string{"NULL"}, rest)...)...)
			}
		}
	}
	return lists
}

func isExtension(t sqltype.Type) bool { return t.Has(sqltype.Extension) }
