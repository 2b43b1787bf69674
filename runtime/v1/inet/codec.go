package inet

import (
	"bytes"
	"cmp"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/typeinfo"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// The address families, as stored.
const (
	storedV4 = 2
	storedV6 = 3
)

// Type is inet.
var Type = &codec.Type[Value]{
	Info:    typeinfo.Of(sqltype.Inet),
	Parse:   func(_ *eval.Env, text string, _ int32) Value { return parse(text, false) },
	Append:  func(_ *eval.Env, dst []byte, v Value) []byte { return FromCIDR(v).append(dst) },
	Receive: func(_ *eval.Env, field string, _ int32) Value { return receive(field, false) },
	Load:    func(_ *eval.Env, datum string) Value { return load(datum, false) },
	Store:   store,
	Compare: compare,
	Hash:    hash,
}

// CIDRType is cidr.
var CIDRType = &codec.Type[Value]{
	Info:    typeinfo.Of(sqltype.CIDR),
	Parse:   func(_ *eval.Env, text string, _ int32) Value { return parse(text, true) },
	Append:  func(_ *eval.Env, dst []byte, v Value) []byte { return Network(v).append(dst) },
	Receive: func(_ *eval.Env, field string, _ int32) Value { return receive(field, true) },
	Load:    func(_ *eval.Env, datum string) Value { return load(datum, true) },
	Store:   store,
	Compare: compare,
	Hash:    hash,
}

func typeName(cidr bool) string {
	if cidr {
		return "cidr"
	}
	return "inet"
}

// assemble builds a value from untrusted parts, or says which of them is invalid.
func assemble(family, bits byte, address string, cidr bool) (v Value, invalid string) {
	v = Value{bits: bits, v6: family == storedV6, cidr: cidr}
	switch {
	case family != storedV4 && family != storedV6:
		return v, "address family"
	case bits > v.maxBits():
		return v, "bits"
	case len(address) != v.size():
		return v, "length"
	}
	copy(v.address[:], address)
	return v, ""
}

func receive(field string, cidr bool) Value {
	if len(field) < 4 || int(field[3]) != len(field)-4 {
		panic(fault.Newf(fault.InvalidBinary, `invalid length in external "%s" value`, typeName(cidr)))
	}
	v, invalid := assemble(field[0], field[1], field[4:], cidr)
	if invalid != "" {
		panic(fault.Newf(fault.InvalidBinary, `invalid %s in external "%s" value`, invalid, typeName(cidr)))
	}
	if cidr && v != Network(v) {
		panic(fault.Newf(fault.InvalidBinary, `invalid external "cidr" value`))
	}
	return v
}

func load(datum string, cidr bool) Value {
	if len(datum) >= 2 {
		if v, invalid := assemble(datum[0], datum[1], datum[2:], cidr); invalid == "" {
			return v
		}
	}
	panic(fault.Newf(fault.DataCorrupted, "stored %s is damaged", typeName(cidr)))
}

func store(dst []byte, v Value) []byte {
	family := byte(storedV4)
	if v.v6 {
		family = storedV6
	}
	return append(append(dst, family, v.bits), v.address[:v.size()]...)
}

// compare orders by family, then the network bits in common, the netmask and the host.
func compare(a, b Value) int {
	shared := min(a.bits, b.bits)
	x, y := a.masked(shared), b.masked(shared)
	return cmp.Or(cmp.Compare(a.size(), b.size()), bytes.Compare(x[:], y[:]),
		cmp.Compare(a.bits, b.bits), bytes.Compare(a.address[:], b.address[:]))
}

func hash(v Value) uint64 {
	return hashing.Combine(hashing.String(chars.View(v.address[:v.size()])), uint64(v.bits))
}
