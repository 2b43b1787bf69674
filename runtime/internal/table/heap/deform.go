package heap

import "github.com/pgspecialize/specialize/runtime/internal/fault"

// NotNullViolation is the code of the error for a NULL in an Attribute that is NotNull.
const NotNullViolation = "23502"

// The forms of a varlena, by its first byte.
const (
	externalHeader = 0x01
	shortBit       = 0x01
	compressedBit  = 0x02
	onDiskTag      = 18
	longHeaderSize = 4
)

// startsWithValues reports whether the first count attributes are known not to be NULL.
func (t Tuple) startsWithValues(count uint) bool {
	return !t.HasNulls() || count < 64 && ^t.Present(0)&(1<<count-1) == 0
}

// walk deforms the attributes from one index up to another, starting at a
// position, and returns the position after them. It reads nothing past t's end.
func (r *Rows) walk(t Tuple, from, to, at uint) uint {
	descriptors, fields, nullable := r.layout.descriptors[:to], r.fields, t.HasNulls()
	for i := from; i < uint(len(descriptors)); i++ {
		d := &descriptors[i]
		if nullable && t.Byte(bitmapOffset+i/8)&(1<<(i%8)) == 0 {
			if d.notNull {
				panic(r.layout.unexpectedNull(i))
			}
			if d.field != unwanted {
				fields[d.field] = field{null: true}
			}
			continue
		}
		var start uint
		toasted := false
		if d.length > 0 {
			start = alignUp(at, d.align)
			at = start + uint(d.length)
		} else if at >= t.end {
			panic(r.layout.damaged(i))
		} else if first := t.Byte(at); first&shortBit != 0 && first != externalHeader {
			start, at = at+1, at+first>>1
		} else {
			start, at, toasted = t.longVarlena(at, d.align)
		}
		if at > t.end {
			panic(r.layout.damaged(i))
		}
		if d.field != unwanted {
			fields[d.field] = field{bytes: t.Bytes(start, at), toasted: toasted}
		}
	}
	return at
}

// longVarlena finds a varlena that has no short header: its payload, or all of
// it if it is toasted. A damaged one ends past the tuple.
func (t Tuple) longVarlena(at uint, align uint8) (start, end uint, toasted bool) {
	if t.Byte(at) == externalHeader {
		if at+1 < t.end && t.Byte(at+1) == onDiskTag {
			return at, at + externalSize, true
		}
		return 0, PageSize + 1, false
	}
	at = alignUp(at, align)
	if at+longHeaderSize <= t.end {
		header := uint(uint32(t.Int32(at)))
		if size := header >> 2; size >= longHeaderSize && header&shortBit == 0 {
			if header&compressedBit != 0 {
				return at, at + size, true
			}
			return at + longHeaderSize, at + size, false
		}
	}
	return 0, PageSize + 1, false
}

// fillMissing sets the attributes that were added after a tuple was written.
func (r *Rows) fillMissing(from uint) {
	l := r.layout
	for i := from; i < uint(len(l.descriptors)); i++ {
		switch d := &l.descriptors[i]; {
		case d.field == unwanted:
		case d.hasMissing:
			r.fields[d.field] = field{bytes: l.attributes[i].Missing}
		case d.notNull:
			panic(l.unexpectedNull(i))
		default:
			r.fields[d.field] = field{null: true}
		}
	}
}

// locate returns where an attribute starts; for a varlena, before alignment.
func (r *Rows) locate(t Tuple, attribute int) uint {
	at := r.walk(t, 0, min(uint(attribute), t.Attributes()), t.Start())
	if d := &r.layout.descriptors[attribute]; d.length > 0 {
		return alignUp(at, d.align)
	}
	return at
}

func (l *Layout) damaged(attribute uint) *fault.Error {
	return fault.Corruptf("damaged tuple: column %q is malformed or runs past the end", l.attributes[attribute].Name)
}

func (l *Layout) unexpectedNull(attribute uint) *fault.Error {
	return fault.Newf(NotNullViolation,
		"column %q holds a NULL, but is NOT NULL in the schema that the code was generated from", l.attributes[attribute].Name)
}
