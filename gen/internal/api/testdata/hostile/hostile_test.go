package hostile

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/runtime/pg"
	"github.com/pgspecialize/specialize/runtime/source"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestNamesStayText(t *testing.T) {
	server := pgtest.Start(t)
	labels := server.Run(t, string(must(os.ReadFile("schema.sql")))+`
		INSERT INTO hostile ("func", "`+"`"+`") SELECT 1, unnest(enum_range(NULL::"type"));
		SELECT to_json(enum_range(NULL::"type"));`)
	var want []Type
	must(0, json.Unmarshal([]byte(labels), &want))
	dump := filepath.Join(t.TempDir(), "dump")
	must(exec.Command(server.Program("pg_dump"), "-f", dump, server.URL("postgres")).Output())
	must(0, server.Stop())

	for _, path := range []string{dump, server.DataDir} {
		db := must(source.Open(t.Context(), path))
		defer db.Close()
		var got []Type
		for row, err := range All(t.Context(), db) {
			fields := reflect.ValueOf(must(row, err))
			got = append(got, fields.Field(3).Interface().(pg.Null[Type]).V)

			var object map[string]any
			must(0, json.Unmarshal(must(json.Marshal(row)), &object))
			if len(object) != fields.NumField() {
				t.Fatalf("%d fields have the JSON keys of %v", fields.NumField(), object)
			}
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
		if row := must(Func(t.Context(), db)); row.Func_2 != 1 || row.Count != int64(len(want)) || row.Count_2 != 0 {
			t.Errorf("got %+v", row)
		}
	}
}

func TestParametersHideNothing(t *testing.T) {
	got := must(Params(t.Context(), source.Tables(), 1, 2, 4, 8, 16, 32, 64, 128, 256, "a", "b", pg.ArrayOf("c"), "d", "e", "f", TypeAB))
	if text, want := string(must(json.Marshal(got))), `{"sum":511,"joined":"ab{c}def","label":"a\"b"}`; text != want {
		t.Errorf("got %s, want %s", text, want)
	}
}
