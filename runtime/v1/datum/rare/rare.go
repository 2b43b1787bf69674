// Package rare gives package datum, once imported, the types that most programs need not link.
package rare

import (
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/bitstring"
	"github.com/pgspecialize/specialize/runtime/v1/citext"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/datetime"
	"github.com/pgspecialize/specialize/runtime/v1/datum"
	"github.com/pgspecialize/specialize/runtime/v1/geometric"
	"github.com/pgspecialize/specialize/runtime/v1/hstore"
	"github.com/pgspecialize/specialize/runtime/v1/jsonpath"
	"github.com/pgspecialize/specialize/runtime/v1/ltree"
	"github.com/pgspecialize/specialize/runtime/v1/macaddr"
	"github.com/pgspecialize/specialize/runtime/v1/postgis"
	"github.com/pgspecialize/specialize/runtime/v1/printed"
	"github.com/pgspecialize/specialize/runtime/v1/ranges"
	"github.com/pgspecialize/specialize/runtime/v1/system"
	"github.com/pgspecialize/specialize/runtime/v1/textsearch"
	"github.com/pgspecialize/specialize/runtime/v1/vector"
)

func init() { datum.Rare = codecOf }

var builtins = []*codec.Type[string]{
	jsonpath.Type, system.CharType, system.TableType, bitstring.Type, bitstring.VaryingType, macaddr.Type, macaddr.LongType, printed.XMLType,
	textsearch.VectorType, textsearch.QueryType, geometric.PointType, geometric.LineType, geometric.LsegType, geometric.BoxType,
	geometric.PathType, geometric.PolygonType, geometric.CircleType, system.TIDType, datum.Stored(system.XIDType),
	datum.Stored(system.CIDType), system.XID8Type, system.LSNType, system.SnapshotType, system.TxidSnapshotType,
	system.Int2VectorType, system.OIDVectorType, system.RefcursorType, printed.ACLItemType, printed.RegclassType,
	printed.RegcollationType, printed.RegconfigType, printed.RegdictionaryType, printed.RegnamespaceType, printed.RegoperType,
	printed.RegoperatorType, printed.RegprocType, printed.RegprocedureType, printed.RegroleType, printed.RegtypeType, citext.Type,
	hstore.Type, ltree.Type, ltree.PatternType, ltree.SearchType, vector.Type, vector.HalfType, vector.SparseType,
	postgis.GeometryType, postgis.GeographyType,
}

func codecOf(t sqltype.Type) *codec.Type[string] {
	switch {
	case t.Kind == sqltype.Opaque:
		return printed.Unknown(t.CodecName())
	case t.Category() == sqltype.RangeCategory:
		return rangeCodec(t)
	}
	return datum.Among(builtins, t)
}

func rangeCodec(t sqltype.Type) *codec.Type[string] {
	switch successor := t.Single().Def.Successor; {
	case successor == "":
		return rangeOf(t, datum.Codec(t.Def.Subtype), nil)
	case t.Def.Subtype.Is(sqltype.Int4):
		return rangeOf(t, arith.Int4Type, ranges.NextInt4)
	case t.Def.Subtype.Is(sqltype.Int8):
		return rangeOf(t, arith.Int8Type, ranges.NextInt8)
	}
	return rangeOf(t, datetime.DateType, ranges.NextDate)
}

func rangeOf[T any](t sqltype.Type, subtype *codec.Type[T], successor ranges.Successor[T]) *codec.Type[string] {
	both := ranges.New(t.Single().CodecName(), t.Single().Partner().CodecName(), subtype, successor)
	if t.Kind == sqltype.Multirange {
		return both.Multirange
	}
	return both.Range
}
