package inet

import (
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// ContainsOrEquals is a >>= b.
func ContainsOrEquals(a, b Value) bool { return a.bits <= b.bits && Overlaps(a, b) }

// Contains is a >> b.
func Contains(a, b Value) bool { return a.bits < b.bits && Overlaps(a, b) }

// WithinOrEquals is a <<= b.
func WithinOrEquals(a, b Value) bool { return ContainsOrEquals(b, a) }

// Within is a << b.
func Within(a, b Value) bool { return Contains(b, a) }

// Overlaps is a && b.
func Overlaps(a, b Value) bool {
	shared := min(a.bits, b.bits)
	return a.v6 == b.v6 && a.masked(shared) == b.masked(shared)
}

// Host is host.
func Host(env *eval.Env, v Value) string { return env.Keep(v.appendAddress(env.Buffer())) }

// Text is the cast to text, which unlike output always shows the netmask.
func Text(env *eval.Env, v Value) string {
	v.cidr = true
	return env.Keep(v.append(env.Buffer()))
}

// MaskLen is masklen.
func MaskLen(v Value) int32 { return int32(v.bits) }

// Family is family.
func Family(v Value) int32 {
	if v.v6 {
		return 6
	}
	return 4
}

// Network is network, and the cast to cidr.
func Network(v Value) Value {
	v.address, v.cidr = v.masked(v.bits), true
	return v
}

// FromCIDR is the cast to inet.
func FromCIDR(v Value) Value {
	v.cidr = false
	return v
}

// SetMaskLen is set_masklen for an inet.
func SetMaskLen(v Value, bits int32) Value {
	if bits == -1 {
		bits = int32(v.maxBits())
	}
	if bits < 0 || bits > int32(v.maxBits()) {
		panic(fault.Newf(fault.InvalidParameter, "invalid mask length: %d", bits))
	}
	v.bits = uint8(bits)
	return v
}

// SetCIDRMaskLen is set_masklen for a cidr.
func SetCIDRMaskLen(v Value, bits int32) Value { return Network(SetMaskLen(v, bits)) }
