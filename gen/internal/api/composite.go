package api

import (
	"fmt"
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// composite is the struct that callers see a type of row as.
type composite struct {
	name   string
	fields []gocode.Field
}

// compositeOf declares a row's struct on first use.
func (l *library) compositeOf(t sqltype.Type) composite {
	if c, ok := l.composites[t.Def]; ok {
		return c
	}
	var outputs []ir.Output
	for _, f := range t.Def.Fields {
		outputs = append(outputs, ir.Output{Name: f.Name})
	}
	c := composite{fields: fieldsOf(outputs)}
	for i, f := range t.Def.Fields {
		c.fields[i].Value = public("pg", "Null").Index(l.callerType(f.Type))
	}
	name, doc := "Row_"+fingerprint(fmt.Sprint(t.Labels())), " is a row that has no named type."
	if !t.IsAnonymous() {
		described := qualified(t.Def.Schema, t.Def.Name)
		name, doc = gocode.Exported(described)+"Value", " is a value of the composite type "+described+"."
	}
	c.name = l.names.Unique(name)
	declared := l.schema.Struct(c.name+doc, c.name)
	for _, field := range c.fields {
		declared.Add(field)
	}
	l.declareString(c)
	l.composites[t.Def] = c
	return c
}

func (l *library) declareString(c composite) {
	if slices.ContainsFunc(c.fields, func(f gocode.Field) bool { return f.Name == "String" }) {
		return
	}
	receiver := gocode.Field{Name: "v", Value: gocode.Name(c.name)}
	signature := gocode.Signature{Results: []gocode.Expr{gocode.Name("string")}}
	l.schema.Method("String returns PostgreSQL's text for the row.", receiver, "String", signature, func(b *gocode.Block) {
		text := gocode.String("(")
		for i, field := range c.fields {
			if i > 0 {
				text = text.Op("+", gocode.String(","))
			}
			text = text.Op("+", gocode.Runtime("composite.Show").Call(nameOf(receiver).Dot(field.Name)))
		}
		b.Return(text.Op("+", gocode.String(")")))
	})
}

func (l *library) exportRow(b *gocode.Block, env gocode.Expr, t sqltype.Type, v gocode.Expr) gocode.Expr {
	c := l.compositeOf(t)
	var fields []gocode.Field
	for i, f := range t.Def.Fields {
		field := gocode.Runtime("composite.Export").Call(l.emitter.Codec(f.Type), v, gocode.Int(i), l.exporter(b, env, f.Type))
		fields = append(fields, gocode.Field{Name: c.fields[i].Name, Value: field})
	}
	return gocode.Name(c.name).TallLiteral(fields...)
}

func (l *library) importRow(b *gocode.Block, env gocode.Expr, t sqltype.Type, v gocode.Expr) gocode.Expr {
	c, row := l.compositeOf(t), env.Method("Buffer")
	for i, f := range t.Def.Fields {
		row = gocode.Runtime("composite.Import").Call(row, l.emitter.Codec(f.Type), v.Dot(c.fields[i].Name), l.importer(b, env, f.Type))
	}
	return env.Method("Keep", row)
}
