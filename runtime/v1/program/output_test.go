package program

import (
	"bytes"
	"encoding/hex"
	"io"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/jsonb"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

// printed returns the output for values and then a NULL, numbered if there are two columns.
func printed(t *testing.T, format format, columns []Column, values []string) string {
	t.Helper()
	var buffer bytes.Buffer
	out, env := newOutput(&buffer, format, columns), &eval.Env{}
	for i := range len(values) + 1 {
		if len(columns) == 2 {
			out.Integer(int64(i + 1))
		}
		if i < len(values) {
			Field(out, env, text.Type, values[i])
		} else {
			out.Null()
		}
		out.EndRow()
	}
	if err := out.finish(); err != nil {
		t.Fatal(err)
	}
	return buffer.String()
}

func rowsOf(values []string) string {
	var items []string
	for _, value := range values {
		items = append(items, "convert_from('\\x"+hex.EncodeToString([]byte(value))+"', 'UTF8')")
	}
	return "unnest(ARRAY[" + strings.Join(items, ",") + ", NULL]) WITH ORDINALITY u(v, n)"
}

func TestFormatsMatchServer(t *testing.T) {
	server := pgtest.Start(t)
	values := []string{"", `\.`, `\N`, " a ", `"a""b",`, "é日本", strings.Repeat("long\t\"", 30_000)}
	for c := range rune(127) {
		values = append(values, "a"+string(c+1), "a long value"[:7+c%5]+string(c+1)+"that goes on"[:c%12])
	}
	two := []Column{{Name: "n", RightAlign: true}, {Name: `a,"b"`}}
	both, one := `SELECT n, v AS "a,""b""" FROM `+rowsOf(values), "SELECT v FROM "+rowsOf(values)
	for script, got := range map[string]string{
		"COPY (" + both + ") TO STDOUT":            printed(t, copyFormat, two, values),
		"COPY (" + both + ") TO STDOUT CSV HEADER": printed(t, csvFormat, two, values),
		"COPY (" + one + ") TO STDOUT CSV HEADER":  printed(t, csvFormat, []Column{{Name: "v"}}, values),
		"SELECT to_json(q) FROM (" + both + ") q":  printed(t, jsonFormat, two, values),
	} {
		if diff := cmp.Diff(server.Run(t, script), got); diff != "" {
			t.Errorf("...%s (-server +ours):\n%.2000s", script[len(script)-30:], diff)
		}
	}

	values = []string{"plain", "日本語日本語", "e\u0301"}
	psql := exec.Command(server.Program("psql"), "-X", server.URL("postgres")+"&client_encoding=UTF8",
		"-c", "SELECT n AS number, v FROM "+rowsOf(values))
	want, err := psql.Output()
	if err != nil {
		t.Fatal(err)
	}
	got := printed(t, tableFormat, []Column{{Name: "number", RightAlign: true}, {Name: "v"}}, values)
	trimmed := cmp.Transformer("lines", func(s string) (lines [][]byte) {
		for line := range bytes.Lines(bytes.TrimRight([]byte(s), "\n")) {
			lines = append(lines, bytes.TrimRight(line, " \n"))
		}
		return lines
	})
	if !cmp.Equal(string(want), got, trimmed) {
		t.Errorf("got:\n%s\npsql prints:\n%s", got, want)
	}
}

func TestEachRowTakesOneLine(t *testing.T) {
	for format, want := range map[format]string{jsonFormat: "{\"j\":[1, 2]}\n", tableFormat: "    j\n---------\n [1,\\n2]\n(1 row)\n"} {
		var buffer bytes.Buffer
		out := newOutput(&buffer, format, []Column{{Name: "j"}})
		Field(out, &eval.Env{}, jsonb.TextType, "[1,\n2]")
		out.EndRow()
		if err := out.finish(); err != nil || buffer.String() != want {
			t.Errorf("got %q, %v", &buffer, err)
		}
	}
}

func TestRowsStreamWithoutAllocating(t *testing.T) {
	for i, name := range formatNames {
		out, env := newOutput(io.Discard, format(i), []Column{{Name: "n", RightAlign: true}, {Name: "v"}}), &eval.Env{}
		allocations := testing.AllocsPerRun(3, func() {
			for i := range int32(20_000) {
				Field(out, env, arith.Int4Type, i)
				Field(out, env, text.Type, "a\t\"b\"")
				out.EndRow()
			}
		})
		if allocations > 0 || cap(out.buffer) > 2*writeSize {
			t.Errorf("%s: %v allocations, and a buffer of %d bytes", name, allocations, cap(out.buffer))
		}
	}
}

func TestProgressShowsOnlyOnLongRuns(t *testing.T) {
	var terminal bytes.Buffer
	start := time.Now()
	bar := newScanProgress(&terminal, start)
	bar.update(start.Add(quietTime/2), 1<<20, 80<<20)
	bar.Erase()
	bar.update(start.Add(2*time.Second), 20<<20, 80<<20)
	bar.update(start.Add(4*time.Second), 40<<20, -1)
	bar.Erase()
	const eraseLine = "\r\x1b[K"
	want := eraseLine + "[======                  ] 20MB of 80MB  10MB/s  6s left" + eraseLine + "40MB  10MB/s" + eraseLine
	if terminal.String() != want {
		t.Errorf("got %q", &terminal)
	}
}
