package heap

import (
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
)

// Varlena is the Length of an attribute whose values carry their own.
const Varlena = -1

// Attribute is the full definition of one physical column.
type Attribute struct {
	Name    string
	Length  int16 // positive, or Varlena
	Align   uint8 // 1, 2, 4 or 8
	NotNull bool  // makes a NULL in a wanted attribute an error

	// Missing is what tuples older than the column read, as Rows.Field gives it.
	Missing    string
	HasMissing bool
}

// descriptor is what the deformer's loop needs of an Attribute.
type descriptor struct {
	offset     int32 // from the first attribute if none before is NULL, or unknownOffset
	length     int16
	field      int16 // the index in Rows, or unwanted
	align      uint8
	notNull    bool
	hasMissing bool
}

// Four descriptors must fit in a cache line.
const _ = 16 - unsafe.Sizeof(descriptor{})

const (
	unknownOffset = -1
	unwanted      = -1
)

// Layout says how to find some attributes of a relation. It may be shared.
type Layout struct {
	attributes  []Attribute
	wanted      []int
	descriptors []descriptor // up to the last wanted attribute

	system       []SystemField
	Sequence     bool         // its one page ends in a mark, where a table's has nothing
	prefix       uint         // how many leading descriptors have a fixed width
	prefixSize   uint         // the bytes that those take
	prefixWanted []descriptor // those of them that are wanted
}

// NewLayout describes a relation of which the distinct attributes listed in
// wanted are read, as the fields of Rows in that order.
func NewLayout(attributes []Attribute, wanted []int) *Layout {
	count := 0
	for _, index := range wanted {
		count = max(count, index+1)
	}
	l := &Layout{attributes: attributes, wanted: wanted, descriptors: make([]descriptor, count)}
	for i, a := range attributes[:count] {
		d := descriptor{offset: unknownOffset, length: a.Length, field: unwanted, align: a.Align, hasMissing: a.HasMissing}
		if l.prefix == uint(i) && a.Length > 0 {
			d.offset = int32(alignUp(l.prefixSize, a.Align))
			l.prefix, l.prefixSize = l.prefix+1, uint(d.offset)+uint(a.Length)
		}
		l.descriptors[i] = d
	}
	for field, index := range wanted {
		if index == NotStored {
			continue
		}
		d := &l.descriptors[index]
		d.field, d.notNull = int16(field), attributes[index].NotNull
		if d.offset != unknownOffset {
			l.prefixWanted = append(l.prefixWanted, *d)
		}
	}
	return l
}

func alignUp(at uint, align uint8) uint { return (at + uint(align) - 1) & -uint(align) }

// verify checks each descriptor against the full definition of its column.
func (l *Layout) verify() {
	end, fixed := uint(0), true
	for i, d := range l.descriptors {
		a := &l.attributes[i]
		offset := int32(unknownOffset)
		fixed = fixed && a.Length != Varlena
		if fixed {
			for end%uint(a.Align) != 0 {
				end++
			}
			offset, end = int32(end), end+uint(a.Length)
		}
		isWanted := d.field != unwanted
		if d.offset != offset || d.length != a.Length || d.align != a.Align || d.hasMissing != a.HasMissing ||
			d.notNull != (isWanted && a.NotNull) || isWanted && l.wanted[d.field] != i {
			panic(fault.Newf(internalError, "internal error: the descriptor of column %q differs from its definition", a.Name))
		}
	}
}

func (l *Layout) isOfSequence(b *Block) bool {
	const markSize = 8
	return l != nil && l.Sequence && b.Special() == PageSize-markSize
}
