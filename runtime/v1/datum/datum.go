// Package datum has a codec for any type that is known only at run time, such as
// that of a literal being checked. It holds every value as its stored bytes.
//
// It is for the generator and the runtime only.
package datum

import (
	"sync"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/array"
	"github.com/pgspecialize/specialize/runtime/v1/bitstring"
	"github.com/pgspecialize/specialize/runtime/v1/bytea"
	"github.com/pgspecialize/specialize/runtime/v1/citext"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/composite"
	"github.com/pgspecialize/specialize/runtime/v1/datetime"
	"github.com/pgspecialize/specialize/runtime/v1/enum"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/geometric"
	"github.com/pgspecialize/specialize/runtime/v1/hstore"
	"github.com/pgspecialize/specialize/runtime/v1/inet"
	"github.com/pgspecialize/specialize/runtime/v1/jsonb"
	"github.com/pgspecialize/specialize/runtime/v1/jsonpath"
	"github.com/pgspecialize/specialize/runtime/v1/ltree"
	"github.com/pgspecialize/specialize/runtime/v1/macaddr"
	"github.com/pgspecialize/specialize/runtime/v1/money"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
	"github.com/pgspecialize/specialize/runtime/v1/postgis"
	"github.com/pgspecialize/specialize/runtime/v1/printed"
	"github.com/pgspecialize/specialize/runtime/v1/system"
	"github.com/pgspecialize/specialize/runtime/v1/text"
	"github.com/pgspecialize/specialize/runtime/v1/textsearch"
	"github.com/pgspecialize/specialize/runtime/v1/uuid"
	"github.com/pgspecialize/specialize/runtime/v1/vector"
)

var builtins = sync.OnceValue(func() []*codec.Type[string] {
	return []*codec.Type[string]{
		asStored(arith.BoolType), asStored(arith.Int2Type), asStored(arith.Int4Type), asStored(arith.Int8Type),
		asStored(arith.Float4Type), asStored(arith.Float8Type), asStored(arith.OIDType),
		asStored(numeric.Type), asStored(money.Type), asStored(bytea.Type), asStored(uuid.Type),
		asStored(text.Type), asStored(text.VarcharType), asStored(text.BpcharType), asStored(text.NameType),
		asStored(datetime.DateType), asStored(datetime.TimeType), asStored(datetime.TimeTZType),
		asStored(datetime.TimestampType), asStored(datetime.TimestampTZType), asStored(datetime.IntervalType),
		asStored(inet.Type), asStored(inet.CIDRType), asStored(jsonb.Type), asStored(jsonb.TextType), jsonpath.Type,

		system.CharType, bitstring.Type, bitstring.VaryingType, macaddr.Type, macaddr.LongType, printed.XMLType,
		textsearch.VectorType, textsearch.QueryType, geometric.PointType, geometric.LineType, geometric.LsegType, geometric.BoxType,
		geometric.PathType, geometric.PolygonType, geometric.CircleType, system.TIDType, asStored(system.XIDType),
		asStored(system.CIDType), system.XID8Type, system.LSNType, system.SnapshotType, system.TxidSnapshotType,
		system.Int2VectorType, system.OIDVectorType, system.RefcursorType, printed.ACLItemType, printed.RegclassType,
		printed.RegcollationType, printed.RegconfigType, printed.RegdictionaryType, printed.RegnamespaceType, printed.RegoperType,
		printed.RegoperatorType, printed.RegprocType, printed.RegprocedureType, printed.RegroleType, printed.RegtypeType, citext.Type,
		hstore.Type, ltree.Type, ltree.PatternType, ltree.SearchType, vector.Type, vector.HalfType, vector.SparseType,
		postgis.GeometryType, postgis.GeographyType,
	}
})

// Codec returns a codec that parses, loads, stores, prints and compares values of t, or nil if t has none.
func Codec(t sqltype.Type) *codec.Type[string] {
	switch {
	case t.Array:
		return array.Of(Codec(t.Element()))
	case t.Kind == sqltype.Row:
		var fields []composite.Field
		for _, f := range t.Def.Fields {
			fields = append(fields, composite.FieldOf(f.Name, Codec(f.Type), f.Type.Modifier))
		}
		return composite.New(t.CodecName(), fields)
	case t.Kind == sqltype.Opaque:
		return printed.Unknown(t.CodecName())
	case t.Kind == sqltype.Enum:
		return asStored(enum.New(t.CodecName(), t.Labels()...))
	}
	for _, c := range builtins() {
		if c.Name == t.CodecName() {
			return c
		}
	}
	return nil
}

func asStored[T any](c *codec.Type[T]) *codec.Type[string] {
	store := func(v T) string { return string(c.Store(nil, v)) }
	load := func(v string) T { return c.Load(stored.Env, v) }
	return &codec.Type[string]{
		Info:    c.Info,
		Parse:   func(env *eval.Env, text string, modifier int32) string { return store(c.Parse(env, text, modifier)) },
		Append:  func(env *eval.Env, dst []byte, v string) []byte { return c.Append(env, dst, load(v)) },
		Load:    func(env *eval.Env, datum string) string { return store(c.Load(env, datum)) },
		Store:   func(dst []byte, v string) []byte { return append(dst, v...) },
		Compare: func(a, b string) int { return c.Compare(load(a), load(b)) },
		Hash:    func(v string) uint64 { return c.Hash(load(v)) },
	}
}
