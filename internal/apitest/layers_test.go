package apitest

import (
	"iter"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// layers lists the module's folders from the bottom up. A package belongs to the
// longest folder that holds it. It may import its own folder and those of lower layers.
var layers = [][]string{
	{"internal"},
	{"runtime/internal/fault", "runtime/ring"},
	{"runtime/internal/base"},
	{"runtime/internal/options", "runtime/v1/eval"},
	{"runtime/v1/codec"},
	{"runtime/internal/values"},
	{"runtime/v1"}, // the types and their functions, with runtime/pg
	{"runtime/internal/table"},
	{"runtime/internal/sources", "runtime/internal/operators", "runtime/internal/columnar"},
	{"runtime/internal/supplied", "runtime/internal/whole"},
	{"runtime/source", "runtime/run"},
	{"runtime/v1/engine", "runtime/v1/accum", "runtime/v1/program", "runtime/live", "runtime/s3", "runtime/arrow", "runtime/pgxconv"},
	{"runtime/v1/percentiles", "runtime/v1/export", "runtime/v1/fleet", "runtime/internal/inspector"},
	{"gen"},
}

func placeOf(path string) (layer int, folder string) {
	path = strings.TrimPrefix(path, modulePath+"/")
	if path == "runtime/pg" {
		path = "runtime/v1"
	}
	for i, folders := range layers {
		for _, f := range folders {
			if strings.HasPrefix(path+"/", f+"/") && len(f) > len(folder) {
				layer, folder = i, f
			}
		}
	}
	return layer, folder
}

func TestImportsRunOneWay(t *testing.T) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedImports}, modulePath+"/runtime/...", modulePath+"/internal/...")
	if err != nil || len(loaded) == 0 {
		t.Fatal("cannot load the module: ", err)
	}
	for _, p := range loaded {
		layer, folder := placeOf(p.PkgPath)
		if folder == "" {
			t.Errorf("%s is in no layer", p.PkgPath)
		}
		for path := range p.Imports {
			if below, other := placeOf(path); strings.HasPrefix(path, modulePath) && other != folder && below >= layer {
				t.Errorf("%s must not import %s", p.PkgPath, path)
			}
		}
	}
}

// What the command imports is compiled before anyone's first answer, and is all that has been downloaded by then.
// Only the client of S3 and the library for Parquet are left to be downloaded when they are first needed.
func TestCommandImports(t *testing.T) {
	dependencies := func(patterns ...string) iter.Seq[*packages.Package] {
		loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedImports | packages.NeedDeps | packages.NeedModule, Dir: "../.."}, patterns...)
		if err != nil || len(loaded) == 0 {
			t.Fatal("cannot load the module: ", err)
		}
		return packages.Postorder(loaded)
	}
	downloaded := map[string]bool{}
	for p := range dependencies("./cmd/specialize") {
		if p.PkgPath == "crypto/tls" || p.PkgPath == "github.com/jackc/pgx/v5" || strings.Contains(p.PkgPath, "minio") || strings.Contains(p.PkgPath, "apache") {
			t.Error("the command imports", p.PkgPath)
		}
		if p.Module != nil {
			downloaded[p.Module.Path] = true
		}
	}
	for p := range dependencies("./generated/shop", "./runtime/live") {
		if strings.Contains(p.PkgPath, "spf13") {
			t.Error("a generated package imports", p.PkgPath)
		}
	}
	for p := range dependencies("./runtime/v1/...", "./runtime/internal/inspector/live") {
		if p.Module != nil && !downloaded[p.Module.Path] {
			t.Errorf("a query may need %s, which building the command does not download", p.PkgPath)
		}
	}
}
