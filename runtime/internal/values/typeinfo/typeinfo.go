// Package typeinfo gives each codec its row of the table of types.
package typeinfo

import (
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
)

// Of describes a built-in type.
func Of(kind sqltype.Kind) codec.Info {
	d := kind.Describe()
	return codec.Info{Name: d.Name, OID: d.OID, Length: int16(d.Storage.Length), Align: uint8(d.Storage.Align)}
}
