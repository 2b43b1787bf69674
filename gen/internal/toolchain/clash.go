package toolchain

import (
	"context"
	"encoding/json"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/gocode"
)

// generatedNames are the names that the generated part of a package needs for itself.
type generatedNames struct {
	pkg     string
	imports map[string]string // paths, by name
	owners  map[member]string // what each name is, for a message
}

// member is a package-level name, or with a receiver a method's or a field's.
type member struct{ receiver, name string }

func namesIn(files map[string][]byte) (*generatedNames, error) {
	g := &generatedNames{imports: map[string]string{}, owners: map[member]string{}}
	for file, text := range files {
		tree, err := parser.ParseFile(token.NewFileSet(), file, text, 0)
		if err != nil {
			return nil, err
		}
		g.pkg = tree.Name.Name
		for _, used := range tree.Unresolved { // exact enough, since generated code hides no name
			if m := (member{name: used.Name}); g.owners[m] == "" {
				g.owners[m] = "one of Go's own names, which generated code uses" // unless it turns out to be declared
			}
		}
		for _, spec := range tree.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			name := path.Base(imported)
			if spec.Name != nil {
				name = spec.Name.Name
			}
			g.imports[name] = imported
			g.owners[member{name: name}] = "the name under which generated code imports " + imported
		}
		for _, declared := range declarations(tree) {
			g.owners[declared.member] = "also declared in " + file
		}
	}
	return g, nil
}

// clashes reports which of the names the user's own files in dir declare.
func (g *generatedNames) clashes(ctx context.Context, dir string) error {
	var errs []error
	for _, file := range goFiles(ctx, dir) {
		text, err := os.ReadFile(file)
		errs = append(errs, err)
		if err == nil && !strings.HasPrefix(string(text), gocode.Marker) {
			errs = append(errs, g.clashesIn(&diag.File{Name: file, Text: string(text)}))
		}
	}
	return errors.Join(errs...)
}

// goFiles returns those that a build or a test of the package in dir would compile. The folder may have yet to be made.
func goFiles(ctx context.Context, dir string) (files []string) {
	cmd := exec.CommandContext(ctx, "go", "list", "-e", "-find", "-json=GoFiles,CgoFiles,TestGoFiles,InvalidGoFiles")
	cmd.Dir = dir
	var lists map[string][]string
	if listing, err := cmd.Output(); err != nil || json.Unmarshal(listing, &lists) != nil {
		return nil
	}
	for _, name := range slices.Concat(slices.Collect(maps.Values(lists))...) {
		files = append(files, filepath.Join(dir, name))
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func (g *generatedNames) clashesIn(file *diag.File) error {
	// A file that is being edited still shows most of its declarations.
	tree, _ := parser.ParseFile(token.NewFileSet(), file.Name, file.Text, parser.SkipObjectResolution)
	at := func(pos token.Pos) diag.Pos { return file.At(int(pos - tree.FileStart)) }
	if name := tree.Name.Name; name == "" || name == g.pkg+"_test" {
		return nil
	} else if name != g.pkg {
		return at(tree.Name.Pos()).Errorf("this is package %s, but the config says %s: change its `package` or its `out`", name, g.pkg)
	}
	var errs []error
	for _, declared := range declarations(tree) {
		if owner := g.owners[declared.member]; owner != "" {
			errs = append(errs, at(declared.pos).Errorf("%s is %s: rename it, or choose another folder with `out`", declared.name, owner))
		}
	}
	return errors.Join(errs...)
}

type declaration struct {
	member
	pos token.Pos
}

// declarations returns the names of a file that no other file of its package may declare.
func declarations(tree *ast.File) (found []declaration) {
	add := func(receiver string, names ...*ast.Ident) {
		for _, name := range names {
			if name.Name != "_" && name.Name != "init" {
				found = append(found, declaration{member{receiver, name.Name}, name.Pos()})
			}
		}
	}
	ast.Inspect(tree, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.File, *ast.GenDecl:
			return true
		case *ast.TypeSpec:
			add("", n.Name)
			if fields, ok := n.Type.(*ast.StructType); ok {
				for _, field := range fields.Fields.List {
					add(n.Name.Name, field.Names...)
				}
			}
		case *ast.ValueSpec:
			add("", n.Names...)
		case *ast.FuncDecl:
			add(receiverOf(n), n.Name)
		}
		return false
	})
	return found
}

// receiverOf returns the name of a method's type, or nothing for a function.
func receiverOf(function *ast.FuncDecl) string {
	if function.Recv.NumFields() > 0 {
		for node := range ast.Preorder(function.Recv.List[0].Type) {
			if name, ok := node.(*ast.Ident); ok {
				return name.Name
			}
		}
	}
	return ""
}
