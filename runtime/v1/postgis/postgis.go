// Package postgis reads and prints PostGIS's geometry and geography. A value is held as
// its text: extended well-known binary (EWKB), little-endian, in hexadecimal.
//
// Like everything under runtime/v1, it is for generated code only.
package postgis

import (
	"encoding/binary"
	"encoding/hex"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/held"
	"github.com/pgspecialize/specialize/runtime/internal/values/typeinfo"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// GeometryType is geometry, and GeographyType is geography.
var (
	GeometryType  = newType(sqltype.Geometry)
	GeographyType = newType(sqltype.Geography)
)

// The flags in EWKB's word for a shape's type.
const (
	withZ    = 1 << 31
	withM    = 1 << 30
	withSRID = 1 << 29
)

const littleEndian = 1

func newType(kind sqltype.Kind) *codec.Type[string] {
	name := kind.Describe().Name
	// The server would rewrite any other form.
	fromEWKB := func(env *eval.Env, ewkb []byte) string {
		if len(ewkb) < 9 || ewkb[0] != littleEndian || kind == sqltype.Geography && binary.LittleEndian.Uint32(ewkb[1:])&withSRID == 0 {
			panic(fault.Newf(fault.FeatureNotSupported, "%s is supported only in the form that the server writes: EWKB, little-endian", name))
		}
		return toHex(env, ewkb)
	}
	t := codec.Type[string]{
		Parse: func(env *eval.Env, text string, _ int32) string {
			ewkb, err := hex.DecodeString(text)
			if err != nil {
				ewkb = nil
			}
			return fromEWKB(env, ewkb)
		},
		Receive: func(env *eval.Env, field string, _ int32) string { return fromEWKB(env, chars.Bytes(field)) },
		Load:    func(env *eval.Env, datum string) string { return toHex(env, load(datum)) },
	}
	if kind == sqltype.Geometry {
		t.AppendJSON = func(*eval.Env, []byte, string) []byte {
			panic(fault.Newf(fault.FeatureNotSupported, "converting geometry to JSON is not supported: cast it to text"))
		}
	}
	return held.AsText(typeinfo.Of(kind), t)
}

func toHex(env *eval.Env, data []byte) string {
	const digits = "0123456789ABCDEF"
	text := env.Sized(2 * len(data))
	for _, b := range data {
		text = append(text, digits[b>>4], digits[b&15])
	}
	return env.Keep(text)
}
