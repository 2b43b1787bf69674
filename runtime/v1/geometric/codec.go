// Package geometric reads and prints point, line, lseg, box, path, polygon and circle.
// A value is as stored: its coordinates, after a header for a path or polygon.
//
// Like everything under runtime/v1, it is for generated code only.
package geometric

import (
	"encoding/binary"
	"math"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/held"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

const (
	numberSize, pointSize = 8, 16

	pathHeader    = 12              // the number of points, whether it is closed, and padding
	polygonHeader = 4 + 2*pointSize // the number of points, and the box around them
)

// The types of fixed length.
var (
	PointType  = fixed(sqltype.Point, "(#,#)", (*parser).point, nil)
	LsegType   = fixed(sqltype.Lseg, "[(#,#),(#,#)]", func(p *parser) { p.points(2, true) }, nil)
	BoxType    = fixed(sqltype.Box, "(#,#),(#,#)", func(p *parser) { p.points(2, false) }, orderCorners)
	LineType   = fixed(sqltype.Line, "{#,#,#}", (*parser).line, checkLine)
	CircleType = fixed(sqltype.Circle, "<(#,#),#>", (*parser).circle, checkRadius)
)

// fixed returns the codec of a type that prints as form, with a number for each #.
// If there is a settle, it checks the numbers that are read, or puts them in order.
func fixed(kind sqltype.Kind, form string, read func(*parser), settle func([]float64)) *codec.Type[string] {
	finish := func(env *eval.Env, numbers []float64) string {
		if settle != nil {
			settle(numbers)
		}
		return env.Keep(appendStored(env.Buffer(), numbers))
	}
	return held.AsBytes(kind, codec.Type[string]{
		Parse: func(env *eval.Env, text string, _ int32) string { return finish(env, parse(kind, text, read)) },
		Receive: func(env *eval.Env, field string, _ int32) string {
			return finish(env, receiveNumbers(held.Exactly(field, kind.Describe().Storage.Length)))
		},
		Append: func(env *eval.Env, dst []byte, v string) []byte { return appendForm(env, dst, form, v) },
	})
}

func appendForm(env *eval.Env, dst []byte, form, numbers string) []byte {
	for _, c := range []byte(form) {
		if c != '#' {
			dst = append(dst, c)
			continue
		}
		dst, numbers = arith.Float8Type.Append(env, dst, math.Float64frombits(held.Uint64(numbers, 0))), numbers[numberSize:]
	}
	return dst
}

func appendStored(dst []byte, numbers []float64) []byte {
	for _, n := range numbers {
		dst = binary.LittleEndian.AppendUint64(dst, math.Float64bits(n))
	}
	return dst
}

func receiveNumbers(data string) (numbers []float64) {
	for ; data != ""; data = data[numberSize:] {
		numbers = append(numbers, math.Float64frombits(binary.BigEndian.Uint64(chars.Bytes(data))))
	}
	return numbers
}

// orderCorners puts a box's upper right corner first.
func orderCorners(box []float64) {
	for axis := range 2 {
		if arith.LessFloat(box[axis], box[2+axis]) {
			box[axis], box[2+axis] = box[2+axis], box[axis]
		}
	}
}

func checkLine(line []float64) {
	if near(line[0], 0) && near(line[1], 0) {
		panic(fault.Newf(fault.InvalidText, "invalid line specification: A and B cannot both be zero"))
	}
}

func checkRadius(circle []float64) {
	if circle[2] < 0 {
		panic(fault.Newf(fault.InvalidBinary, `invalid radius in external "circle" value`))
	}
}

// PathType is path.
var PathType = held.AsBytes(sqltype.Path, codec.Type[string]{
	Parse: func(env *eval.Env, text string, _ int32) string {
		var open bool
		numbers := parse(sqltype.Path, text, func(p *parser) { open = p.path() })
		return newPath(env, numbers, !open)
	},
	Receive: func(env *eval.Env, field string, _ int32) string {
		in := stored.Wire(field)
		closed := in.Take(1)[0] != 0
		return newPath(env, receivePoints(in, "path"), closed)
	},
	Append: func(env *eval.Env, dst []byte, v string) []byte {
		if stored.Word(v, 4) == 0 {
			return appendPoints(env, dst, "[]", v[pathHeader:])
		}
		return appendPoints(env, dst, "()", v[pathHeader:])
	},
	Load: func(_ *eval.Env, datum string) string { return loadPoints(datum, pathHeader, "path") },
})

// PolygonType is polygon.
var PolygonType = held.AsBytes(sqltype.Polygon, codec.Type[string]{
	Parse: func(env *eval.Env, text string, _ int32) string {
		return newPolygon(env, parse(sqltype.Polygon, text, func(p *parser) { p.points(p.count(), false) }))
	},
	Receive: func(env *eval.Env, field string, _ int32) string {
		return newPolygon(env, receivePoints(stored.Wire(field), "polygon"))
	},
	Append: func(env *eval.Env, dst []byte, v string) []byte {
		return appendPoints(env, dst, "()", v[polygonHeader:])
	},
	Load: func(_ *eval.Env, datum string) string { return loadPoints(datum, polygonHeader, "polygon") },
})

func newPath(env *eval.Env, numbers []float64, closed bool) string {
	v := stored.Zeros(binary.LittleEndian.AppendUint32(env.Buffer(), uint32(len(numbers)/2)), pathHeader-4)
	if closed {
		v[4] = 1
	}
	return env.Keep(appendStored(v, numbers))
}

// newPolygon leaves out the box around it, which nothing reads.
func newPolygon(env *eval.Env, numbers []float64) string {
	v := stored.Zeros(binary.LittleEndian.AppendUint32(env.Buffer(), uint32(len(numbers)/2)), polygonHeader-4)
	return env.Keep(appendStored(v, numbers))
}

func receivePoints(in stored.Wire, typeName string) []float64 {
	count := int(in.Int32())
	if count <= 0 {
		panic(fault.Newf(fault.InvalidBinary, `invalid number of points in external "%s" value`, typeName))
	}
	return receiveNumbers(held.Exactly(string(in), count*pointSize))
}

func loadPoints(datum string, header int, typeName string) string {
	held.Require(len(datum) > header && len(datum) == header+pointSize*int(stored.Word(datum, 0)), typeName)
	return datum
}

func appendPoints(env *eval.Env, dst []byte, brackets, points string) []byte {
	for before := brackets[0]; points != ""; before, points = ',', points[pointSize:] {
		dst = appendForm(env, append(dst, before), "(#,#)", points)
	}
	return append(dst, brackets[1])
}
