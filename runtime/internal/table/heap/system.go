package heap

import (
	"encoding/binary"
	"slices"
	"unsafe"
)

// SystemField is a field of Rows that is no stored attribute.
type SystemField struct {
	Field int
	// It is the tuple's place, or else the four bytes at HeaderOffset, unless it is the same Constant for all.
	IsPlace      bool
	HeaderOffset uint
	Constant     string
}

// The offsets of the system columns that a tuple's header holds.
const (
	XminOffset    = 0
	XmaxOffset    = 4
	CommandOffset = 8
)

// NotStored stands for a SystemField among the wanted attributes of a Layout.
const NotStored = -1

// WithSystem gives a new layout the fields that are NotStored.
func (l *Layout) WithSystem(fields []SystemField) *Layout {
	l.system = fields
	return l
}

// place is where the current tuple is.
type place struct {
	block uint32
	item  int     // an index into the page's line pointers, where the search for the next one starts
	tid   [6]byte // as stored
}

// SetBlock gives the number of the page to be loaded next.
func (r *Reader) SetBlock(block uint32) { r.page.rows.place = place{block: block} }

func (r *Rows) fillSystem(t Tuple, item Item) {
	for _, f := range r.layout.system {
		switch {
		case f.IsPlace:
			r.fields[f.Field] = field{bytes: r.tid(item)}
		case f.Constant != "":
			r.fields[f.Field] = field{bytes: f.Constant}
		default:
			r.fields[f.Field] = field{bytes: t.Bytes(f.HeaderOffset, f.HeaderOffset+4)}
		}
	}
}

// tid relies on the visible items being in the order of the page's own.
func (r *Rows) tid(item Item) string {
	p := &r.place
	pointers, _ := (*Block)(r.base).pointers() // the header was checked when the page was loaded
	p.item += slices.Index(pointers[p.item:], item)
	binary.LittleEndian.PutUint16(p.tid[0:], uint16(p.block>>16))
	binary.LittleEndian.PutUint16(p.tid[2:], uint16(p.block))
	binary.LittleEndian.PutUint16(p.tid[4:], uint16(p.item+1))
	return unsafe.String(&p.tid[0], len(p.tid))
}
