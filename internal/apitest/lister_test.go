package apitest

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// lister writes a line for each name that other modules can use. Those include
// the fields and methods of an internal or unexported type, if an alias, a
// result or a field hands it out.
type lister struct {
	lines []string
	seen  map[*types.TypeName]bool
}

func newLister() *lister { return &lister{seen: map[*types.TypeName]bool{}} }

func isInternal(p *types.Package) bool { return strings.Contains(p.Path()+"/", "/internal/") }

func shortPath(p *types.Package) string { return strings.TrimPrefix(p.Path(), runtimePath) }

func (l *lister) add(p *types.Package, format string, args ...any) {
	l.lines = append(l.lines, "pkg "+shortPath(p)+", "+fmt.Sprintf(format, args...))
}

func (l *lister) addPackage(p *types.Package) {
	for _, name := range p.Scope().Names() {
		object := p.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		switch object := object.(type) {
		case *types.Const:
			l.add(p, "const %s %s = %s", name, spell(p, object.Type()), object.Val().ExactString())
		case *types.Var:
			l.add(p, "var %s %s", name, spell(p, object.Type()))
		case *types.Func:
			l.add(p, "func %s%s", name, signature(p, object.Signature()))
		case *types.TypeName:
			if alias, ok := object.Type().(*types.Alias); ok {
				l.add(p, "type %s%s = %s", name, typeParams(p, alias.TypeParams()), spell(p, alias.Rhs()))
			}
		}
		l.reach(object.Type())
	}
}

// reach lists the runtime's named types that a holder of t can get at.
func (l *lister) reach(t types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		if name := t.Origin().Obj(); !l.seen[name] && name.Pkg() != nil && strings.HasPrefix(name.Pkg().Path(), runtimePath) {
			l.seen[name] = true
			l.addType(t.Origin())
		}
		for argument := range t.TypeArgs().Types() {
			l.reach(argument)
		}
	case *types.Signature:
		for parameter := range t.TypeParams().TypeParams() {
			l.reach(parameter.Constraint())
		}
		for result := range t.Results().Variables() {
			l.reach(result.Type())
		}
	case interface{ Elem() types.Type }:
		l.reach(t.Elem())
	}
}

func (l *lister) addType(t *types.Named) {
	p, name := t.Obj().Pkg(), t.Obj().Name()
	head := "type " + name + typeParams(p, t.TypeParams())
	if structure, ok := t.Underlying().(*types.Struct); ok {
		l.add(p, "%s struct", head)
		l.addFields(p, name, structure, map[*types.Struct]bool{})
	} else if contract, ok := t.Underlying().(*types.Interface); ok && contract.IsMethodSet() {
		l.add(p, "%s interface of %d methods", head, contract.NumMethods())
	} else {
		l.add(p, "%s %s", head, spell(p, t.Underlying()))
		l.reach(t.Underlying())
	}
	ofValue, all := types.NewMethodSet(t), types.NewMethodSet(types.NewPointer(t))
	if types.IsInterface(t) {
		all = ofValue
	}
	for selection := range all.Methods() {
		if method := selection.Obj(); method.Exported() {
			receiver := name
			if ofValue.Lookup(p, method.Name()) == nil {
				receiver = "*" + name
			}
			l.add(p, "method (%s) %s%s", receiver, method.Name(), signature(p, selection.Type().(*types.Signature)))
			l.reach(selection.Type())
		}
	}
}

// addFields includes those that embedded structs promote.
func (l *lister) addFields(p *types.Package, name string, structure *types.Struct, visited map[*types.Struct]bool) {
	visited[structure] = true
	for field := range structure.Fields() {
		if field.Exported() {
			l.add(p, "field %s.%s %s", name, field.Name(), spell(p, field.Type()))
			l.reach(field.Type())
		}
		inner := field.Type()
		if pointer, ok := types.Unalias(inner).(*types.Pointer); ok {
			inner = pointer.Elem()
		}
		if embedded, ok := inner.Underlying().(*types.Struct); ok && field.Embedded() && !visited[embedded] {
			l.addFields(p, name, embedded, visited)
		}
	}
}

// spell writes a type without the names of parameters, which are free to change.
func spell(p *types.Package, t types.Type) string {
	if s, ok := t.(*types.Signature); ok {
		return "func" + signature(p, s)
	}
	return types.TypeString(t, func(other *types.Package) string {
		if other == p {
			return ""
		}
		return other.Name()
	})
}

func signature(p *types.Package, s *types.Signature) string {
	params, results := spellAll(p, s.Params()), spellAll(p, s.Results())
	if last := len(params) - 1; s.Variadic() {
		params[last] = "..." + strings.TrimPrefix(params[last], "[]")
	}
	text := typeParams(p, s.TypeParams()) + "(" + strings.Join(params, ", ") + ")"
	if len(results) > 1 {
		return text + " (" + strings.Join(results, ", ") + ")"
	}
	return strings.Join(slices.Insert(results, 0, text), " ")
}

func spellAll(p *types.Package, tuple *types.Tuple) (spelled []string) {
	for v := range tuple.Variables() {
		spelled = append(spelled, spell(p, v.Type()))
	}
	return spelled
}

func typeParams(p *types.Package, list *types.TypeParamList) string {
	if list.Len() == 0 {
		return ""
	}
	var spelled []string
	for parameter := range list.TypeParams() {
		spelled = append(spelled, parameter.Obj().Name()+" "+spell(p, parameter.Constraint()))
	}
	return "[" + strings.Join(spelled, ", ") + "]"
}
