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
	"github.com/pgspecialize/specialize/runtime/v1/bytea"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/composite"
	"github.com/pgspecialize/specialize/runtime/v1/datetime"
	"github.com/pgspecialize/specialize/runtime/v1/enum"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/inet"
	"github.com/pgspecialize/specialize/runtime/v1/jsonb"
	"github.com/pgspecialize/specialize/runtime/v1/money"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
	"github.com/pgspecialize/specialize/runtime/v1/text"
	"github.com/pgspecialize/specialize/runtime/v1/uuid"
)

var builtins = sync.OnceValue(func() []*codec.Type[string] {
	return []*codec.Type[string]{
		Stored(arith.BoolType), Stored(arith.Int2Type), Stored(arith.Int4Type), Stored(arith.Int8Type),
		Stored(arith.Float4Type), Stored(arith.Float8Type), Stored(arith.OIDType),
		Stored(numeric.Type), Stored(money.Type), Stored(bytea.Type), Stored(uuid.Type),
		Stored(text.Type), Stored(text.VarcharType), Stored(text.BpcharType), Stored(text.NameType),
		Stored(datetime.DateType), Stored(datetime.TimeType), Stored(datetime.TimeTZType),
		Stored(datetime.TimestampType), Stored(datetime.TimestampTZType), Stored(datetime.IntervalType),
		Stored(inet.Type), Stored(inet.CIDRType), Stored(jsonb.Type), Stored(jsonb.TextType),
	}
})

// Rare returns the codec of any type that is not listed here. Importing package rare sets it.
var Rare = func(sqltype.Type) *codec.Type[string] { return nil }

// Codec returns a codec that parses, loads, stores, prints and compares values of t, or nil if the program has none.
func Codec(t sqltype.Type) *codec.Type[string] {
	switch {
	case t.Array:
		if element := Codec(t.Element()); element != nil {
			return array.Of(element)
		}
		return nil
	case t.Kind == sqltype.Row:
		var fields []composite.Field
		for _, f := range t.Def.Fields {
			c := Codec(f.Type)
			if c == nil {
				return nil
			}
			fields = append(fields, composite.FieldOf(f.Name, c, f.Type.Modifier))
		}
		return composite.New(t.CodecName(), fields)
	case t.Kind == sqltype.Enum:
		return Stored(enum.New(t.CodecName(), t.Labels()...))
	}
	if c := Among(builtins(), t); c != nil {
		return c
	}
	return Rare(t)
}

// Among returns the codec of t if it is listed.
func Among(codecs []*codec.Type[string], t sqltype.Type) *codec.Type[string] {
	for _, c := range codecs {
		if c.Name == t.CodecName() {
			return c
		}
	}
	return nil
}

// Stored returns a codec that holds the values of c as their stored bytes.
func Stored[T any](c *codec.Type[T]) *codec.Type[string] {
	store := func(v T) string { return string(c.Store(nil, v)) }
	load := func(v string) T { return c.Load(stored.Env, v) }
	return &codec.Type[string]{
		Info:   c.Info,
		Parse:  func(env *eval.Env, text string, modifier int32) string { return store(c.Parse(env, text, modifier)) },
		Append: func(env *eval.Env, dst []byte, v string) []byte { return c.Append(env, dst, load(v)) },
		Receive: func(env *eval.Env, field string, modifier int32) string {
			return store(c.Receive(env, field, modifier))
		},
		Load:    func(env *eval.Env, datum string) string { return store(c.Load(env, datum)) },
		Store:   func(dst []byte, v string) []byte { return append(dst, v...) },
		Compare: func(a, b string) int { return c.Compare(load(a), load(b)) },
		Hash:    func(v string) uint64 { return c.Hash(load(v)) },
	}
}
