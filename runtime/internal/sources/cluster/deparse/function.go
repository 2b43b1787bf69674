package deparse

import (
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/syscat"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
)

// addFunctions adds the users' functions and their operators.
func (d *deparser) addFunctions() {
	for _, stored := range d.userFunctions() {
		f := stored.Function
		f.Arguments, f.Result = d.arguments(stored), d.typeName(stored.ResultType)
		if stored.ReturnsSet {
			f.Result = "SETOF " + f.Result
		}
		if f.Body != "" {
			body, ok := d.write(f.Body, func(n *node) string { return d.body(stored, n) })
			f.Body = body
			if !ok {
				f.Body = "RETURN " + body
			}
		}
		for _, o := range stored.OwnOperators {
			f.Operators = append(f.Operators, schema.Operator{Name: o.Name, Left: d.typeName(o.Left), Right: d.typeName(o.Right)})
		}
		d.result.Functions = append(d.result.Functions, f)
	}
}

func (d *deparser) typeName(oid uint32) string {
	if oid == 0 {
		return ""
	}
	return d.catalog.Type(oid, codec.NoModifier).Spelling()
}

// arguments writes the columns of RETURNS TABLE as the OUT parameters that they are.
func (d *deparser) arguments(f *syscat.Function) string {
	var parameters []string
	var inputs []int
	for i, oid := range f.Types {
		mode, name := byte('i'), ""
		if i < len(f.Modes) {
			mode = f.Modes[i]
		}
		if i < len(f.Names) && f.Names[i] != "" {
			name = sqltext.Quote(f.Names[i]) + " "
		}
		if mode != 'o' && mode != 't' {
			inputs = append(inputs, i)
		}
		parameters = append(parameters, map[byte]string{'o': "OUT ", 't': "OUT ", 'b': "INOUT ", 'v': "VARIADIC "}[mode]+name+d.typeName(oid))
	}
	for fromEnd, count := 1, d.countItems(f.Defaults); fromEnd <= min(count, len(inputs)); fromEnd++ {
		value, _ := d.write(f.Defaults, func(n *node) string { return (&scope{deparser: d}).expr(at(n.Items(), count-fromEnd)) })
		parameters[inputs[len(inputs)-fromEnd]] += " DEFAULT " + value
	}
	return commas(parameters)
}

func (d *deparser) countItems(tree string) (count int) {
	if tree != "" {
		d.write(tree, func(n *node) string { count = len(n.Items()); return "" })
	}
	return count
}

// body writes RETURN as the SELECT that it stands for.
func (d *deparser) body(f *syscat.Function, n *node) string {
	queries := []*node{n}
	if n.Kind() != "QUERY" {
		queries = at(n.Items(), 0).Items()
	}
	return "BEGIN ATOMIC\n" + strings.Join(each(queries, func(query *node) string {
		sql := (&scope{deparser: d}).query(query)
		if f.ResultType != anonymousRecord || strings.ContainsAny(f.Modes, "otb") {
			return sql + ";\n"
		}
		var names []string // which are those of the record's fields
		for _, target := range query.List("targetList") {
			if name := target.Text("resname"); name != "" && !target.Bool("resjunk") {
				names = append(names, sqltext.Identifier(name))
			}
		}
		if names == nil {
			return sql + ";\n"
		}
		return "SELECT * FROM (" + sql + ") AS body" + parenthesized(names) + ";\n"
	}), "") + "END"
}

func input(n *node) string {
	const external = 0
	if n.Int("paramkind") != external {
		panic(unsupported("a parameter of this kind"))
	}
	return "$" + strconv.Itoa(n.Int("paramid"))
}

// declaredName returns the name of a function that the DDL declares, or an empty one.
func (d *deparser) declaredName(oid uint32) string {
	if f := d.userFunctions()[oid]; f != nil {
		return f.Name.String()
	}
	return ""
}
