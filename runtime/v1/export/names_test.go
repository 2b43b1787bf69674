package export

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/whole"
)

func TestFileNames(t *testing.T) {
	var tables []*whole.Table
	var want []string
	for _, c := range [][3]string{
		{"public", "Größe 2", "public.Größe 2"},
		{"..", "../x", "%2E%2E.%2E%2E%2Fx"},
		{"a.b", "c", "a%2Eb.c"},
		{"a", "b.c", "a.b%2Ec"},
		{"a", "b%2Ec", "a.b%252Ec"},
		{"a", "\x1b\n\u202e\xff", "a.%1B%0A%E2%80%AE%FF"},
		{"s", "orders", "s.orders"},
		{"s", "Orders", "s.%4Frders"},
		{"nul", "t", "%6Eul.t"},
		{"-rf", "t", "%2Drf.t"},
	} {
		tables, want = append(tables, &whole.Table{Name: table.Name{Schema: c[0], Table: c[1]}}), append(want, c[2]+".csv")
	}
	if diff := cmp.Diff(want, fileNames(tables, ".csv")); diff != "" {
		t.Error(diff)
	}
}

func TestLongFileNames(t *testing.T) {
	long := strings.Repeat("/", 62)
	names := fileNames([]*whole.Table{{Name: table.Name{Schema: long, Table: long + "a"}}, {Name: table.Name{Schema: long, Table: long + "b"}}}, ".parquet")
	if names[0] == names[1] || len(names[0]) > 255 {
		t.Errorf("got %q", names)
	}
}
