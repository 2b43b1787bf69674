// Package inet implements inet and cidr.
//
// Like everything under runtime/v1, it is for generated code only.
package inet

import (
	"database/sql/driver"
	"net/netip"
	"strconv"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
)

// Value is an address and the length of its netmask. The zero value is 0.0.0.0/0.
type Value struct {
	address [16]byte // IPv4 uses the first four
	bits    uint8
	v6      bool
	cidr    bool // prints its netmask even when that covers the whole address
}

// Addr returns the address alone.
func (v Value) Addr() netip.Addr {
	if v.v6 {
		return netip.AddrFrom16(v.address)
	}
	return netip.AddrFrom4([4]byte(v.address[:4]))
}

// Prefix returns the address, host bits included, with the netmask's length.
func (v Value) Prefix() netip.Prefix { return netip.PrefixFrom(v.Addr(), int(v.bits)) }

// String returns PostgreSQL's text for v.
func (v Value) String() string { return string(v.append(nil)) }

// MarshalText implements encoding.TextMarshaler, and so gives a JSON string.
func (v Value) MarshalText() ([]byte, error) { return v.append(nil), nil }

// UnmarshalText reads an inet as PostgreSQL does.
func (v *Value) UnmarshalText(text []byte) error {
	return fault.Catch(func() { *v = parse(string(text), false) })
}

// Scan implements sql.Scanner.
func (v *Value) Scan(src any) error { return chars.Scan(v, src) }

// Value implements driver.Valuer.
func (v Value) Value() (driver.Value, error) { return v.String(), nil }

// size returns the length of the address in bytes.
func (v Value) size() int {
	if v.v6 {
		return 16
	}
	return 4
}

func (v Value) maxBits() uint8 { return uint8(8 * v.size()) }

func (v Value) append(dst []byte) []byte {
	dst = v.appendAddress(dst)
	if v.cidr || v.bits != v.maxBits() {
		dst = strconv.AppendUint(append(dst, '/'), uint64(v.bits), 10)
	}
	return dst
}

func (v Value) appendAddress(dst []byte) []byte {
	// PostgreSQL still writes "IPv4-compatible" addresses in dotted form.
	if v.v6 && [12]byte(v.address[:12]) == [12]byte{} && v.address[12]|v.address[13] != 0 {
		return netip.AddrFrom4([4]byte(v.address[12:])).AppendTo(append(dst, "::"...))
	}
	return v.Addr().AppendTo(dst)
}

// masked returns the address with all but its first bits cleared.
func (v Value) masked(bits uint8) (address [16]byte) {
	whole := copy(address[:bits/8], v.address[:])
	if bits%8 != 0 {
		address[whole] = v.address[whole] &^ (0xFF >> (bits % 8))
	}
	return address
}
