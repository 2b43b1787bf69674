package emit

import (
	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// rowCodec returns the call that makes the codec of a type of row.
func (p *Package) rowCodec(t sqltype.Type) gocode.Expr {
	var fields []gocode.Expr
	for _, f := range t.Def.Fields {
		fields = append(fields, call("composite.FieldOf", gocode.String(f.Name), p.Codec(f.Type), p.Modifier(f.Type)))
	}
	list := gocode.Runtime("composite.Field").Slice().TallLiteral(gocode.Items(fields...)...)
	return call("composite.New", gocode.String(t.CodecName()), list)
}

// buildRow emits a row of the values that item returns for each field.
func (s *scope) buildRow(t sqltype.Type, item func(index int) value) gocode.Expr {
	values := make([]value, len(t.Def.Fields))
	for i, f := range t.Def.Fields {
		values[i] = s.bind(f.Name, item(i).general())
	}
	fields := s.b.Define("fields", s.env.Method("Buffer"))
	for i, v := range values {
		s.b.Set(fields, call("composite.Append", fields, s.Codec(t.Def.Fields[i].Type), v.code, v.null))
	}
	return s.env.Method("Keep", fields)
}

func (s *scope) makeRow(e *ir.Expr) value {
	return s.finish(e, s.buildRow(e.Type, func(i int) value { return s.eval(e.Args[i]) }), gocode.False)
}

// rowKey returns a row, or an array of rows, whose bytewise order is that of v under its fields' collations.
func (q *query) rowKey(v value) gocode.Expr {
	t := v.typ
	if q.rowKeys[t] == "" {
		name := q.member(t.String() + " key")
		q.rowKeys[t] = name
		signature := returning(takes(field("v", goType(t))), goType(t))
		q.workerMethod(name+" replaces each text in a value by its collation's sort key.", name, signature, func(s *scope) {
			s.b.Return(s.keyedFields(notNull(t, gocode.Name("v"))))
		})
	}
	return self.Method(q.rowKeys[t], v.code)
}

func (s *scope) keyedFields(v value) gocode.Expr {
	if v.typ.Array {
		element := &ir.Column{Name: "element", Type: v.typ.Element()}
		keys := s.b.Define("keys", call("array.NewBuilder", s.env, s.Codec(element.Type)))
		s.eachElement(v, element, func(s *scope) {
			row := s.eval(ir.RefTo(element))
			s.b.Do(keys.Method("Add", s.rowKey(row), row.null))
		})
		return keys.Method("FinishLike", v.code)
	}
	return s.buildRow(v.typ, func(i int) value {
		f := v.typ.Def.Fields[i]
		parts := s.b.DefineAll([]string{f.Name, f.Name + " null"}, call("composite.Get", s.Codec(f.Type), v.code, gocode.Int(i)))
		part := value{typ: f.Type, code: parts[0], null: parts[1]}
		if f.Type.OrdersByCollation() && f.Type.Kind != sqltype.Name { // a key would not fit in a name
			part.code = s.sortKeyOf(part, catalog.Collation(f.Collation))
		}
		return part
	})
}

// sortKeyOf returns a value whose bytewise order is that of v, which orders by a collation.
func (s *scope) sortKeyOf(v value, collation catalog.Collation) gocode.Expr {
	switch {
	case v.typ.Kind == sqltype.Row:
		s.guardJSONOrder(v.typ)
		return s.rowKey(v)
	case v.typ.Array:
		return call("array.SortKey", s.env, s.collator(collation), s.Codec(v.typ.Element()), v.code)
	case v.typ.Is(sqltype.Citext):
		return call("citext.SortKey", s.collator(collation), v.code)
	}
	return s.collator(collation).Method("Key", significant(v))
}
