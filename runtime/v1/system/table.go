package system

import (
	"encoding/binary"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/values/held"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

const oidSize = 4

// TableType is that of tableoid::regclass. It is held as the OID, most significant byte first, and then the name.
var TableType = held.AsBytes(sqltype.TableOID, codec.Type[string]{
	Append:  func(_ *eval.Env, dst []byte, v string) []byte { return append(dst, v[oidSize:]...) },
	Load:    func(_ *eval.Env, datum string) string { return datum },
	Compare: strings.Compare,
})

// NamedTable makes a value of TableType, whose name is as the default search path shows it.
func NamedTable(env *eval.Env, oid uint32, name string) string {
	return env.Keep(append(binary.BigEndian.AppendUint32(env.Buffer(), oid), strings.TrimPrefix(name, "public.")...))
}
