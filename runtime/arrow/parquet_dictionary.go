package arrow

import (
	"math/bits"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
	"github.com/pgspecialize/specialize/runtime/internal/columnar"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
)

// largestDictionary keeps the table within the processor's cache.
const largestDictionary = 1 << 13

// dictionary is the distinct values of a vector, and the index among them of each of its values.
type dictionary struct {
	values  columnar.Vector
	count   int
	indexes []uint16

	limit int
	slots []uint16 // one more than an index, by open addressing
}

// build gives up, and returns false, once the values have proved too varied.
func (d *dictionary) build(v *columnar.Vector) bool {
	d.values = columnar.Vector{Column: v.Column, Data: d.values.Data[:0], Ends: d.values.Ends[:0]}
	d.count, d.limit = 0, min(v.Values()/4, largestDictionary)
	if d.limit == 0 {
		return false
	}
	d.slots = append(d.slots[:0], make([]uint16, 4<<bits.Len(uint(d.limit-1)))...)
	d.indexes = append(d.indexes[:0], make([]uint16, v.Values())...)
	switch v.Kind.Width() {
	case 0:
		return d.addStrings(v)
	case 4:
		return addWords(d, arrow.GetData[uint32](v.Data))
	case 8:
		return addWords(d, arrow.GetData[uint64](v.Data))
	}
	return false
}

func addWords[T uint8 | uint32 | uint64](d *dictionary, words []T) bool {
	const golden = 0x9e3779b97f4a7c15
	slots, indexes, distinct := d.slots, d.indexes[:len(words)], make([]T, 0, d.limit)
	mask, shift := uint64(len(slots)-1), bits.LeadingZeros64(uint64(len(slots)-1))
	for i, word := range words {
		at := uint64(word) * golden >> (shift & 63)
		for slots[at] != 0 && distinct[slots[at]-1] != word {
			at = (at + 1) & mask
		}
		if slots[at] == 0 {
			if len(distinct) == d.limit {
				return false
			}
			distinct = append(distinct, word)
			slots[at] = uint16(len(distinct))
		}
		indexes[i] = slots[at] - 1
	}
	d.values.Data, d.count = arrow.GetBytes(distinct), len(distinct)
	return true
}

func (d *dictionary) addStrings(v *columnar.Vector) bool {
	if len(v.Data) == len(v.Ends) && areSingleBytes(v.Ends) { // flags need no hashing as strings
		fits := addWords(d, v.Data)
		d.values.Ends = append(d.values.Ends, v.Ends[:d.count]...)
		return fits
	}
	slots, mask, start := d.slots, uint64(len(d.slots)-1), uint32(0)
	var distinct []string
	for i, end := range v.Ends {
		value := chars.View(v.Data[start:end])
		at := hashing.String(value) & mask
		for slots[at] != 0 && distinct[slots[at]-1] != value {
			at = (at + 1) & mask
		}
		if slots[at] == 0 {
			if len(distinct) == d.limit {
				return false
			}
			distinct = append(distinct, value)
			slots[at] = uint16(len(distinct))
		}
		d.indexes[i], start = slots[at]-1, end
	}
	for _, value := range distinct {
		d.values.Data = append(d.values.Data, value...)
		d.values.Ends = append(d.values.Ends, uint32(len(d.values.Data)))
	}
	d.count = len(distinct)
	return true
}

func areSingleBytes(ends []uint32) bool {
	for i, end := range ends {
		if end != uint32(i+1) {
			return false
		}
	}
	return true
}
