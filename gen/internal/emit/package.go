// Package emit turns plans into Go.
//
// It is written as if it were an interpreter: each operator's produce emits the
// code that runs it, and calls back to have the code for one row emitted. The
// callbacks leave no trace, so each pipeline comes out as one loop. The layers,
// each using only those below it, are operators (scan, aggregate, sort, join),
// structures (records, tuple positions), SQL values, and package gocode.
package emit

import (
	"fmt"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/internal/attach"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// Package holds the declarations that the queries of one Go package share.
type Package struct {
	file      *gocode.File
	noHeap    bool
	tables    map[*catalog.Table]gocode.Expr
	codecs    map[sqltype.Type]gocode.Expr
	ranges    map[sqltype.Type]gocode.Expr
	decoders  map[int]gocode.Expr
	decimals  map[[2]int]gocode.Expr // by precision and scale
	modifiers map[sqltype.Type]gocode.Expr
}

// NewPackage returns a package that declares what is shared in schemaFile, on first use.
// With noHeap, its scans have no deformer for heap pages, and may have one for text.
func NewPackage(schemaFile *gocode.File, noHeap bool) *Package {
	return &Package{
		file: schemaFile, noHeap: noHeap, tables: map[*catalog.Table]gocode.Expr{}, codecs: map[sqltype.Type]gocode.Expr{},
		ranges: map[sqltype.Type]gocode.Expr{}, decoders: map[int]gocode.Expr{}, modifiers: map[sqltype.Type]gocode.Expr{},
		decimals: map[[2]int]gocode.Expr{},
	}
}

func (p *Package) declare(hint, doc string, value gocode.Expr) gocode.Expr {
	name := p.file.Names.Unique(gocode.Unexported(hint))
	p.file.Var(name+" "+doc, name, value)
	return gocode.Name(name)
}

// Codec returns the *codec.Type of t.
func (p *Package) Codec(t sqltype.Type) gocode.Expr {
	t = t.Plain()
	if !t.Array && t.Def == nil {
		return gocode.Runtime(t.Kind.Describe().Codec)
	}
	if codec, ok := p.codecs[t]; ok {
		return codec
	}
	doc := "describes " + t.String() + "."
	switch {
	case t.Array:
		p.codecs[t] = p.declare(t.String()+" array type", doc, call("array.Of", p.Codec(t.Element())))
	case t.Kind == sqltype.Opaque:
		p.codecs[t] = p.declare(t.Def.Name+" type", doc, call("printed.Unknown", gocode.String(t.CodecName())))
	case t.Kind == sqltype.Row:
		p.codecs[t] = p.declare(t.Def.Name+" type", doc, p.rowCodec(t))
	case t.Kind == sqltype.Range:
		p.codecs[t] = p.rangeType(t).Dot("Range")
	case t.Kind == sqltype.Multirange:
		p.codecs[t] = p.rangeType(t).Dot("Multirange")
	default:
		args := []gocode.Expr{gocode.String(t.CodecName())}
		for _, label := range t.Def.Labels {
			args = append(args, gocode.String(label))
		}
		p.codecs[t] = p.declare(t.Def.Name+" enum type", doc, call("enum.New", args...))
	}
	return p.codecs[t]
}

// Modifier returns t's type modifier.
func (p *Package) Modifier(t sqltype.Type) gocode.Expr {
	t = t.Element()
	if t.Modifier == sqltype.NoModifier {
		return gocode.Runtime("codec.NoModifier")
	}
	if _, ok := p.modifiers[t]; !ok {
		p.modifiers[t] = p.declare(strings.ReplaceAll(t.SQL(), ",", "x"), "is a type modifier.", call("engine.Modifier", gocode.String(t.SQL())))
	}
	return p.modifiers[t]
}

func (p *Package) decoder(scale int) gocode.Expr {
	if _, ok := p.decoders[scale]; !ok {
		p.decoders[scale] = p.declare(fmt.Sprintf("scale%d decoder", scale),
			"reads stored numerics of that scale as integers.", call("numeric.NewDecoder", gocode.Int(scale)))
	}
	return p.decoders[scale]
}

// Table returns the *engine.Table that describes t.
func (p *Package) Table(t *catalog.Table) gocode.Expr {
	if table, ok := p.tables[t]; ok {
		return table
	}
	var columns []gocode.Expr
	for _, c := range t.Columns {
		columns = append(columns, gocode.Expr{}.Literal(p.columnFields(c)...))
	}
	p.tables[t] = p.declare(t.Name+" layout", "is the layout that the deformers expect. It is checked against each source.",
		gocode.Runtime("engine.Table").TallLiteral(
			field("Name", tableName(t)),
			field("Columns", gocode.Runtime("engine.Column").Slice().TallLiteral(gocode.Items(columns...)...)),
		).Address())
	return p.tables[t]
}

func (p *Package) columnFields(c *catalog.Column) []gocode.Field {
	var fields []gocode.Field
	if !c.Dropped {
		fields = append(fields, field("Name", gocode.String(c.Name)))
		fields = append(fields, field("Type", p.Codec(c.Type)), field("Modifier", p.Modifier(c.Type)))
		fields = appendFlag(fields, "NotNull", alwaysStored(c))
		fields = appendFlag(fields, "Generated", c.Generated != nil)
		fields = appendFlag(fields, "System", c.System)
	}
	return append(fields, field("Length", gocode.Int(c.Storage.Length)), field("Align", gocode.Int(c.Storage.Align)))
}

// alwaysStored reports whether every tuple must hold a value for c.
func alwaysStored(c *catalog.Column) bool { return c.NotNull && !c.Dropped && !c.Virtual }

func field(name string, value gocode.Expr) gocode.Field {
	return gocode.Field{Name: name, Value: value}
}

func appendFlag(fields []gocode.Field, name string, set bool) []gocode.Field {
	if set {
		return append(fields, field(name, gocode.True))
	}
	return fields
}

// call calls a function under runtime/v1, or a predeclared one.
func call(symbol string, args ...gocode.Expr) gocode.Expr {
	return gocode.Runtime(symbol).Call(args...)
}

func takes(params ...gocode.Field) gocode.Signature { return gocode.Signature{Params: params} }

func returning(s gocode.Signature, results ...gocode.Expr) gocode.Signature {
	s.Results = results
	return s
}

func tableName(t *catalog.Table) gocode.Expr {
	schema := t.Schema
	if t.Source != nil {
		schema = attach.Schema(t.Source.Name, schema)
	}
	return gocode.Runtime("engine.TableName").Literal(field("Schema", gocode.String(schema)), field("Table", gocode.String(t.Name)))
}
