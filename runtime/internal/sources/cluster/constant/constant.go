// Package constant turns the constants in node trees back into text.
package constant

import (
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/nodetree"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/syscat"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/datetime"
	"github.com/pgspecialize/specialize/runtime/v1/enum"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
	"github.com/pgspecialize/specialize/runtime/v1/uuid"
)

// Printer gives the text of a datum. It raises an error for a damaged one.
type Printer func(env *eval.Env, datum string) string

// With returns the printer that uses a codec.
func With[T any](c *codec.Type[T]) Printer {
	return func(env *eval.Env, datum string) string {
		if c.Length != codec.Varlena && len(datum) != int(c.Length) {
			panic(fault.Newf(fault.DataCorrupted, "a constant of type %s has %d bytes", c.Name, len(datum)))
		}
		return string(c.Append(env, nil, c.Load(env, datum)))
	}
}

// Common returns the printer of a type that tables are commonly partitioned by,
// or nil. Every query program links these, so the list is short.
func Common(t sqltype.Type) Printer {
	switch {
	case t.Array:
		return nil
	case t.Kind == sqltype.Enum:
		return With(enum.New(t.Def.Name, t.Labels()...))
	case t.Collatable() || t.CodecName() == "unknown":
		return func(env *eval.Env, datum string) string {
			text, _, _ := strings.Cut(datum, "\x00")
			return env.Decode(text)
		}
	}
	return map[sqltype.Kind]Printer{
		sqltype.Bool: With(arith.BoolType), sqltype.Numeric: With(numeric.Type), sqltype.UUID: With(uuid.Type),
		sqltype.Int2: With(arith.Int2Type), sqltype.Int4: With(arith.Int4Type), sqltype.Int8: With(arith.Int8Type),
		sqltype.Date: With(datetime.DateType), sqltype.Timestamp: With(datetime.TimestampType), sqltype.TimestampTZ: With(datetime.TimestampTZType),
	}[t.Kind]
}

// Reader reads the constants of one database.
type Reader struct {
	catalog  *syscat.Catalog
	env      eval.Env
	choose   func(sqltype.Type) Printer
	printers map[uint32]Printer
}

// NewReader returns a reader of the types that choose has a printer for.
func NewReader(catalog *syscat.Catalog, choose func(sqltype.Type) Printer) *Reader {
	return &Reader{catalog: catalog, env: eval.Env{Settings: catalog.Settings}, choose: choose, printers: map[uint32]Printer{}}
}

// Text returns the text of a CONST that is not NULL. If there is no printer for
// it, it raises an error that is the construct's name.
func (r *Reader) Text(node *nodetree.Node) string {
	oid := node.OID("consttype")
	if r.printers[oid] == nil {
		t := r.catalog.Type(oid, codec.NoModifier).Type
		r.printers[oid] = r.choose(t)
		if r.printers[oid] == nil {
			panic(fault.Newf(fault.FeatureNotSupported, "a constant of type %s", t.SQL()))
		}
	}
	datum := node.Text("constvalue")
	if node.Int("constlen") == codec.Varlena {
		var size int
		datum, size = stored.Varlena(datum)
		if size == 0 {
			panic(fault.Newf(fault.FeatureNotSupported, "a compressed constant"))
		}
	}
	return r.printers[oid](&r.env, datum)
}
