package arrow

import (
	"encoding/binary"
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/columnar"
)

// This file has what a page holds: https://parquet.apache.org/docs/file-format/data-pages/encodings/

// appendPlain appends the values in the encoding PLAIN.
func appendPlain(dst []byte, v *columnar.Vector) []byte {
	switch {
	case v.Kind == columnar.Bool:
		return appendPacked(dst, v.Data, 1)
	case v.Kind.Width() > 0:
		return append(dst, v.Data...)
	}
	dst = slices.Grow(dst, len(v.Data)+4*len(v.Ends))
	start := uint32(0)
	for _, end := range v.Ends {
		dst, start = append(binary.LittleEndian.AppendUint32(dst, end-start), v.Data[start:end]...), end
	}
	return dst
}

// appendPacked appends numbers of up to 16 bits each, and pads them to a multiple of eight.
func appendPacked[T uint8 | uint16](dst []byte, numbers []T, width int) []byte {
	start, size := len(dst), (len(numbers)+7)/8*width
	dst = slices.Grow(dst, size+8)
	var pending uint64
	used := 0
	for _, n := range numbers {
		pending |= uint64(n) << (used & 63)
		if used += width; used >= 32 {
			dst, pending, used = binary.LittleEndian.AppendUint32(dst, uint32(pending)), pending>>32, used-32
		}
	}
	dst = binary.LittleEndian.AppendUint32(dst, uint32(pending))
	return append(dst, make([]byte, max(start+size-len(dst), 0))...)[:start+size]
}

// appendPackedRun appends numbers in the encoding RLE, as one run that is not a repeat.
func appendPackedRun[T uint8 | uint16](dst []byte, numbers []T, width int) []byte {
	return appendPacked(binary.AppendUvarint(dst, uint64((len(numbers)+7)/8)<<1|1), numbers, width)
}

// levels say where lists start, and what is NULL.
type levels struct{ repetition, definition []uint8 }

// The definition levels of a column of lists.
const (
	nullList uint8 = iota
	emptyList
	nullElement
	presentElement
)

// appendTo appends the levels of a vector, and returns how many there are.
func (l *levels) appendTo(dst []byte, v *columnar.Vector, rows int) (_ []byte, count int) {
	switch {
	case v.List:
		l.findOfLists(v)
		return appendLevels(appendLevels(dst, l.repetition, 1), l.definition, 2), len(l.definition)
	case len(v.Nulls) == 0:
		repeat := append(binary.AppendUvarint(nil, uint64(rows)<<1), 1)
		return append(binary.LittleEndian.AppendUint32(dst, uint32(len(repeat))), repeat...), rows
	}
	l.definition = l.definition[:0]
	for range rows {
		l.definition = append(l.definition, 1)
	}
	for _, row := range v.Nulls {
		l.definition[row] = 0
	}
	return appendLevels(dst, l.definition, 1), rows
}

func appendLevels(dst []byte, levels []uint8, width int) []byte {
	start := len(dst)
	dst = appendPackedRun(append(dst, 0, 0, 0, 0), levels, width)
	binary.LittleEndian.PutUint32(dst[start:], uint32(len(dst)-start-4))
	return dst
}

func (l *levels) findOfLists(v *columnar.Vector) {
	l.repetition, l.definition = l.repetition[:0], l.definition[:0]
	add := func(repetition int32, definition uint8) {
		l.repetition, l.definition = append(l.repetition, uint8(repetition)), append(l.definition, definition)
	}
	nulls, position := v.Nulls, int32(0)
	for _, length := range v.Lengths {
		switch length {
		case columnar.NullList:
			add(0, nullList)
		case 0:
			add(0, emptyList)
		}
		for i := range max(length, 0) {
			level := presentElement
			if len(nulls) > 0 && nulls[0] == position {
				level, nulls = nullElement, nulls[1:]
			}
			add(min(i, 1), level)
			position++
		}
	}
}
