package arrow

import (
	"bytes"
	"fmt"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"

	"github.com/pgspecialize/specialize/runtime/internal/columnar"
)

// workspace is the memory in which a row group is encoded.
type workspace struct {
	encoded                bytes.Buffer
	definition, repetition []int16
	strings                []parquet.ByteArray
}

func (w *workspace) writeChunk(chunk file.ColumnChunkWriter, v *columnar.Vector, rows int) (err error) {
	w.findLevels(v, rows)
	switch chunk := chunk.(type) {
	case *file.BooleanColumnChunkWriter:
		_, err = chunk.WriteBatch(unsafe.Slice((*bool)(unsafe.Pointer(unsafe.SliceData(v.Data))), len(v.Data)), w.definition, w.repetition)
	case *file.Int32ColumnChunkWriter:
		_, err = chunk.WriteBatch(arrow.GetData[int32](v.Data), w.definition, w.repetition)
	case *file.Int64ColumnChunkWriter:
		_, err = chunk.WriteBatch(arrow.GetData[int64](v.Data), w.definition, w.repetition)
	case *file.Float32ColumnChunkWriter:
		_, err = chunk.WriteBatch(arrow.GetData[float32](v.Data), w.definition, w.repetition)
	case *file.Float64ColumnChunkWriter:
		_, err = chunk.WriteBatch(arrow.GetData[float64](v.Data), w.definition, w.repetition)
	case *file.ByteArrayColumnChunkWriter:
		w.strings = appendValues(w.strings[:0], v)
		_, err = chunk.WriteBatch(w.strings, w.definition, w.repetition)
	case *file.FixedLenByteArrayColumnChunkWriter:
		_, err = chunk.WriteBatch(appendValues([]parquet.FixedLenByteArray{}, v), w.definition, w.repetition)
	default:
		err = fmt.Errorf("internal error: a column of type %s", chunk.Type())
	}
	return err
}

func appendValues[T ~[]byte](values []T, v *columnar.Vector) []T {
	for i := range v.Values() {
		values = append(values, v.Value(i))
	}
	return values
}

// The definition levels of a list's column.
const (
	nullList = iota
	emptyList
	nullElement
	presentElement
)

func (w *workspace) findLevels(v *columnar.Vector, rows int) {
	w.definition, w.repetition = w.definition[:0], w.repetition[:0]
	if !v.List {
		for range rows {
			w.definition = append(w.definition, 1)
		}
		for _, row := range v.Nulls {
			w.definition[row] = 0
		}
		return
	}
	nulls, position := v.Nulls, int32(0)
	for _, length := range v.Lengths {
		if length <= 0 {
			w.definition, w.repetition = append(w.definition, emptyList+int16(length)), append(w.repetition, 0)
		}
		for i := range max(length, 0) {
			level := int16(presentElement)
			if len(nulls) > 0 && nulls[0] == position {
				level, nulls = nullElement, nulls[1:]
			}
			w.definition, w.repetition = append(w.definition, level), append(w.repetition, int16(min(i, 1)))
			position++
		}
	}
}

// repeats guesses from a sample whether a dictionary would pay.
func repeats(v *columnar.Vector) bool {
	const sample = 256
	count := v.Values()
	if count < 4*sample || v.Kind.Width() != 0 {
		return false
	}
	distinct := map[string]bool{}
	for i := range sample {
		distinct[string(v.Value(i*(count/sample)))] = true
	}
	return len(distinct) < sample*3/4
}
