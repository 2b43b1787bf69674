package copyin

import (
	"bytes"
	"math"
	"strings"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin/marks"
	"github.com/pgspecialize/specialize/runtime/internal/table/fields"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// extract fills w.spans with the wanted fields of rows. It returns the rows
// before the first bad one, and that one's error. Going a column at a time
// keeps the branches predictable.
func (w *worker) extract(rows []row, breaks []uint32) ([]row, error) {
	var rowErr error
	b, width := &w.block, len(w.block.wanted)
	// A null marker with an escape in it is noticed without looking at sizes.
	nullSize := uint32(len(b.Null))
	if strings.IndexByte(b.Null, b.escape()) >= 0 {
		nullSize = math.MaxUint32
	}
	for i := range b.wanted {
		c, bounds := &b.wanted[i], breaks[b.wanted[i].field:]
		for r := 0; r < len(rows); r++ {
			if c.tidy == nil {
				r += w.window.plainFields(w.spans[r*width+i:], width, rows[r:], bounds, nullSize)
				if r == len(rows) {
					break
				}
			}
			start, end := bounds[rows[r].start]+1, bounds[rows[r].start+1]
			value, isNull, err := w.settle(c, b.data[start:end:end])
			switch {
			case err != nil:
				rows, rowErr = rows[:r], b.failField(b.place(rows[r]), c, string(value), err)
			case isNull:
				w.spans[r*width+i] = fields.NullSpan
			default:
				w.spans[r*width+i] = fields.Span{Start: start, Size: uint32(len(value))}
			}
		}
		if c.watched.Load() {
			w.findNullWord(i, rows, bounds)
		}
	}
	return rows, rowErr
}

// findNullWord looks through the values of a wanted column. One that had quotes is shorter than its field.
func (w *worker) findNullWord(i int, rows []row, bounds []uint32) {
	const word = "NULL"
	b, c := &w.block, &w.block.wanted[i]
	for r, current := range rows {
		span := w.spans[r*len(b.wanted)+i]
		if span.Size != uint32(len(word)) && span.Size != uint32(len(NullField)) || span.Start+span.Size != bounds[current.start+1] {
			continue
		}
		if value := b.data[span.Start:][:span.Size]; string(value) == word || string(value) == NullField {
			c.watched.Store(false)
			b.NullWord(c.Expected, string(value))
			return
		}
	}
}

// plainFields stores one field of each row, width spans apart, until it meets
// one that may not be usable as it stands. It returns the number stored.
func (w *window) plainFields(spans []fields.Span, width int, rows []row, bounds []uint32, nullSize uint32) int {
	if bounds[rows[0].start]+1 >= w.plainFrom {
		return unmarkedFields(spans, width, rows, bounds, nullSize)
	}
	for r, current := range rows {
		start := bounds[current.start] + 1
		size := bounds[current.start+1] - start
		if size == nullSize || start < w.start || w.marked(start-w.start, size) {
			return r
		}
		spans[r*width] = fields.Span{Start: start, Size: size}
	}
	return len(rows)
}

// unmarkedFields is plainFields for rows with no marked byte. They ascend, so checking the last one's bounds checks all.
func unmarkedFields(spans []fields.Span, width int, rows []row, bounds []uint32, nullSize uint32) int {
	_, _ = spans[(len(rows)-1)*width], bounds[rows[len(rows)-1].start+1]
	from, to := unsafe.Pointer(&bounds[0]), unsafe.Pointer(&spans[0])
	offset, stride := 0, sizeOf[fields.Span](width)
	for r, current := range rows {
		around := (*[2]uint32)(unsafe.Add(from, sizeOf[uint32](int(current.start))))
		start := around[0] + 1
		size := around[1] - start
		if size == nullSize {
			return r
		}
		*(*fields.Span)(unsafe.Add(to, offset)) = fields.Span{Start: start, Size: size}
		offset += stride
	}
	return len(rows)
}

// marked reports whether some bytes may include an escape or an unusual one.
func (w *window) marked(offset, size uint32) bool {
	pair, shift := w.words[offset/marks.WordSize:][:2], offset%marks.WordSize
	found := (pair[0].Escapes|pair[0].Unusual)>>shift | (pair[1].Escapes|pair[1].Unusual)<<1<<(shift^63)
	return size >= marks.WordSize || found&(1<<(size&63)-1) != 0
}

// settle turns a field into its value, in place.
func (w *worker) settle(c *column, field []byte) (value []byte, isNull bool, err error) {
	b := &w.block
	value = field
	if string(field) == b.Null {
		isNull = c.bareIsNull
	} else if bytes.IndexByte(field, b.escape()) >= 0 {
		value, err = b.unescape(field)
		if err != nil {
			return nil, false, err
		}
		isNull = c.quotedIsNull && string(value) == b.Null
	}
	if isNull {
		if c.NotNull {
			return value, true, c.NullViolation(b.table)
		}
		return nil, true, nil
	}
	if err := checkEncoding(value, w.env.Encoding == eval.SQLASCII); err != nil || c.tidy == nil {
		return value, false, err
	}
	value, err = c.tidy(value)
	return value, false, err
}
