package vector

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/held"
	"github.com/pgspecialize/specialize/runtime/internal/values/numtext"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// A sparsevec has its dimensions, the number of elements that are not zero, an unused word,
// the indexes of those elements from zero, and their values.
const (
	sparseHeader  = 12
	maxDimensions = 1_000_000_000
)

// SparseType is sparsevec.
var SparseType = held.AsBytes(sqltype.Sparsevec, codec.Type[string]{
	Parse: parseSparse, Append: appendSparse,
	Receive: func(env *eval.Env, field string, modifier int32) string {
		v := env.Keep(held.Swap(env.Sized(len(field)), field, 4))
		if len(v) != len(field) || !isSparse(v) {
			panic(fault.ErrLongField)
		}
		return fitSparse(env, v, modifier, false)
	},
	Load: func(_ *eval.Env, datum string) string {
		held.Require(isSparse(datum), "sparsevec")
		return datum
	},
	Fit: fitSparse,
})

func isSparse(v string) bool {
	return len(v) >= sparseHeader && len(v) == sparseHeader+8*int(stored.Word(v, 4))
}

func fitSparse(_ *eval.Env, v string, modifier int32, _ bool) string {
	return fit(v, int(stored.Word(v, 0)), modifier)
}

func appendSparse(env *eval.Env, dst []byte, v string) []byte {
	dst = append(dst, '{')
	for i, n := 0, int(stored.Word(v, 4)); i < n; i++ {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = append(strconv.AppendUint(dst, uint64(stored.Word(v, sparseHeader+4*i))+1, 10), ':')
		dst = arith.Float4Type.Append(env, dst, math.Float32frombits(stored.Word(v, sparseHeader+4*(n+i))))
	}
	return strconv.AppendUint(append(dst, "}/"...), uint64(stored.Word(v, 0)), 10)
}

func parseSparse(env *eval.Env, text string, modifier int32) string {
	integer := func(digits string) int {
		n, err := strconv.Atoi(strings.Trim(digits, numtext.Spaces))
		if err != nil {
			panic(numtext.Invalid("sparsevec", text))
		}
		return n
	}
	list, size, _ := strings.Cut(text, "/")
	list, opened := strings.CutPrefix(strings.Trim(list, numtext.Spaces), "{")
	list, closed := strings.CutSuffix(list, "}")
	dimensions := integer(size)
	switch {
	case !opened || !closed:
		panic(numtext.Invalid("sparsevec", text))
	case dimensions < 1:
		panic(fault.Newf(dataException, "sparsevec must have at least 1 dimension"))
	case dimensions > maxDimensions:
		panic(fault.Newf(fault.LimitExceeded, "sparsevec cannot have more than %d dimensions", maxDimensions))
	}
	elements := map[int]float32{}
	for item := range strings.SplitSeq(list, ",") {
		if numtext.Blank(list) {
			break
		}
		digits, number, _ := strings.Cut(item, ":")
		index, element := integer(digits)-1, parseElement("sparsevec", text, number)
		switch _, repeated := elements[index]; {
		case element == 0:
		case index < 0 || index >= dimensions:
			panic(fault.Newf(dataException, "sparsevec index out of bounds"))
		case repeated:
			panic(fault.Newf(dataException, "sparsevec indices must not contain duplicates"))
		default:
			elements[index] = element
		}
	}
	return fit(storeSparse(env, dimensions, elements), dimensions, modifier)
}

func storeSparse(env *eval.Env, dimensions int, elements map[int]float32) string {
	v, indexes := env.Buffer(), slices.Sorted(maps.Keys(elements))
	for _, word := range append([]int{dimensions, len(elements), 0}, indexes...) {
		v = binary.LittleEndian.AppendUint32(v, uint32(word))
	}
	for _, index := range indexes {
		v = binary.LittleEndian.AppendUint32(v, math.Float32bits(elements[index]))
	}
	return env.Keep(v)
}
