package builtin

import (
	"cmp"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

const runtimePath = "github.com/pgspecialize/specialize/runtime/v1/"

// samples stand in for anyelement. They differ in their Go types.
var samples = []sqltype.Type{sqltype.Of(sqltype.Int8), sqltype.Of(sqltype.Date)}

var shapeSamples = map[shape]sqltype.Type{anyRow: sqltype.RowOf(sqltext.Name{}, nil), anyEnum: sqltype.EnumOf(sqltext.Name{}, nil)}

// allFuncs returns every row as generated code would call it.
func allFuncs(t *testing.T) (funcs []*Func) {
	x := parsed()
	for key := range x.casts {
		funcs = append(funcs, MustCast(key.from, key.to))
	}
	for _, def := range x.defs {
		prepared := sqltype.Type{Kind: sqltype.Prepared, Def: def}
		funcs = append(funcs, Prepare(prepared, true), Prepare(prepared, false))
	}
	for _, r := range slices.Concat(tables...) {
		name, _, _ := strings.Cut(r.signature, "(")
		for _, o := range slices.DeleteFunc(slices.Clone(x.overloads[name]), func(o *overload) bool { return o.row != r }) {
			for _, element := range samples {
				var args []sqltype.Type
				single := sqltype.RangeOf(sqltext.Name{}, sqltext.Name{}, element)
				for _, p := range o.args {
					p.prepared = nil
					if p.variadic {
						p = p.ofElements()
					}
					element = cmp.Or(shapeSamples[p.shape], element)
					args = append(args, p.bindRange(element, single))
				}
				f, err := Resolve(name, args...)
				if err != nil || f.Go != r.goFunc {
					t.Fatalf("%s is not chosen for its own arguments: %v", r.signature, err)
				}
				funcs = append(funcs, f)
			}
		}
	}
	return funcs
}

func goType(t sqltype.Type) string {
	if t.Kind == sqltype.Prepared {
		return parsed().prepared[t.Def].goType
	}
	return t.GoType()
}

// caller writes a Go function that calls f as its row and flags say.
func caller(f *Func) string {
	var params, args []string
	add := func(goType string) {
		args = append(args, string(rune('a'+len(args))))
		params = append(params, args[len(args)-1]+" "+goType)
	}
	if f.Has(UsesEnv) {
		add("*eval.Env")
	}
	if f.Has(UsesCollator) {
		add("*text.Collator")
	}
	if f.Has(UsesElement) {
		add("*codec.Type[" + goType(f.Element) + "]")
	}
	if f.Has(UsesRange) {
		add("*ranges.Type[" + goType(f.Element.Def.Subtype) + "]")
	}
	for i, t := range f.Args {
		switch {
		case f.IsStrictIn(i):
			add(goType(t))
		case f.Params[i].Form != "":
			add("eval.Argument")
		default:
			add(goType(t))
			add("bool")
		}
	}
	outputs, call := f.Outputs, f.Go+"("+strings.Join(args, ", ")+")"
	body := "var _ bool = new(" + call + ").Next(); return new(" + call + ").Value()"
	if outputs == nil {
		outputs, body = []Output{{Type: f.Result}}, "return "+call
	}
	var results []string
	for _, output := range outputs {
		results = append(results, goType(output.Type))
		if f.Has(MayBeNull) {
			results = append(results, "bool")
		}
	}
	return "func _(" + strings.Join(params, ", ") + ") (" + strings.Join(results, ", ") + ") { " + body + " }"
}

type importer map[string]*types.Package

func (i importer) Import(name string) (*types.Package, error) { return i[name], nil }

func TestRowsMatchTheirRuntimeFunctions(t *testing.T) {
	callers, used := []string{}, map[string]bool{}
	for _, f := range allFuncs(t) {
		callers = append(callers, caller(f))
		for _, match := range regexp.MustCompile(`(\w+)\.`).FindAllStringSubmatch(caller(f), -1) {
			used[runtimePath+match[1]] = true
		}
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, slices.Collect(maps.Keys(used))...)
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("cannot load the runtime: ", err)
	}
	imports, header := importer{}, "package calls;"
	for _, p := range loaded {
		imports[path.Base(p.PkgPath)] = p.Types
		header += `import "` + path.Base(p.PkgPath) + `";`
	}
	files, lines := token.NewFileSet(), append([]string{header}, callers...)
	file, err := parser.ParseFile(files, "", strings.Join(lines, "\n"), 0)
	if err != nil {
		t.Fatal(err)
	}
	config := types.Config{Importer: imports, Error: func(err error) {
		problem, _ := errors.AsType[types.Error](err)
		t.Errorf("%s\n%s", lines[files.Position(problem.Pos).Line-1], problem.Msg)
	}}
	_, _ = config.Check("calls", files, []*ast.File{file}, nil) // config.Error has seen every error
}

func TestNoCastIsListedTwice(t *testing.T) {
	listed := slices.DeleteFunc(slices.Concat(tables...), func(r row) bool { return !strings.Contains(r.signature, " cast(") })
	if len(listed) != len(parsed().casts) {
		t.Errorf("%d rows describe %d casts", len(listed), len(parsed().casts))
	}
}
