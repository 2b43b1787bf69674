package api

import (
	"fmt"
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// Table is a table that callers can scan and supply.
type Table struct {
	*catalog.Table
	Scan *plan.Plan // selects the columns that queries can use
	// Read is those that queries take from a source, and do not compute.
	Read []*catalog.Column
}

func enumClaim(def *sqltype.Def) claim {
	return claim{gocode.Exported(qualified(def.Schema, def.Name)), fmt.Sprintf("type %q.%q", def.Schema, def.Name)}
}

func labelClaim(def *sqltype.Def, label string) claim {
	enum := enumClaim(def)
	name := gocode.Exported(qualified(def.Schema, def.Name) + " " + label)
	if name == enum.name { // the label has no letter or digit
		name += "Other"
	}
	return claim{name, fmt.Sprintf("label %q of %s", label, enum.owner)}
}

func tableClaims(t Table) (record, scan, supply claim) {
	name, owner := gocode.Exported(qualified(t.Schema, t.Name)), fmt.Sprintf("table %q.%q", t.Schema, t.Name)
	return claim{name + "Record", "the row type of " + owner},
		claim{"Scan" + name, "the scanner of " + owner},
		claim{"Supply" + name, "the constructor of " + owner}
}

func (l *library) enums() []*sqltype.Def {
	var defs []*sqltype.Def
	for _, name := range l.Catalog.Types.Names() {
		if t := l.Catalog.Types[name]; !t.Domain && t.Type.Is(sqltype.Enum) {
			defs = append(defs, t.Type.Def)
		}
	}
	return defs
}

// claimSchemaNames settles the schema's Go names, and returns the owner of each.
func (l *library) claimSchemaNames(tables []Table) map[string]string {
	var wishes []claim
	for _, def := range l.enums() {
		wishes = append(wishes, enumClaim(def))
		for _, label := range def.Labels {
			wishes = append(wishes, labelClaim(def, label))
		}
	}
	for _, table := range tables {
		record, scan, supply := tableClaims(table)
		wishes = append(wishes, record, scan, supply)
	}
	for _, wish := range wishes {
		l.schemaNames.add(wish)
	}
	owners := map[string]string{}
	for _, wish := range wishes {
		owners[l.schemaNames.settled(wish)] = wish.owner
	}
	return owners
}

func (l *library) declareEnum(def *sqltype.Def) {
	name := l.schemaNames.settled(enumClaim(def))
	l.schema.Type(fmt.Sprintf("%s is a label of the enum %s.", name, qualified(def.Schema, def.Name)), name, gocode.Name("string"))
	var constants []gocode.Field
	for _, label := range def.Labels {
		constants = append(constants, gocode.Field{Name: l.schemaNames.settled(labelClaim(def, label)), Value: gocode.String(label)})
	}
	if constants != nil {
		l.schema.Consts("The labels of "+name+", in order.", gocode.Name(name), constants...)
	}
}

func (l *library) declareTable(t Table) {
	record, scan, supply := tableClaims(t)
	described := "the table " + qualified(t.Schema, t.Name)

	name := l.schemaNames.settled(record)
	doc := name + " is a row of " + described + "."
	for _, column := range t.Columns {
		if !column.Dropped && outputIndex(t, column) < 0 {
			doc += fmt.Sprintf("\nIt leaves out %q, which queries cannot use.", column.Name)
		}
	}
	row := l.declareRow(l.schema, doc, name, rowFields(t.Scan))
	l.records[t.Table] = row

	name = l.schemaNames.settled(supply)
	l.declareConstructor(name+" returns "+described+" with these rows, for source.Tables or source.Overlay.\n"+
		"Each scan ranges over them once, on a goroutine of its own.", name, t, row)

	name = l.schemaNames.settled(scan)
	l.declareFunction(l.schema, name+" reads every row of "+described+": with run.Workers(1), in stored order.", name, t.Scan, row)
}

func outputIndex(t Table, column *catalog.Column) int {
	return slices.IndexFunc(t.Scan.Query.Output, func(output ir.Output) bool { return output.Name == column.Name })
}

func (l *library) declareConstructor(doc, name string, t Table, row rowType) {
	rows := gocode.Field{Name: "rows", Value: gocode.Imported("iter", "Seq").Index(row.typ)}
	builder, record := gocode.Field{Name: "b", Value: gocode.Runtime("*engine.Builder")}, gocode.Field{Name: "row", Value: row.typ.Pointer()}
	signature := gocode.Signature{Params: []gocode.Field{rows}, Results: []gocode.Expr{public("source", "Table")}}
	l.schema.Func(doc, name, signature, func(b *gocode.Block) {
		store := b.Func(gocode.Signature{Params: []gocode.Field{builder, record}}, func(b *gocode.Block) {
			b.Each(len(t.Columns), func(b *gocode.Block, i int) {
				switch column := t.Columns[i]; {
				case column.Dropped:
				case slices.Contains(t.Read, column):
					l.storeField(b, nameOf(builder), nameOf(record), row.fields[outputIndex(t, column)], column.Type)
				default:
					b.Comment("No query reads " + column.Name + ".")
					b.Do(nameOf(builder).Method("AppendNull"))
				}
			})
		})
		b.Return(gocode.Runtime("engine.Supply").Call(l.emitter.Table(t.Table), nameOf(rows), store))
	})
}

func (l *library) storeField(b *gocode.Block, builder, record gocode.Expr, field rowField, t sqltype.Type) {
	value, valid := record.Dot(field.name), gocode.True
	if field.nullable {
		value, valid = value.Dot("V"), value.Dot("Valid")
	}
	b.IfElse(valid, func(b *gocode.Block) {
		b.Do(gocode.Runtime("engine.Store").Call(builder, l.emitter.Codec(t), l.fromCaller(b, builder.Method("Env"), t, value)))
	}, func(b *gocode.Block) {
		b.Do(builder.Method("AppendNull"))
	})
}
