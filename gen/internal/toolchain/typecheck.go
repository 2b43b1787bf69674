package toolchain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/pgspecialize/specialize/gen/internal/gocode"
)

// TypeCheck checks generated files against the runtime that the module around
// dir requires. Of the user's own files in dir it checks only the names: they may
// well use what is about to be generated, or what is about to go.
func TypeCheck(ctx context.Context, dir string, files map[string][]byte) error {
	if _, err := find(); err != nil {
		return err
	}
	positions := token.NewFileSet()
	var trees []*ast.File
	imports := importer{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		tree, err := parser.ParseFile(positions, filepath.Join(dir, name), files[name], parser.SkipObjectResolution)
		if err != nil {
			return fmt.Errorf("internal error: generated code does not parse: %w", err)
		}
		trees = append(trees, tree)
		for _, spec := range tree.Imports {
			imports[strings.Trim(spec.Path.Value, `"`)] = nil
		}
	}
	if err := imports.load(ctx, dir, positions); err != nil {
		return cmp.Or(explainSetup(err.Error()), fmt.Errorf("%s must be in a Go module that requires %s. With CHECKOUT as the folder of its source, run:\n%sGo said: %w",
			dir, gocode.Module, RequireSteps, err))
	}
	var errs []error
	checker := types.Config{
		Importer: imports,
		Sizes:    types.SizesFor("gc", runtime.GOARCH),
		Error:    func(err error) { errs = append(errs, err) },
	}
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	pkg, err := checker.Check("generated", positions, trees, info)
	if err != nil {
		return fmt.Errorf("nothing was written, because the generated code does not compile; "+
			"check that go.mod requires the same version of %s as this command:\n%w", gocode.Module, errors.Join(errs...))
	}
	return generated{pkg, positions, info.Uses}.clashes(dir)
}

// importer holds packages by their import paths.
type importer map[string]*types.Package

func (i importer) Import(path string) (*types.Package, error) {
	if i[path] == nil {
		return nil, fmt.Errorf("package %s was not found", path)
	}
	return i[path], nil
}

func (i importer) load(ctx context.Context, dir string, positions *token.FileSet) error {
	if len(i) == 0 {
		return nil
	}
	for _, err := os.Stat(dir); err != nil && dir != filepath.Dir(dir); _, err = os.Stat(dir) {
		dir = filepath.Dir(dir) // it has yet to be made
	}
	config := &packages.Config{Context: ctx, Dir: dir, Fset: positions, Mode: packages.NeedName | packages.NeedTypes | packages.NeedImports}
	loaded, err := packages.Load(config, slices.Sorted(maps.Keys(i))...)
	if err != nil {
		return err
	}
	// A dependency comes first, and its error is the cause of the others.
	for p := range packages.Postorder(loaded) {
		if len(p.Errors) > 0 {
			return errors.New(p.Errors[0].Msg)
		}
	}
	for _, p := range loaded {
		i[p.PkgPath] = p.Types
	}
	if len(loaded) == 0 {
		return errors.New("go list found no packages")
	}
	return nil
}
