package inet

import (
	"net/netip"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
)

func parse(text string, cidr bool) Value {
	address, mask, hasMask := strings.Cut(text, "/")
	v := Value{v6: strings.Contains(text, ":"), cidr: cidr}
	octets := v.readAddress(address)
	valid := octets > 0
	switch {
	case hasMask:
		bits, err := strconv.ParseUint(mask, 10, 8)
		v.bits = uint8(bits)
		leadingZero := len(mask) > 1 && mask[0] == '0'
		valid = valid && err == nil && v.bits <= v.maxBits() && (!v.v6 || !leadingZero) && (cidr || int(bits)/8 <= octets)
	case cidr && !v.v6:
		v.bits = classfulBits(v.address[0], octets)
	default:
		v.bits, valid = v.maxBits(), octets == v.size()
	}
	if !valid {
		panic(fault.Newf(fault.InvalidText, `invalid input syntax for type %s: "%s"`, typeName(cidr), text))
	}
	if cidr && v != Network(v) {
		panic(fault.Newf(fault.InvalidText, `invalid cidr value: "%s"`, text))
	}
	return v
}

// readAddress returns how many bytes s gave, or zero if it is not an address.
func (v *Value) readAddress(s string) int {
	switch {
	case v.v6:
		address, err := netip.ParseAddr(s)
		if err != nil || address.Zone() != "" {
			return 0
		}
		v.address = address.As16()
		return len(v.address)
	case !v.cidr:
		return v.readOctets(strings.TrimSuffix(s, "."))
	case strings.HasPrefix(s, "0x") || strings.HasPrefix(s, "0X"):
		return v.readNibbles(s[2:])
	}
	return v.readOctets(s)
}

func (v *Value) readOctets(s string) (count int) {
	for part := range strings.SplitSeq(s, ".") {
		octet, err := strconv.ParseUint(part, 10, 8)
		if err != nil || count == v.size() {
			return 0
		}
		v.address[count] = byte(octet)
		count++
	}
	return count
}

func (v *Value) readNibbles(s string) int {
	for i := range len(s) {
		nibble, ok := chars.HexDigit(s[i])
		if !ok || i/2 == v.size() {
			return 0
		}
		v.address[i/2] |= nibble << (4 - i%2*4)
	}
	return (len(s) + 1) / 2
}

// classfulBits is the netmask of an IPv4 network written without one: that of
// its historical class, widened to cover the octets given.
func classfulBits(first byte, octets int) uint8 {
	class := 1
	switch {
	case first == 224 && octets == 1:
		return 4
	case first >= 240:
		class = 4
	case first >= 224:
	case first >= 192:
		class = 3
	case first >= 128:
		class = 2
	}
	return uint8(8 * max(class, octets))
}
