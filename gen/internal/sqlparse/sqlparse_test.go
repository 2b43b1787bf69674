package sqlparse

import (
	"slices"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/gen/internal/diag"
)

var scripts = map[string][]string{
	"\uFEFFa;;\r\nb -- c;\r\n; /* d; /* e; */ ; */ f":       {"a", "b", "f"},
	`a ';' ";""" E'\';' '\'; b`:                             {`a ';' ";""" E'\';' '\'`, "b"},
	"a $$;$$ $x$ $$; $x$; b$x$ $1; c":                       {"a $$;$$ $x$ $$; $x$", "b$x$ $1", "c"},
	"\\restrict it's\na\n\\echo ;\nb; c \\gset\nd":          {"a\n       \nb", "c", "d"},
	"COPY t FROM stdin;\r\nit's;\r\n\\.\r\na":               {"COPY t FROM stdin", "a"},
	"\\copy t from STDIN\nit's;\n\\.\na":                    {"a"},
	"CREATE RULE r AS ON INSERT TO t DO (a; b); c":          {"CREATE RULE r AS ON INSERT TO t DO (a; b)", "c"},
	"CREATE TABLE t (begin atomic; BEGIN; END":              {"CREATE TABLE t (begin atomic", "BEGIN", "END"},
	"CREATE FUNCTION f BEGIN ATOMIC CASE END; t.end; END;a": {"CREATE FUNCTION f BEGIN ATOMIC CASE END; t.end; END", "a"},
}

func split(text string) []Statement { return Split(&diag.File{Name: "f.sql", Text: text}) }

func TestSplit(t *testing.T) {
	for script, want := range scripts {
		var got []string
		for _, statement := range split(script) {
			got = append(got, statement.Text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", script, got, want)
		}
	}
}

func TestErrorsHavePositions(t *testing.T) {
	for script, want := range map[string]string{
		"SELECT 1;\nSELECT 'é€', FROM t":                 `f.sql:2:14: syntax error at or near "FROM"`,
		"SELECT * FROM (SELECT a FROM (SELECT 1 +) u) t": `f.sql:1:41: syntax error at or near ")"`,
		"SELECT (1;":      "f.sql:1:10: syntax error at end of input",
		"SELECT 'a\nb; c": `f.sql:1:8: unterminated quoted string at or near "'a..."`,
		"SELECT '\x00'":   `f.sql:1:9: invalid byte sequence for encoding "UTF8": 0x00`,
		"SELECT '\xe9'":   `f.sql:1:9: invalid byte sequence for encoding "UTF8": 0xe9`,
	} {
		statements := split(script)
		if _, _, err := statements[len(statements)-1].Parse(); err == nil || err.Error() != want {
			t.Errorf("%q: got %v, want %s", script, err, want)
		}
	}
}

func TestDepthIsBounded(t *testing.T) {
	for _, shape := range [][3]string{
		{"", "1", "+1"}, {"(", "1", ")"}, {"NOT ", "true", ""}, {"", "1", "::int"}, {"(SELECT ", "1", ")"},
		{"", "1,2", " UNION SELECT 1,2"}, {"", "1 FROM t", " JOIN t ON a AND b"}, {"CASE WHEN a THEN ", "1", " END"},
		{"", "1", " BETWEEN 1 AND 2 IS NULL"}, {"f(1,", "1", ")"},
	} {
		parse := func(n int) error {
			_, _, err := split("SELECT " + strings.Repeat(shape[0], n) + shape[1] + strings.Repeat(shape[2], n))[0].Parse()
			return err
		}
		if err := parse(300); err != nil {
			t.Errorf("%q: %v", shape, err)
		}
		if err := parse(100_000); err == nil || !strings.Contains(err.Error(), "too complex") {
			t.Errorf("%q: got %v", shape, err)
		}
	}
	deepest := "SELECT " + strings.Repeat("NOT ", maxDepth-2) + "true"
	wide := "SELECT a IN (1" + strings.Repeat(",1", 10_000) + ")" + strings.Repeat(" OR a BETWEEN 1 AND 2", 5000)
	for _, sql := range []string{deepest, wide} {
		if _, _, err := split(sql)[0].Parse(); err != nil {
			t.Error(err)
		}
	}
}

func FuzzSplit(f *testing.F) {
	for script := range scripts {
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		end := 0
		for _, statement := range split(script) {
			if statement.Pos.Offset < end {
				t.Fatal("statements overlap")
			}
			end = statement.Pos.Offset + len(statement.Text)
			if _, _, err := statement.Parse(); err != nil && !strings.HasPrefix(err.Error(), "f.sql:") {
				t.Fatal(err)
			}
		}
	})
}
