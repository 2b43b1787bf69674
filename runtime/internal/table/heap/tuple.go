package heap

import (
	"math/bits"
	"unsafe"
)

// Tuple is a visible tuple whose header has been checked: its data starts
// inside it, 8-aligned and after its null bitmap, and it ends inside its page.
//
// Positions count from the start of the tuple's header. Its methods do not
// check them: a deformer compares its position with End before it uses a
// value, and Slack makes the reads on the way there harmless.
type Tuple struct {
	header unsafe.Pointer
	end    uint
}

const (
	infomask2Offset = 18
	infomaskOffset  = 20
	hoffOffset      = 22
	bitmapOffset    = 23

	attributeCountMask = 0x07ff
	hasNulls           = 0x0001

	externalSize = 18
	notInline    = 1 << 30
)

// Start returns the position of the first attribute.
func (t Tuple) Start() uint { return t.Byte(hoffOffset) }

// End returns the position after the last attribute.
func (t Tuple) End() uint { return t.end }

// Attributes returns how many the tuple stores. Later ones were added since.
func (t Tuple) Attributes() uint {
	return uint(*(*uint16)(unsafe.Add(t.header, infomask2Offset)) & attributeCountMask)
}

// HasNulls reports whether the tuple has a null bitmap.
func (t Tuple) HasNulls() bool { return t.Byte(infomaskOffset)&hasNulls != 0 }

// Present returns the bits of the null bitmap for 64 attributes from
// 64*word, set for those that are not NULL.
func (t Tuple) Present(word uint) uint64 {
	if !t.HasNulls() {
		return ^uint64(0)
	}
	return t.Word(bitmapOffset + 8*word)
}

// Head returns the four bytes at any position.
func (t Tuple) Head(at uint) uint32 { return *(*uint32)(unsafe.Add(t.header, at)) }

// Word returns the eight bytes at any position.
func (t Tuple) Word(at uint) uint64 { return *(*uint64)(unsafe.Add(t.header, at)) }

// Byte returns the byte at a position.
func (t Tuple) Byte(at uint) uint { return uint(*(*uint8)(unsafe.Add(t.header, at))) }

// Bool returns the boolean at a position.
func (t Tuple) Bool(at uint) bool { return t.Byte(at) != 0 }

// Int16 returns the smallint at a position.
func (t Tuple) Int16(at uint) int16 { return *(*int16)(unsafe.Add(t.header, at)) }

// Int32 returns the integer at a position.
func (t Tuple) Int32(at uint) int32 { return *(*int32)(unsafe.Add(t.header, at)) }

// Int64 returns the bigint at a position.
func (t Tuple) Int64(at uint) int64 { return *(*int64)(unsafe.Add(t.header, at)) }

// Float32 returns the real at a position.
func (t Tuple) Float32(at uint) float32 { return *(*float32)(unsafe.Add(t.header, at)) }

// Float64 returns the double at a position.
func (t Tuple) Float64(at uint) float64 { return *(*float64)(unsafe.Add(t.header, at)) }

// Bytes borrows the bytes between two positions that are known to be in order.
func (t Tuple) Bytes(from, to uint) string {
	s := struct {
		data unsafe.Pointer
		size uint
	}{unsafe.Add(t.header, from), to - from}
	return *(*string)(unsafe.Pointer(&s))
}

// isShort tells a 1-byte header, which is odd and above 1, in one comparison.
func isShort(first uint) bool { return bits.RotateLeft8(uint8(first), -1) > 0x80 }

// Skip returns the position after the varlena that follows at, whatever its form.
func (t Tuple) Skip(at, align uint) uint {
	first := t.Byte(at)
	if isShort(first) {
		return at + first>>1
	}
	if first == 1 {
		return at + externalSize
	}
	at = (at + align - 1) &^ (align - 1)
	return min(at+uint(*(*uint32)(unsafe.Add(t.header, at))>>2), PageSize+1)
}

// Payload returns where the bytes of the varlena that follows at begin. If it
// is compressed or stored elsewhere, that is after any end that Skip gives.
func (t Tuple) Payload(at, align uint) uint {
	first := t.Byte(at)
	if isShort(first) {
		return at + 1
	}
	at = (at + align - 1) &^ (align - 1)
	if first == 1 || t.Byte(at)&3 != 0 {
		return notInline
	}
	return at + 4
}
