package api

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/emit"
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
)

// rowType is the struct for the rows of a query.
type rowType struct {
	typ    gocode.Expr
	fields []rowField // one for each column
}

type rowField struct {
	within   string // the field for the sqlc.embed that it is part of, if any
	name     string
	output   ir.Output
	nullable bool
}

// rowFields returns the fields for a query's columns, not yet named.
func rowFields(pl *plan.Plan) []rowField {
	fields := make([]rowField, len(pl.Output))
	for i, column := range pl.Output {
		fields[i] = rowField{output: ir.Output{Name: pl.Query.Output[i].Name, Column: column}, nullable: pl.Nullable(ir.RefTo(column))}
	}
	return fields
}

// declareRow declares a struct with a field for each embed, and for each column outside those.
func (l *library) declareRow(file *gocode.File, doc, name string, fields []rowField, embeds ...ir.Embed) rowType {
	declared := file.Struct(doc, name)
	var members []ir.Output // an embed has no Column
	for i, rest := 0, embeds; i < len(fields) || len(rest) > 0; {
		if len(rest) > 0 && rest[0].First == i {
			members, i, rest = append(members, ir.Output{Name: rest[0].Name}), i+rest[0].Count, rest[1:]
		} else {
			members, i = append(members, fields[i].output), i+1
		}
	}
	row := rowType{typ: declared.Type}
	for i, member := range fieldsOf(members) {
		rest := fields[len(row.fields):]
		if members[i].Column == nil {
			part := l.embeddedRow(file, name, member.Name, embeds[0], rest[:embeds[0].Count])
			member.Value, embeds = part.typ, embeds[1:]
			within := declared.Add(member)
			for _, field := range part.fields {
				field.within = within
				row.fields = append(row.fields, field)
			}
			continue
		}
		field := rest[0]
		member.Value = l.callerType(field.output.Column.Type)
		if field.nullable {
			member.Value = public("pg", "Null").Index(member.Value)
		}
		field.name = declared.Add(member)
		row.fields = append(row.fields, field)
	}
	return row
}

// embeddedRow returns the table's record if that can hold the fields, which
// after an outer join it may not. Otherwise it declares a struct that can.
func (l *library) embeddedRow(file *gocode.File, rowName, fieldName string, embed ir.Embed, fields []rowField) rowType {
	record, isTable := l.records[embed.Table]
	if isTable && slices.EqualFunc(record.fields, fields, func(room, f rowField) bool {
		return room.output.Name == f.output.Name && room.output.Column.Type == f.output.Column.Type && (room.nullable || !f.nullable)
	}) {
		return record
	}
	name := l.names.Unique(rowName + fieldName)
	return l.declareRow(file, name+" is part of "+rowName+".", name, fields)
}

// yieldRow hands a row of the result to the caller.
func (l *library) yieldRow(b *gocode.Block, env, yield gocode.Expr, row rowType, values []emit.Value) {
	result := b.Var("row", row.typ)
	b.Each(len(values), func(b *gocode.Block, i int) {
		field, target, value := row.fields[i], result, values[i]
		if field.within != "" {
			target = target.Dot(field.within)
		}
		target, t := target.Dot(field.name), field.output.Column.Type
		if !field.nullable {
			b.Set(target, l.toCaller(b, env, t, value.Code))
			return
		}
		b.If(gocode.Not(value.Null), func(b *gocode.Block) {
			b.SetAll([]gocode.Expr{target.Dot("V"), target.Dot("Valid")}, l.toCaller(b, env, t, value.Code), gocode.True)
		})
	})
	b.Do(yield.Call(result))
}
