package arrayio

import (
	"math"
	"slices"
	"strconv"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
)

// PostgreSQL's limits on an array.
const (
	MaxDims     = 6
	MaxElements = 1<<27 - 1
)

// ErrTooLarge is the error for more than MaxElements.
var ErrTooLarge = &fault.Error{Code: fault.LimitExceeded, Message: "array size exceeds the maximum allowed (134217727)"}

// Shape is the dimensions of an array. An empty array has none.
type Shape struct {
	Dims           int
	Lengths, Lower [MaxDims]int32
}

// List returns the shape of n elements numbered from 1.
func List(n int) Shape {
	if n > MaxElements {
		panic(ErrTooLarge)
	}
	return Shape{Dims: min(n, 1), Lengths: [MaxDims]int32{int32(n)}, Lower: [MaxDims]int32{1}}
}

// Count returns the number of elements, or -1 if no array can have this shape.
func (s *Shape) Count() int {
	count := min(s.Dims, 1)
	for i, length := range s.Lengths[:s.Dims] {
		count *= int(length)
		if length < 0 || count > MaxElements || int(s.Lower[i])+int(length) > math.MaxInt32 {
			return -1
		}
	}
	return count
}

// AppendBounds appends [lower:upper] for each dimension.
func (s *Shape) AppendBounds(dst []byte) []byte {
	for i, lower := range s.Lower[:s.Dims] {
		dst = strconv.AppendInt(append(dst, '['), int64(lower), 10)
		dst = strconv.AppendInt(append(dst, ':'), int64(lower+s.Lengths[i]-1), 10)
		dst = append(dst, ']')
	}
	return dst
}

// AppendLiteral appends an array's text. next appends the following element's
// own text, or reports that it is NULL.
func (s *Shape) AppendLiteral(dst []byte, delimiter byte, next func(dst []byte) (_ []byte, null bool)) []byte {
	if slices.ContainsFunc(s.Lower[:s.Dims], func(lower int32) bool { return lower != 1 }) {
		dst = append(s.AppendBounds(dst), '=')
	}
	return appendNested(dst, s.Lengths[:s.Dims], "{}", delimiter, func(dst []byte) []byte {
		start := len(dst)
		dst, null := next(dst)
		if null {
			return append(dst, "NULL"...)
		}
		return quoteFrom(dst, start, delimiter)
	})
}

// AppendJSON appends nested JSON arrays. next appends the following element.
func (s *Shape) AppendJSON(dst []byte, next func(dst []byte) []byte) []byte {
	return appendNested(dst, s.Lengths[:s.Dims], "[]", ',', next)
}

func appendNested(dst []byte, lengths []int32, brackets string, delimiter byte, next func([]byte) []byte) []byte {
	dst = append(dst, brackets[0])
	for i := int32(0); len(lengths) > 0 && i < lengths[0]; i++ {
		if i > 0 {
			dst = append(dst, delimiter)
		}
		if len(lengths) > 1 {
			dst = appendNested(dst, lengths[1:], brackets, delimiter, next)
		} else {
			dst = next(dst)
		}
	}
	return append(dst, brackets[1])
}

// quoteFrom quotes b[start:] in place, if it would not read back as it is.
func quoteFrom(b []byte, start int, delimiter byte) []byte {
	escapes, needed := 0, len(b) == start || isNullWord(chars.View(b[start:]))
	for _, c := range b[start:] {
		if c == '"' || c == '\\' {
			escapes++
		} else if c == delimiter || c == '{' || c == '}' || chars.IsSpace(c) {
			needed = true
		}
	}
	if !needed && escapes == 0 {
		return b
	}
	from := len(b) - 1
	b = append(b, make([]byte, escapes+2)...)
	for to := len(b) - 2; from >= start; from, to = from-1, to-1 {
		b[to] = b[from]
		if b[to] == '"' || b[to] == '\\' {
			to--
			b[to] = '\\'
		}
	}
	b[start], b[len(b)-1] = '"', '"'
	return b
}

// Dim is one dimension, as users see it.
type Dim = struct{ Length, LowerBound int32 }

// Export returns the dimensions, or nil for a plain list.
func (s *Shape) Export() []Dim {
	if s.Dims == 0 || s.Dims == 1 && s.Lower[0] == 1 {
		return nil
	}
	dims := make([]Dim, s.Dims)
	for i := range dims {
		dims[i] = Dim{s.Lengths[i], s.Lower[i]}
	}
	return dims
}

// Import is the inverse of Export, for an array of count elements.
func Import(dims []Dim, count int) (Shape, error) {
	if len(dims) == 0 {
		return fault.Try(func() Shape { return List(count) })
	}
	shape := Shape{Dims: min(len(dims), MaxDims)}
	for i, dim := range dims[:shape.Dims] {
		shape.Lengths[i], shape.Lower[i] = dim.Length, dim.LowerBound
	}
	if len(dims) > MaxDims || shape.Count() != count {
		return Shape{}, fault.Newf(fault.InvalidParameter, "an array of %d elements cannot have the dimensions %v", count, dims)
	}
	if count == 0 {
		return Shape{}, nil
	}
	return shape, nil
}
