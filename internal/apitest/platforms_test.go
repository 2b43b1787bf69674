package apitest

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// Type-checking finds what a cross-build would, without compiling the standard library for each platform.
func TestRuntimeSuitsEveryPlatform(t *testing.T) {
	checkout, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	// Of other modules, the declarations are enough.
	parse := func(files *token.FileSet, name string, text []byte) (*ast.File, error) {
		file, err := parser.ParseFile(files, name, text, parser.SkipObjectResolution)
		if err == nil && !strings.HasPrefix(name, checkout+string(filepath.Separator)) {
			for _, declaration := range file.Decls {
				if function, ok := declaration.(*ast.FuncDecl); ok {
					function.Body = nil
				}
			}
		}
		return file, err
	}
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, processor := range []string{"amd64", "arm64"} {
			loaded, err := packages.Load(&packages.Config{
				Mode: packages.LoadAllSyntax &^ packages.NeedTypesInfo, Dir: checkout, ParseFile: parse,
				Env: append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor),
			}, "./runtime/...", "./generated/shop")
			if err != nil || len(loaded) == 0 {
				t.Fatalf("%s/%s: loaded %d packages: %v", system, processor, len(loaded), err)
			}
			for _, p := range loaded {
				for _, err := range p.Errors {
					t.Errorf("%s/%s: %v", system, processor, err)
				}
			}
		}
	}
}
