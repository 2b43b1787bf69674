// Package apitest pins what the runtime exports, since users and generated code depend on it.
package apitest

import (
	"go/types"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"
)

const (
	modulePath  = "github.com/pgspecialize/specialize"
	runtimePath = "github.com/pgspecialize/specialize/runtime/"
)

func TestTheReleasedAPIHasOnlyGrown(t *testing.T) {
	if *release != "" {
		writeBaseline(t, *release)
	}
	for _, change := range changes(released(t), loadTypes(t, runtimePath+"...", modulePath+"/internal/...")) {
		if change.Compatible {
			t.Log(change.Message)
		} else {
			t.Errorf("%s, which breaks programs that use it", change.Message)
		}
	}
}

func TestALostMethodOfAnAliasedTypeIsFound(t *testing.T) {
	before, after := released(t), released(t)
	groups := types.Unalias(before[runtimePath+"v1/engine"].Scope().Lookup("Groups").Type()).(*types.Named).Origin()
	home := groups.Obj().Pkg()
	receiver := types.NewParam(0, home, "", groups)
	groups.AddMethod(types.NewFunc(0, home, "Lost", types.NewSignatureType(receiver, nil, nil, nil, nil, false)))
	found := changes(before, after)
	if len(found) != 1 || found[0].Compatible || !strings.HasSuffix(found[0].Message, ".Lost: removed") {
		t.Errorf("got %v, want the one removal", found)
	}
}

// api holds packages by their paths.
type api map[string]*types.Package

func isInternal(path string) bool { return strings.Contains(path+"/", "/internal/") }

func loadTypes(t *testing.T, patterns ...string) api {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, patterns...)
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("cannot load packages: ", err)
	}
	all := api{}
	for _, p := range loaded {
		all[p.PkgPath] = p.Types
	}
	return all
}

// subject finds the type or other name that one of apidiff's messages is about.
var subject = regexp.MustCompile(`^(?:\(\*)?(\w+)`)

// changes compares the public packages whole. apidiff stops at a type of another package,
// so it also compares the internal ones, and keeps what concerns a type that users can hold.
func changes(before, after api) (found []apidiff.Change) {
	exposed := exposedTypes(before)
	for path, old := range before {
		if isInternal(path) && exposed[path] == nil {
			continue
		}
		if after[path] == nil {
			found = append(found, apidiff.Change{Message: path + ": removed"})
			continue
		}
		for _, change := range apidiff.Changes(old, after[path]).Changes {
			_, contract, isAboutContract := strings.Cut(change.Message, ": no longer implements ")
			isExposed := exposed[path][subject.FindStringSubmatch(change.Message)[1]] && (!isAboutContract || exposed[path][contract])
			if !isInternal(path) || isExposed {
				change.Message = strings.TrimPrefix(path, modulePath+"/") + ": " + change.Message
				found = append(found, change)
			}
		}
	}
	return found
}

// typeNames holds names of types by the paths of their packages.
type typeNames map[string]map[string]bool

// exposedTypes returns the module's types that a public name leads to.
func exposedTypes(all api) typeNames {
	exposed := typeNames{}
	for path, p := range all {
		for _, name := range p.Scope().Names() {
			if object := p.Scope().Lookup(name); object.Exported() && !isInternal(path) {
				exposed.reach(object.Type())
			}
		}
	}
	return exposed
}

func (names typeNames) reach(t types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		for argument := range t.TypeArgs().Types() {
			names.reach(argument)
		}
		names.add(t.Origin())
	case *types.Struct:
		for field := range t.Fields() {
			if field.Exported() || field.Embedded() {
				names.reach(field.Type())
			}
		}
	case *types.Interface:
		for method := range t.Methods() {
			names.reach(method.Type())
		}
	case *types.Signature:
		for parameter := range t.TypeParams().TypeParams() {
			names.reach(parameter.Constraint())
		}
		names.reach(t.Params())
		names.reach(t.Results())
	case *types.Tuple:
		for variable := range t.Variables() {
			names.reach(variable.Type())
		}
	case interface{ Elem() types.Type }:
		names.reach(t.Elem())
	}
}

func (names typeNames) add(t *types.Named) {
	p, name := t.Obj().Pkg(), t.Obj().Name()
	if p == nil || !strings.HasPrefix(p.Path(), modulePath) || names[p.Path()][name] {
		return
	}
	if names[p.Path()] == nil {
		names[p.Path()] = map[string]bool{}
	}
	names[p.Path()][name] = true
	names.reach(t.Underlying())
	for method := range t.Methods() {
		if method.Exported() {
			names.reach(method.Type())
		}
	}
}
