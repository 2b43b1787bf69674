package api

import (
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// callerType returns the Go type that callers see t as.
func (l *library) callerType(t sqltype.Type) gocode.Expr {
	switch {
	case t.Array:
		return public("pg", "Array").Index(l.callerType(t.Element()))
	case t.Kind == sqltype.Row:
		return gocode.Name(l.compositeOf(t).name)
	case t.Kind == sqltype.Range:
		return public("pg", "Range").Index(l.callerType(t.Def.Subtype))
	case t.Kind == sqltype.Multirange:
		return public("pg", "Multirange").Index(l.callerType(t.Def.Subtype))
	case t.Kind == sqltype.Enum:
		return gocode.Name(l.schemaNames.settled(enumClaim(t.Def)))
	case t.Kind.Describe().Public != "":
		return public("pg", t.Kind.Describe().Public)
	}
	return ownType(t)
}

// ownType returns the Go type that generated code holds t in.
func ownType(t sqltype.Type) gocode.Expr { return gocode.Runtime(t.GoType()) }

// toCaller converts a value to one that the caller may keep.
func (l *library) toCaller(b *gocode.Block, env gocode.Expr, t sqltype.Type, v gocode.Expr) gocode.Expr {
	switch {
	case t.Array:
		return gocode.Runtime("array.Export").Call(l.emitter.Codec(t.Element()), v, l.exporter(b, env, t.Element()))
	case t.Is(sqltype.Row):
		return l.exportRow(b, env, t, v)
	case t.Is(sqltype.Range):
		return gocode.Runtime("ranges.Export").Call(l.emitter.Parts(t), v, l.exporter(b, env, t.Def.Subtype))
	case t.Is(sqltype.Multirange):
		return gocode.Runtime("ranges.ExportMulti").Call(l.emitter.Parts(t), v, l.exporter(b, env, t.Def.Subtype))
	case t.Is(sqltype.Citext):
		return env.Method("Clone", gocode.Runtime("citext.ToText").Call(v))
	case t.Collatable():
		return env.Method("Clone", v)
	case t.Is(sqltype.JSON):
		return l.callerType(t).Call(env.Method("Clone", v))
	case t.Is(sqltype.JSONB):
		return l.callerType(t).Call(gocode.Runtime("jsonb.ToText").Call(env, v))
	case t.Is(sqltype.Bytea):
		return l.callerType(t).Call(gocode.Runtime("engine.ExportBytes").Call(env, v))
	case t.Is(sqltype.Enum):
		return l.callerType(t).Call(l.emitter.Codec(t).Dot("Labels").Index(v))
	case t.GoType() == "string": // callers see the text of any other such type
		return l.emitter.Codec(t).Method("Text", env, v)
	}
	return v
}

// needsChecking reports whether a caller's value is anything but ready for use.
func needsChecking(t sqltype.Type) bool {
	return t.Modifier != sqltype.NoModifier || !t.Has(sqltype.Total)
}

// needsEnv reports whether fromCaller uses its env for a type.
func needsEnv(t sqltype.Type) bool {
	return t.Modifier != sqltype.NoModifier || needsChecking(t) && !t.Is(sqltype.Inet) && t.Category() != sqltype.DateCategory
}

// fromCaller converts a caller's value, and checks it as assigning it to a column would.
func (l *library) fromCaller(b *gocode.Block, env gocode.Expr, t sqltype.Type, v gocode.Expr) gocode.Expr {
	parse := gocode.Runtime("engine.Parse")
	switch {
	case !needsChecking(t):
		return v
	case t.Array:
		return gocode.Runtime("array.Import").Call(env, l.emitter.Codec(t.Element()), v, l.importer(b, env, t.Element()))
	case t.Is(sqltype.Row):
		return l.importRow(b, env, t, v)
	case t.Is(sqltype.Range):
		return gocode.Runtime("ranges.Import").Call(env, l.emitter.Parts(t), v, l.importer(b, env, t.Def.Subtype))
	case t.Is(sqltype.Multirange):
		return gocode.Runtime("ranges.ImportMulti").Call(env, l.emitter.Parts(t), v, l.importer(b, env, t.Def.Subtype))
	case t.Modifier != sqltype.NoModifier:
		return l.emitter.Codec(t).Method("Fit", env, l.fromCaller(b, env, t.Plain(), v), l.emitter.Modifier(t), gocode.False)
	case t.Is(sqltype.Bytea):
		return gocode.Runtime("engine.ImportBytes").Call(env, v)
	case t.Is(sqltype.Inet):
		return gocode.Runtime("inet.FromCIDR").Call(v)
	case t.Is(sqltype.CIDR):
		return parse.Call(env, l.emitter.Codec(t), gocode.Runtime("inet.Text").Call(env, v))
	case t.Category() == sqltype.DateCategory:
		return gocode.Runtime("datetime.Valid").Call(v)
	}
	return parse.Call(env, l.emitter.Codec(t), v)
}

// exporter returns a function that does toCaller, for the parts of an array, row or range.
func (l *library) exporter(b *gocode.Block, env gocode.Expr, t sqltype.Type) gocode.Expr {
	return elementFunc(b, ownType(t), l.callerType(t), func(b *gocode.Block, v gocode.Expr) gocode.Expr { return l.toCaller(b, env, t, v) })
}

// importer returns a function that does fromCaller.
func (l *library) importer(b *gocode.Block, env gocode.Expr, t sqltype.Type) gocode.Expr {
	return elementFunc(b, l.callerType(t), ownType(t), func(b *gocode.Block, v gocode.Expr) gocode.Expr { return l.fromCaller(b, env, t, v) })
}

func elementFunc(b *gocode.Block, from, to gocode.Expr, convert func(*gocode.Block, gocode.Expr) gocode.Expr) gocode.Expr {
	element := gocode.Field{Name: "element", Value: from}
	signature := gocode.Signature{Params: []gocode.Field{element}, Results: []gocode.Expr{to}}
	return b.Func(signature, func(b *gocode.Block) { b.Return(convert(b, nameOf(element))) })
}
