package inet

import (
	"encoding/binary"
	"math/bits"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

var errRange = &fault.Error{Code: fault.OutOfRange, Message: "result is out of range"}

// number returns the address as an integer of 128 bits.
func (v Value) number() (hi, lo uint64) {
	if !v.v6 {
		return 0, uint64(binary.BigEndian.Uint32(v.address[:]))
	}
	return binary.BigEndian.Uint64(v.address[:]), binary.BigEndian.Uint64(v.address[8:])
}

// at returns an inet like v, with as much of another address as fits.
func (v Value) at(hi, lo uint64) Value {
	v.cidr = false
	if !v.v6 {
		hi, lo = lo<<32, 0
	}
	binary.BigEndian.PutUint64(v.address[:], hi)
	binary.BigEndian.PutUint64(v.address[8:], lo)
	return v
}

// Not is ~v.
func Not(v Value) Value {
	hi, lo := v.number()
	return v.at(^hi, ^lo)
}

func requireSameFamily(a, b Value, message string) {
	if !SameFamily(a, b) {
		panic(&fault.Error{Code: fault.InvalidParameter, Message: message})
	}
}

// And is a & b.
func And(a, b Value) Value {
	requireSameFamily(a, b, "cannot AND inet values of different sizes")
	aHi, aLo := a.number()
	bHi, bLo := b.number()
	a.bits = max(a.bits, b.bits)
	return a.at(aHi&bHi, aLo&bLo)
}

// Or is a | b.
func Or(a, b Value) Value {
	requireSameFamily(a, b, "cannot OR inet values of different sizes")
	return Not(And(Not(a), Not(b)))
}

// Plus is v + n.
func Plus(v Value, n int64) Value {
	hi, lo := v.number()
	lo, carry := bits.Add64(lo, uint64(n), 0)
	hi, carry = bits.Add64(hi, uint64(n>>63), carry)
	if carry != uint64(n)>>63 || !v.v6 && lo>>32 != 0 {
		panic(errRange)
	}
	return v.at(hi, lo)
}

// OffsetPlus is n + v.
func OffsetPlus(n int64, v Value) Value { return Plus(v, n) }

// Minus is v - n.
func Minus(v Value, n int64) Value { return Plus(v, -n) }

// Sub is a - b.
func Sub(a, b Value) int64 {
	requireSameFamily(a, b, "cannot subtract inet values of different sizes")
	aHi, aLo := a.number()
	bHi, bLo := b.number()
	lo, borrow := bits.Sub64(aLo, bLo, 0)
	if hi := aHi - bHi - borrow; int64(hi) != int64(lo)>>63 {
		panic(errRange)
	}
	return int64(lo)
}

// Netmask is netmask.
func Netmask(v Value) Value {
	mask := v.at(1<<64-1, 1<<64-1)
	mask.address, mask.bits = mask.masked(v.bits), v.maxBits()
	return mask
}

// Hostmask is hostmask.
func Hostmask(v Value) Value { return Not(Netmask(v)) }

// Broadcast is broadcast.
func Broadcast(v Value) Value {
	last := Or(v, Hostmask(v))
	last.bits = v.bits
	return last
}

// SameFamily is inet_same_family.
func SameFamily(a, b Value) bool { return a.v6 == b.v6 }

// Merge is inet_merge, the smallest network that holds both.
func Merge(a, b Value) Value {
	requireSameFamily(a, b, "cannot merge addresses from different families")
	a.bits = min(a.bits, b.bits)
	for i := range a.address {
		if differing := a.address[i] ^ b.address[i]; differing != 0 {
			a.bits = min(a.bits, uint8(8*i+bits.LeadingZeros8(differing)))
		}
	}
	return Network(a)
}

// Abbreviate is abbrev of an inet.
func Abbreviate(env *eval.Env, v Value) string { return env.Keep(FromCIDR(v).append(env.Buffer())) }

// AbbreviateCIDR is abbrev of a cidr, which leaves out what lies beyond the netmask.
func AbbreviateCIDR(env *eval.Env, v Value) string {
	dst := env.Buffer()
	if v.v6 {
		dst = v.appendGroups(dst)
	} else {
		for i, part := range v.address[:max(v.bits+7, 8)/8] {
			if i > 0 {
				dst = append(dst, '.')
			}
			dst = strconv.AppendUint(dst, uint64(part), 10)
		}
	}
	return env.Keep(strconv.AppendUint(append(dst, '/'), uint64(v.bits), 10))
}

// appendGroups writes the groups of an IPv6 network, by the rules of BIND that the server uses.
func (v Value) appendGroups(dst []byte) []byte {
	if v.bits == 0 {
		return append(dst, "::"...)
	}
	count := max((int(v.bits)+15)/16, 2)
	group := func(i int) uint64 { return uint64(binary.BigEndian.Uint16(v.address[2*i:])) }
	// A run of zeros that is not the longest yet is not ended, and so counts towards the next.
	var from, length, runFrom, run int
	for i := range count + 1 {
		switch {
		case i < count && group(i) == 0:
			run++
			if run == 1 {
				runFrom = i
			}
		case run > length:
			from, length, run = runFrom, run, 0
		}
	}
	dotted := from == 0 && length != count && (length == 6 || length == 5 && group(5) == 0xffff || length == 7 && v.address[14] != 0 && v.address[15] != 1)
	var parts []string
	for i := range count {
		switch {
		case i >= from && i < from+length:
			if i == from {
				parts = append(parts, ":")
			}
			if i == count-1 {
				parts = append(parts, ":")
			}
		case dotted && i > 5:
			parts = append(parts, ":."[i-6:i-5], strconv.Itoa(int(v.address[2*i])))
			if i == 6 || v.bits > 120 {
				parts = append(parts, ".", strconv.Itoa(int(v.address[2*i+1])))
			}
		default:
			parts = append(parts, ":"[:min(i, 1)], strconv.FormatUint(group(i), 16))
		}
	}
	return append(dst, strings.Join(parts, "")...)
}
