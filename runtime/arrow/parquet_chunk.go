package arrow

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/klauspost/compress/s2"

	"github.com/pgspecialize/specialize/runtime/internal/columnar"
)

// workspace is the memory in which a row group is encoded. The library writes the headers and the
// metadata. Its column writers are passed over, because they take twice as long as all the rest of an export.
type workspace struct {
	encoded                 tellingBuffer
	page, compressed, piece []byte
	levels                  levels
	dictionary              dictionary
}

type tellingBuffer struct{ bytes.Buffer }

func (b *tellingBuffer) Tell() int64 { return int64(b.Len()) }

// writeChunk writes a vector as one page, after a dictionary if its values repeat.
func (w *workspace) writeChunk(chunk *metadata.ColumnChunkMetaDataBuilder, v *columnar.Vector, rows int) error {
	pages, err := file.NewPageWriter(&w.encoded, compress.Codecs.Snappy, compress.DefaultCompressionLevel, chunk, 0, 0, memory.DefaultAllocator, false, nil, nil)
	if err != nil {
		return err
	}
	encoding, distinct := parquet.Encodings.Plain, v
	repeats := w.dictionary.build(v)
	if repeats {
		encoding, distinct = parquet.Encodings.RLEDict, &w.dictionary.values
		w.page = appendPlain(w.page[:0], distinct)
		page := file.NewDictionaryPage(memory.NewBufferBytes(w.page), int32(w.dictionary.count), parquet.Encodings.Plain)
		if _, err := pages.WriteDictionaryPage(page); err != nil {
			return err
		}
	}
	var count int
	w.page, count = w.levels.appendTo(w.page[:0], v, rows)
	if repeats {
		width := max(bits.Len(uint(w.dictionary.count-1)), 1)
		w.page = appendPackedRun(append(w.page, byte(width)), w.dictionary.indexes, width)
	} else {
		w.page = appendPlain(w.page, v)
	}
	w.compress()
	page := file.NewDataPageV1(memory.NewBufferBytes(w.compressed), int32(count), encoding, parquet.Encodings.RLE, parquet.Encodings.RLE, int32(len(w.page)))
	if _, err := pages.WriteDataPage(page); err != nil {
		return err
	}
	statistics := boundsOf(distinct)
	chunk.SetStats(*statistics.SetNullCount(int64(count - v.Values())))
	return pages.Close(repeats, false)
}

// compress works in pieces, as Snappy's own encoder does. That is quicker, and does not hold up
// the collector, which cannot interrupt assembly. A piece has a length before it, and so has the whole.
func (w *workspace) compress() {
	w.compressed = binary.AppendUvarint(slices.Grow(w.compressed[:0], len(w.page)), uint64(len(w.page)))
	for piece := range slices.Chunk(w.page, 64<<10) {
		w.piece = s2.EncodeSnappy(w.piece, piece)
		_, header := binary.Uvarint(w.piece)
		w.compressed = append(w.compressed, w.piece[header:]...)
	}
}

// longestBound keeps long strings out of the footer, which is in memory until the end.
const longestBound = 128

// boundsOf returns the least and greatest values, by which readers skip row groups, for the kinds whose order is plain.
func boundsOf(v *columnar.Vector) (s metadata.EncodedStatistics) {
	var least, greatest []byte
	switch physical := parquetTypes[v.Kind].physical; {
	case len(v.Data) == 0:
		return s
	case v.Kind == columnar.Uint32:
		least, greatest = integerBounds[uint32](v.Data)
	case physical == parquet.Types.Int32:
		least, greatest = integerBounds[int32](v.Data)
	case physical == parquet.Types.Int64:
		least, greatest = integerBounds[int64](v.Data)
	case v.Kind == columnar.String || v.Kind == columnar.UUID:
		least, greatest = stringBounds(v)
	}
	if least != nil && max(len(least), len(greatest)) <= longestBound {
		s.SetMin(slices.Clone(least)).SetMax(slices.Clone(greatest))
	}
	return s
}

func integerBounds[T int32 | uint32 | int64](data []byte) (least, greatest []byte) {
	values := arrow.GetData[T](data)
	return arrow.GetBytes([]T{slices.Min(values)}), arrow.GetBytes([]T{slices.Max(values)})
}

func stringBounds(v *columnar.Vector) (least, greatest []byte) {
	least, greatest = v.Value(0), v.Value(0)
	for i := range v.Values() {
		switch value := v.Value(i); {
		case len(value) > 0 && len(least) > 0 && least[0] < value[0] && value[0] < greatest[0]:
		case bytes.Compare(value, least) < 0:
			least = value
		case bytes.Compare(value, greatest) > 0:
			greatest = value
		}
	}
	return least, greatest
}
