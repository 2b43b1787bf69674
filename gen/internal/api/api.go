// Package api writes the users' side of generated code: row types, functions
// and a program's list of queries. Package emit writes what they run.
package api

import (
	"errors"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/emit"
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/runtime/v1/engine"
)

// Package is what to write.
type Package struct {
	Name    string
	Sources []string // named in each file's header
	NoHeap  bool
	Catalog *catalog.Catalog
	Queries []*plan.Plan
	// Staged, if not nil, has the same queries as plans for a fleet. A program then has no others.
	Staged []*plan.Plan
	// RuntimeHash stands for the runtime, if it is known which the code will be built with.
	RuntimeHash string
}

const schemaFile = "specialize.schema.go"

// writer holds a package's files while they are written.
type writer struct {
	Package
	emitter *emit.Package
	schema  *gocode.File
	files   map[string]*gocode.File
	names   *gocode.Names

	buildName string // once it is needed
}

func newWriter(p Package) *writer {
	w := &writer{Package: p, files: map[string]*gocode.File{}, names: gocode.PackageNames()}
	w.schema = w.newFile(schemaFile)
	w.emitter = emit.NewPackage(w.schema, p.NoHeap)
	checkVersion(w.schema)
	return w
}

func (w *writer) newFile(name string) *gocode.File {
	header := ""
	if len(w.Sources) > 0 {
		header = "Sources: " + strings.Join(w.Sources, ", ")
	}
	w.files[name] = gocode.NewFile(w.Name, w.names, header)
	return w.files[name]
}

func (w *writer) render() (map[string][]byte, error) {
	texts := map[string][]byte{}
	var errs []error
	for name, file := range w.files {
		text, err := file.Render()
		texts[name], errs = text, append(errs, err)
	}
	return texts, errors.Join(append(errs, w.addBuildFile(texts))...)
}

// checkVersion declares arrays whose lengths are negative if the runtime does
// not support this generator. The compiler quotes the expression, remedy and all.
func checkVersion(file *gocode.File) {
	version := gocode.Int(engine.MaxVersion)
	check := func(doc string, margin gocode.Expr, remedy string) {
		file.Type(doc, "_", gocode.Name("byte").ArrayOf(margin.Op("*", gocode.Name("len").Call(gocode.String(remedy)))))
	}
	check("This fails to compile if the runtime is older than the generator.",
		gocode.Runtime("engine.MaxVersion").Op("-", version), "the specialize runtime is too old: upgrade it in go.mod")
	check("This fails to compile if the runtime no longer supports this code.",
		version.Op("-", gocode.Runtime("engine.MinVersion")), "this code is too old for the specialize runtime: run go generate")
}

// public returns a name from one of the runtime's packages for users.
func public(pkg, name string) gocode.Expr {
	return gocode.Imported(gocode.Module+"/runtime/"+pkg, name)
}

// The parameters that every query's function has.
var (
	ctxParam     = gocode.Field{Name: "ctx", Value: gocode.Imported("context", "Context")}
	dbParam      = gocode.Field{Name: "db", Value: public("source", "DB").Pointer()}
	optionsParam = gocode.Field{Name: "options", Value: public("run", "Option").Variadic()}
	runParam     = gocode.Field{Name: "r", Value: gocode.Runtime("*engine.Run")}
	errorType    = gocode.Name("error")
)

func nameOf(param gocode.Field) gocode.Expr { return gocode.Name(param.Name) }
