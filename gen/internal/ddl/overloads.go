package ddl

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sqlc-dev/oliphant"
	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
)

func isFunction(kind pgquery.ObjectType) bool {
	return kind == pgquery.ObjectType_OBJECT_FUNCTION || kind == pgquery.ObjectType_OBJECT_ROUTINE || kind == pgquery.ObjectType_OBJECT_AGGREGATE
}

// overload returns the function or operator that ALTER or DROP names, with its full name, or nil.
func (b *builder) overload(space catalog.Overloads, object *pgquery.ObjectWithArgs) (*catalog.Function, catalog.Name) {
	var inputs []catalog.Parameter
	for _, arg := range object.GetObjargs() {
		if name := arg.GetTypeName(); name != nil { // an operator may have NONE
			p, _ := b.parameterType(name) // one that is not known matches nothing
			inputs = append(inputs, p)
		}
	}
	name, schemas := nameOf(object.GetObjname()), b.searchPath
	if name.Schema != "" {
		schemas = []string{name.Schema}
	}
	for _, name.Schema = range schemas {
		for _, f := range space[name] {
			if object.ArgsUnspecified || f.SameInputs(inputs) {
				return f, name
			}
		}
	}
	return nil, name
}

func (b *builder) alterFunction(s *pgquery.AlterFunctionStmt) {
	if f, _ := b.overload(b.catalog.Functions, s.Func); f != nil {
		b.setOptions(f, s.Actions)
	}
}

func (b *builder) dropOverload(space catalog.Overloads, object *pgquery.Node) {
	f, name := b.overload(space, object.GetObjectWithArgs())
	remove(space, name, f)
}

func remove(space catalog.Overloads, name catalog.Name, f *catalog.Function) {
	space[name] = slices.DeleteFunc(space[name], func(other *catalog.Function) bool { return other == f })
	if len(space[name]) == 0 {
		delete(space, name)
	}
}

// moveFunction renames a function, and the calls that the server has bound to it.
func (b *builder) moveFunction(f *catalog.Function, change catalog.Name) {
	from, to := f.Name, changed(f.Name, change)
	remove(b.catalog.Functions, from, f)
	f.Name, b.catalog.Functions[to] = to, append(b.catalog.Functions[to], f)
	b.renameCalls(from, to)
}

func (b *builder) renameCalls(from, to catalog.Name) {
	for _, tree := range b.storedTrees() {
		for _, target := range collect[*pgquery.ResTarget](tree) {
			if calls(target.Val.GetFuncCall(), from) {
				target.Name = cmp.Or(target.Name, from.Name)
			}
		}
		for _, item := range collect[*pgquery.RangeFunction](tree) {
			if item.Alias == nil && calls(item.Functions[0].GetList().Items[0].GetFuncCall(), from) {
				item.Alias = &pgquery.Alias{Aliasname: from.Name}
			}
		}
		for _, call := range collect[*pgquery.FuncCall](tree) {
			switch {
			case !calls(call, from):
			case b.catalog.Functions[from] == nil:
				call.Funcname = nameNodes(to)
			default: // only the types of its arguments could tell
				reason := fmt.Sprintf("a call of %s, one of whose overloads was renamed afterwards,", from.Name)
				call.Funcname, call.Args = []*pgquery.Node{oliphant.MakeStrNode("specialize_unsupported")}, []*pgquery.Node{oliphant.MakeAConstStrNode(reason, -1)}
			}
		}
	}
}

func calls(call *pgquery.FuncCall, function catalog.Name) bool {
	name := nameOf(call.GetFuncname())
	return name.Name == function.Name && cmp.Or(name.Schema, "public") == function.Schema
}

// define follows CREATE AGGREGATE and CREATE OPERATOR.
func (b *builder) define(s *pgquery.DefineStmt) (err error) {
	f := &catalog.Function{Name: b.newName(nameOf(s.Defnames)), Settings: map[string][]string{}}
	if s.Kind == pgquery.ObjectType_OBJECT_AGGREGATE {
		if len(s.Args) > 0 {
			f.Inputs, _, err = b.parameters(s.Args[0].GetList().GetItems())
		}
		f.IsAggregate, f.Unusable = true, "it is a user-defined aggregate"
		declare(b.catalog.Functions, f.Name, f)
		return err
	}
	implementation := cmp.Or(option(s.Definition, "function"), option(s.Definition, "procedure")).GetTypeName().GetNames()
	object := &pgquery.ObjectWithArgs{Objname: implementation}
	for _, side := range []string{"leftarg", "rightarg"} {
		if operand := option(s.Definition, side); operand.GetTypeName() != nil {
			p, err := b.parameterType(operand.GetTypeName())
			if err != nil {
				return err
			}
			object.Objargs, f.Inputs = append(object.Objargs, operand), append(f.Inputs, p)
		}
	}
	name := f.Name
	f.Unusable = fmt.Sprintf("its function %s is not written in SQL", nameOf(implementation).Name)
	if declared, _ := b.overload(b.catalog.Functions, object); declared != nil {
		f = declared
	}
	b.catalog.Operators[name] = append(b.catalog.Operators[name], f)
	return nil
}

// boundBodies returns the queries of the functions whose names the server has bound.
func (b *builder) boundBodies() (trees []*pgquery.Node) {
	for _, kept := range b.bodies {
		if !kept.isText {
			trees = append(trees, b.tables[kept.view].view.query)
		}
	}
	return trees
}
