package apitest

import (
	"bytes"
	"compress/gzip"
	"errors"
	"flag"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/txtar"
)

var release = flag.String("release", "", "make the baseline from the checkout of a release in this `folder`")

// The baseline is source without the bodies of functions, since export data changes with the toolchain.
const baselinePath = "testdata/release.txtar.gz"

// moves gives the new parent of each internal package with exposed types that has moved since the
// release. No user can write their paths, but apidiff knows a type of another package by its path.
var moves = map[string]string{
	"agg": "operators", "exec": "operators", "gather": "operators", "join": "operators",
	"prune": "operators", "record": "operators", "search": "operators", "sorter": "operators",
	"fields": "table", "heap": "table", "ctype": "values",
}

// baseline type-checks the packages of the release as they are imported.
type baseline struct {
	positions *token.FileSet
	files     map[string][]*ast.File // by the paths that the release gave its packages
	checked   api
}

// released returns the baseline's packages, with those that have moved at their present paths.
func released(t *testing.T) api {
	b := baseline{positions: token.NewFileSet(), files: map[string][]*ast.File{}}
	var others []string
	for _, file := range readBaseline(t).Files {
		parsed, err := parser.ParseFile(b.positions, file.Name, file.Data, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		home := path.Join(modulePath, path.Dir(file.Name))
		b.files[home] = append(b.files[home], parsed)
		for _, imported := range parsed.Imports {
			if other := strings.Trim(imported.Path.Value, `"`); !strings.HasPrefix(other, modulePath) {
				others = append(others, other)
			}
		}
	}
	b.checked = loadTypes(t, slices.Compact(slices.Sorted(slices.Values(others)))...)
	all := api{}
	for home := range b.files {
		p, err := b.Import(home)
		if err != nil {
			t.Fatal(err)
		}
		all[p.Path()] = p
	}
	return all
}

func (b baseline) Import(home string) (p *types.Package, err error) {
	if b.checked[home] == nil {
		present := home
		if parent := moves[strings.TrimPrefix(home, runtimePath+"internal/")]; parent != "" {
			present = path.Join(path.Dir(home), parent, path.Base(home))
		}
		config := types.Config{Importer: b, IgnoreFuncBodies: true}
		b.checked[home], err = config.Check(present, b.positions, b.files[home], nil)
	}
	return b.checked[home], err
}

func readBaseline(t *testing.T) *txtar.Archive {
	compressed, err := os.ReadFile(baselinePath)
	if err != nil {
		t.Fatal(err)
	}
	r, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return txtar.Parse(text)
}

// writeBaseline keeps the public packages of a checkout's runtime, and those of its module that they import.
func writeBaseline(t *testing.T, checkout string) {
	const mode = packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps
	loaded, err := packages.Load(&packages.Config{Mode: mode, Dir: checkout}, "./runtime/...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("cannot load the release: ", err)
	}
	var archive txtar.Archive
	for p := range packages.Postorder(slices.DeleteFunc(loaded, func(p *packages.Package) bool { return isInternal(p.PkgPath) })) {
		if folder, isOurs := strings.CutPrefix(p.PkgPath, modulePath+"/"); isOurs {
			for _, file := range p.GoFiles {
				archive.Files = append(archive.Files, txtar.File{Name: path.Join(folder, filepath.Base(file)), Data: declarations(t, file)})
			}
		}
	}
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	_, err = w.Write(txtar.Format(&archive))
	if err := errors.Join(err, w.Close(), os.WriteFile(baselinePath, compressed.Bytes(), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func declarations(t *testing.T, name string) []byte {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, name, nil, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	ast.Inspect(file, func(node ast.Node) bool {
		if body, ok := node.(*ast.BlockStmt); ok {
			*body = ast.BlockStmt{}
		}
		return true
	})
	var text bytes.Buffer
	if err := format.Node(&text, positions, file); err != nil {
		t.Fatal(err)
	}
	return text.Bytes()
}
