package heap

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
)

const (
	pageHeaderSize = 24
	sizeAndVersion = PageSize | 4
	validFlags     = 0x0007
	allVisible     = 0x0004

	// maxItems bounds the line pointers of a heap page: each tuple needs 24 bytes.
	maxItems = (PageSize - pageHeaderSize) / (24 + 4)
)

// Block is the bytes of one page, of a table or of an index. It is 8-aligned.
type Block [PageSize]byte

func (b *Block) field(at int) uint { return uint(binary.LittleEndian.Uint16(b[at:])) }

func (b *Block) flags() uint { return b.field(10) }
func (b *Block) lower() uint { return b.field(12) }
func (b *Block) upper() uint { return b.field(14) }

// LSN returns the end of the last record of the log that changed the page.
func (b *Block) LSN() uint64 { return bits.RotateLeft64(binary.LittleEndian.Uint64(b[:]), 32) }

// SetLSN is for replay, which alone changes pages.
func (b *Block) SetLSN(lsn uint64) { binary.LittleEndian.PutUint64(b[:], bits.RotateLeft64(lsn, 32)) }

// Checksum returns the stored checksum.
func (b *Block) Checksum() uint16 { return uint16(b.field(8)) }

// Special returns the position of the access method's own data.
func (b *Block) Special() uint { return b.field(16) }

// IsNew reports whether the page was never written: it is all zeros and has no checksum.
func (b *Block) IsNew() bool {
	return b.upper() == 0 && bytes.Count(b[:], []byte{0}) == PageSize
}

// pointers returns the line pointers, once the header has proved sound.
func (b *Block) pointers() ([]Item, error) {
	lower, upper, special := b.lower(), b.upper(), b.Special()
	if b.flags()&^validFlags != 0 || b.field(18) != sizeAndVersion || lower < pageHeaderSize ||
		lower > upper || upper > special || special > PageSize || special%8 != 0 || lower%4 != 0 {
		if b.IsNew() {
			return nil, nil
		}
		return nil, fault.Corruptf("invalid page header")
	}
	return unsafe.Slice((*Item)(unsafe.Pointer(b)), lower/4)[pageHeaderSize/4:], nil
}

// Count checks the header and returns the number of line pointers.
func (b *Block) Count() (int, error) {
	pointers, err := b.pointers()
	return len(pointers), err
}

// Entry returns what a line pointer, counted from 1, points to, and whether it
// is in normal use. A dead entry of an index keeps its bytes.
func (b *Block) Entry(number int) (entry []byte, normal bool, err error) {
	pointers, err := b.pointers()
	if number < 1 || number > len(pointers) || pointers[number-1].length() == 0 {
		return nil, false, err
	}
	item := pointers[number-1]
	if !b.holds(item) {
		return nil, false, item.misplaced(number)
	}
	return b[item.offset():][:item.length()], item&itemStateMask == itemNormal, nil
}

func (b *Block) holds(item Item) bool {
	at := item.offset()
	return at%8 == 0 && at >= b.upper() && at+item.length() <= b.Special()
}

func (i Item) misplaced(number int) *fault.Error {
	return fault.Corruptf("damaged tuple: line pointer %d has offset %d and length %d", number, i.offset(), i.length())
}
