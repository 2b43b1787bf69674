package script

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/pgspecialize/specialize/internal/sqltext"
)

func split(stream io.Reader, syntax Syntax) (items []string, err error) {
	for r := NewReader(stream, 0, syntax); ; {
		item, err := r.Next()
		if errors.Is(err, io.EOF) {
			return items, nil
		} else if err != nil {
			return items, err
		}
		items = append(items, item)
	}
}

var statements = []string{
	"-- a comment; with 'a quote",
	`\connect "a;b"`,
	`SELECT ';', '''', E'\';', ";""", $1, a$b$;`,
	"SELECT $x$ $$; $x$, $$;$$ /* /* ; */ ; */ -- ;\n;",
	"CREATE RULE r AS ON INSERT TO t DO (SELECT 1; SELECT 2);",
	"CREATE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT CASE WHEN true THEN 1 END; SELECT 2; END;",
	"BEGIN;",
}

func TestStatementsEndAtTheirOwnSemicolons(t *testing.T) {
	got, err := split(iotest.OneByteReader(strings.NewReader(strings.Join(statements, "\n"))), Syntax{})
	if err != nil || !slices.Equal(got, statements) {
		t.Errorf("got %q, %v", got, err)
	}
}

type repeated byte

func (r repeated) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(r)
	}
	return len(p), nil
}

func TestAnEndlessStatementMeetsTheLimit(t *testing.T) {
	_, err := split(io.MultiReader(strings.NewReader("SELECT '"), repeated('a')), Syntax{})
	if err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}

func FuzzSplit(f *testing.F) {
	f.Add(strings.Join(statements, "\n"), false)
	f.Add(`SELECT '\'', 'a\\';`, true)
	f.Fuzz(func(t *testing.T, text string, escapes bool) {
		whole, wholeErr := split(strings.NewReader(text), Syntax{Escapes: escapes})
		trickled, trickledErr := split(iotest.OneByteReader(strings.NewReader(text)), Syntax{Escapes: escapes})
		if !slices.Equal(whole, trickled) || (wholeErr == nil) != (trickledErr == nil) {
			t.Errorf("whole: %q, %v; a byte at a time: %q, %v", whole, wholeErr, trickled, trickledErr)
		}
		for _, item := range whole {
			sqltext.NewCursor(item)
		}
	})
}

func FuzzRows(f *testing.F) {
	f.Add("INSERT INTO s.t (a, b) VALUES\n\t(-1.5e+3, 'a''\\\\\n'),\n\t(NULL, B'1') ON CONFLICT DO NOTHING;\n\n\n", true)
	f.Add("INSERT INTO s.t OVERRIDING SYSTEM VALUE VALUES (true, DEFAULT);\nINSERT INTO s.t DEFAULT VALUES;\n\n\n", false)
	f.Add("COPY s.t (a) FROM stdin;\n\\\\.\n\\N\n\\.\n\n\n", false)
	f.Fuzz(func(t *testing.T, text string, escapes bool) {
		read := func(wrap func(io.Reader) io.Reader) (string, bool) {
			rows, err := NewReader(wrap(strings.NewReader(text)), 0, Syntax{Escapes: escapes}).OnlyRows()
			if err != nil {
				return "", false
			}
			var data strings.Builder
			_, err = io.Copy(&data, wrap(rows))
			return data.String(), err == nil
		}
		whole, wholeOK := read(func(r io.Reader) io.Reader { return r })
		trickled, trickledOK := read(iotest.OneByteReader)
		if wholeOK != trickledOK || wholeOK && whole != trickled {
			t.Errorf("whole: %q, %v; a byte at a time: %q, %v", whole, wholeOK, trickled, trickledOK)
		}
	})
}
