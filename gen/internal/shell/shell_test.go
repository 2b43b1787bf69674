package shell

import (
	"slices"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/gen/internal/driver"
)

func TestSplitting(t *testing.T) {
	for script, want := range map[string][]string{
		"a; b;; -- c;\n/* d;\n; */ e": {"a", "b", "e"},
		"a ';\n\\q\n' $x$;\n$x$; b":   {"a ';\n\\q\n' $x$;\n$x$", "b"},
		"a\n\\x on\nb \\g\n\\gx":      {`\x on`, "a\n\nb", ""},
		"a \\r\nb; \\d \"c;\"":        {"b", `\d "c;"`},
		"a 'open;":                    {"a 'open;"},
	} {
		var s splitter
		var pieces []piece
		for line := range strings.SplitSeq(script, "\n") {
			pieces = append(pieces, s.add(line)...)
		}
		var got []string
		for _, p := range append(pieces, s.rest()...) {
			got = append(got, p.text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", script, got, want)
		}
	}
}

func TestCompletion(t *testing.T) {
	const sample = "../../../examples/shop/shop.sql"
	source, err := driver.Source{Location: sample, Flags: driver.NewFlags()}.Attach([]string{"old=" + sample})
	if err != nil {
		t.Fatal(err)
	}
	session, err := driver.OpenSession(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	for text, want := range map[string]string{ // a bar marks the cursor
		"sel|": "select", `\t|`: `\timing`, `\d S|`: "sales stores", `\i spl|`: "split.go",
		"TABLE old.s|":                              "old.sales old.stores",
		"SELECT 1 FROM sales,\n p|":                 "products",
		"SELECT (c|":                                "category city coupon",
		"SELECT id, c| FROM stores":                 "city",
		"SELECT s.| FROM sales, old.stores AS s":    "s.city s.id s.opened",
		"SELECT 1 FROM sales s JOIN stores ON s.c|": "s.coupon",
	} {
		before, after, _ := strings.Cut(text, "|")
		if _, got := (&shell{session: session}).complete(t.Context(), before, after); strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %s", text, got, want)
		}
	}
}
