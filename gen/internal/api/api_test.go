package api_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"go/build"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pgspecialize/specialize/gen/internal/check"
	"github.com/pgspecialize/specialize/gen/internal/compile"
	"github.com/pgspecialize/specialize/gen/internal/ddl"
	"github.com/pgspecialize/specialize/gen/internal/diag"
)

func inputOf(t *testing.T, name, schema, queries string) compile.Input {
	t.Helper()
	cat, err := ddl.Build([]*diag.File{{Name: "schema.sql", Text: schema}}, ddl.Options{Describe: check.Describe})
	if err != nil {
		t.Fatal(err)
	}
	checked, err := check.Files(cat, []*diag.File{{Name: "queries.sql", Text: queries}}, check.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return compile.Input{Package: name, Sources: []string{"schema.sql", "queries.sql"}, Catalog: cat, Queries: checked}
}

func filesOf(t *testing.T, input compile.Input) map[string][]byte {
	t.Helper()
	files, err := compile.Files(input)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func inputIn(t *testing.T, name string) compile.Input {
	t.Helper()
	return inputOf(t, name, read(t, "testdata", name, "schema.sql"), read(t, "testdata", name, "queries.sql"))
}

// goIn runs the go command in dir as if files were there, with the build tags of this test.
func goIn(t *testing.T, dir string, files map[string][]byte, verb string, args ...string) (string, error) {
	t.Helper()
	scratch, replace := t.TempDir(), map[string]string{}
	for name, text := range files {
		replace[name] = filepath.Join(scratch, filepath.Base(name))
		if err := os.WriteFile(replace[name], text, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replace})
	if err := errors.Join(err, os.WriteFile(filepath.Join(scratch, "overlay"), overlay, 0o600)); err != nil {
		t.Fatal(err)
	}
	args = append([]string{verb, "-overlay", filepath.Join(scratch, "overlay"), "-tags=" + os.Getenv("SPECIALIZE_BUILD_TAGS")}, args...)
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// TestGeneratedPackages runs the tests under testdata on freshly generated code.
func TestGeneratedPackages(t *testing.T) {
	for _, name := range []string{"typed", "hostile"} {
		t.Run(name, func(t *testing.T) {
			if output, err := goIn(t, filepath.Join("testdata", name), filesOf(t, inputIn(t, name)), "test", "-vet=all", "-count=1"); err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
		})
	}
}

// TestFrozenOutput holds the runtime to the output of each released generator.
// Never edit or regenerate that output: if it fails, mend the runtime.
func TestFrozenOutput(t *testing.T) {
	versions, err := filepath.Glob("testdata/frozen/v*")
	if err != nil || len(versions) == 0 {
		t.Fatalf("no frozen output: %v", err)
	}
	for _, dir := range versions {
		if output, err := goIn(t, dir, nil, "test", "-count=1"); err != nil {
			t.Errorf("%s: %v\n%s", dir, err, output)
		}
	}
}

func TestHostileNamesCompileInPrograms(t *testing.T) {
	input := inputIn(t, "hostile")
	input.Program = true
	if output, err := goIn(t, "testdata/hostile", filesOf(t, input), "build"); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

func TestVersionMismatchSaysWhatToDo(t *testing.T) {
	schema := filesOf(t, inputOf(t, "hostile", "", ""))["specialize.schema.go"]
	versions := regexp.MustCompile(`(MaxVersion - )\d+|\d+( - engine)`)
	for version, remedy := range map[string]string{"0": "run go generate", "999": "upgrade it in go.mod"} {
		files := map[string][]byte{"schema.go": versions.ReplaceAll(schema, []byte("${1}"+version+"${2}"))}
		if output, err := goIn(t, "testdata/hostile", files, "build"); err == nil || !strings.Contains(output, remedy) {
			t.Errorf("version %s: got %v: %s\nwant an error that says %q", version, err, output, remedy)
		}
	}
}

func TestEqualInputGivesEqualBytes(t *testing.T) {
	for _, name := range []string{"typed", "hostile"} {
		first := filesOf(t, inputIn(t, name))
		for range 3 {
			if diff := cmp.Diff(first, filesOf(t, inputIn(t, name))); diff != "" {
				t.Fatalf("%s: %s", name, diff)
			}
		}
	}
}

func TestEditingAQueryChangesOnlyItsFile(t *testing.T) {
	const schema = "CREATE TABLE t (a int, b text);"
	const last = "-- name: Last\nSELECT b, sum(a) FROM t WHERE b LIKE 'x%y_' GROUP BY b ORDER BY 2;"
	before := filesOf(t, inputOf(t, "p", schema, "-- name: First\nSELECT a FROM t;\n"+last))
	after := filesOf(t, inputOf(t, "p", schema, "-- name: First\n\nSELECT b, count(*) FROM t WHERE b LIKE 'x%y_' GROUP BY b ORDER BY 2;\n"+last))
	for name, text := range before {
		if changed := !bytes.Equal(text, after[name]); changed != (name == "specialize.query.first.go") {
			t.Errorf("%s: changed is %v", name, changed)
		}
	}
}

func TestFileNamesAreSafeEverywhere(t *testing.T) {
	input := inputIn(t, "hostile")
	files, folded := filesOf(t, input), map[string]bool{}
	context := build.Context{GOOS: "plan9", GOARCH: "386", OpenFile: func(name string) (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(files[name])), nil
	}}
	for name := range files {
		folded[strings.ToLower(name)] = true
		match, err := context.MatchFile("", name)
		if !match || err != nil || strings.HasSuffix(name, "_test.go") || !regexp.MustCompile(`^[\w.-]{1,150}$`).MatchString(name) {
			t.Errorf("%q is not a safe name (%v)", name, err)
		}
	}
	if len(folded) != 1+len(input.Queries) {
		t.Errorf("%d queries have the files %q", len(input.Queries), slices.Sorted(maps.Keys(files)))
	}
}

func TestClashingNamesDoNotDependOnOrder(t *testing.T) {
	fields := func(columns string) []string {
		text := filesOf(t, inputOf(t, "p", "CREATE TABLE t ("+columns+");", ""))["specialize.schema.go"]
		return slices.Sorted(slices.Values(regexp.MustCompile("AB\\w* .*`json.*").FindAllString(string(text), -1)))
	}
	first, second := fields(`a_b int, "a b" int, "A_B" int`), fields(`"A_B" int, a_b int, "a b" int`)
	if len(first) != 3 || !slices.Equal(first, second) {
		t.Errorf("got %q, and reordered %q", first, second)
	}
}

func TestClashingQueryNamesAreReported(t *testing.T) {
	_, err := compile.Files(inputOf(t, "p", "CREATE TABLE t (a int);",
		"-- name: ScanT\nSELECT 1;\n-- name: A\nSELECT 1;\n-- name: ARow\nSELECT 1;"))
	const want = `queries.sql:2:1: query ScanT needs the Go name ScanT, which the scanner of table "public"."t" has: rename the query
queries.sql:6:1: query ARow needs the Go name ARow, which query A has: rename the query`
	if err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
