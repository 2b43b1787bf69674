package toolchain

import (
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/gocode"
)

// generated is the generated part of a package, type-checked.
type generated struct {
	pkg       *types.Package
	positions *token.FileSet
	uses      map[*ast.Ident]types.Object
}

// clashes reports what the user's own files in dir declare that generated code needs for itself.
func (g generated) clashes(dir string) error {
	entries, _ := os.ReadDir(dir) // it may have yet to be made
	borrowed := g.borrowedNames()
	var errs []error
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if match, _ := build.Default.MatchFile(dir, entry.Name()); !match || filepath.Ext(path) != ".go" {
			continue
		}
		text, err := os.ReadFile(path)
		if errs = append(errs, err); err == nil && !strings.HasPrefix(string(text), gocode.Marker) {
			errs = append(errs, g.clashesIn(&diag.File{Name: path, Text: string(text)}, borrowed))
		}
	}
	return errors.Join(errs...)
}

// borrowedNames says what each imported or predeclared name that generated code uses is.
func (g generated) borrowedNames() map[string]string {
	names := map[string]string{}
	for _, object := range g.uses {
		if imported, ok := object.(*types.PkgName); ok {
			names[object.Name()] = "the name under which generated code imports " + imported.Imported().Path()
		} else if object.Parent() == types.Universe {
			names[object.Name()] = "one of Go's own names, which generated code uses"
		}
	}
	return names
}

func (g generated) clashesIn(file *diag.File, borrowed map[string]string) error {
	// A file that is being edited still shows most of its declarations.
	tree, _ := parser.ParseFile(token.NewFileSet(), file.Name, file.Text, parser.SkipObjectResolution)
	at := func(name *ast.Ident) diag.Pos { return file.At(int(name.Pos() - tree.FileStart)) }
	if name := tree.Name.Name; name == "" || name == g.pkg.Name()+"_test" {
		return nil
	} else if name != g.pkg.Name() {
		return at(tree.Name).Errorf("this is package %s, but the config says %s: change its `package` or its `out`", name, g.pkg.Name())
	}
	var errs []error
	for _, declared := range declarations(tree) {
		owner := borrowed[declared.name.Name]
		if object := g.lookup(declared); object != nil {
			owner = fmt.Sprint("also declared in ", filepath.Base(g.positions.Position(object.Pos()).Filename))
		} else if declared.receiver != "" {
			continue
		}
		if owner != "" {
			errs = append(errs, at(declared.name).Errorf("%s is %s: rename it, or choose another folder with `out`", declared.name.Name, owner))
		}
	}
	return errors.Join(errs...)
}

// lookup returns what generated code declares under the same name, or nil.
func (g generated) lookup(declared declaration) types.Object {
	if declared.receiver == "" {
		return g.pkg.Scope().Lookup(declared.name.Name)
	}
	receiver := g.pkg.Scope().Lookup(declared.receiver)
	if receiver == nil {
		return nil
	}
	member, _, _ := types.LookupFieldOrMethod(receiver.Type(), true, g.pkg, declared.name.Name)
	return member
}

// declaration is a package-level name, or a method's.
type declaration struct {
	name     *ast.Ident
	receiver string
}

func declarations(tree *ast.File) (found []declaration) {
	ast.Inspect(tree, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.File, *ast.GenDecl:
			return true
		case *ast.TypeSpec:
			found = append(found, declaration{name: n.Name})
		case *ast.ValueSpec:
			for _, name := range n.Names {
				found = append(found, declaration{name: name})
			}
		case *ast.FuncDecl:
			declared := declaration{name: n.Name}
			if n.Recv.NumFields() > 0 {
				declared.receiver = strings.TrimPrefix(types.ExprString(n.Recv.List[0].Type), "*")
			}
			found = append(found, declared)
		}
		return false
	})
	return found
}
