package arrow

import (
	"encoding/binary"
	"io"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/extensions"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/pgspecialize/specialize/runtime/internal/columnar"
)

// ipcFile is a file in Arrow's own format, also known as Feather 2.
type ipcFile struct {
	schema *arrow.Schema
	mutex  sync.Mutex
	writer *ipc.FileWriter
}

func newIPCFile(to io.Writer, columns []columnar.Column) (columnar.Encoder, error) {
	var fields []arrow.Field
	for _, c := range columns {
		t := entryType(c)
		if c.List {
			t = arrow.ListOf(t)
		}
		fields = append(fields, arrow.Field{Name: c.Name, Type: t, Nullable: true})
	}
	schema := arrow.NewSchema(fields, nil)
	writer, err := ipc.NewFileWriter(to, ipc.WithSchema(schema))
	return &ipcFile{schema: schema, writer: writer}, err
}

var arrowTypes = map[columnar.Kind]arrow.DataType{
	columnar.String:      arrow.BinaryTypes.String,
	columnar.JSON:        &extensions.JSONType{ExtensionBase: arrow.ExtensionBase{Storage: arrow.BinaryTypes.String}},
	columnar.Binary:      arrow.BinaryTypes.Binary,
	columnar.Bool:        arrow.FixedWidthTypes.Boolean,
	columnar.Int16:       arrow.PrimitiveTypes.Int16,
	columnar.Int32:       arrow.PrimitiveTypes.Int32,
	columnar.Int64:       arrow.PrimitiveTypes.Int64,
	columnar.Uint32:      arrow.PrimitiveTypes.Uint32,
	columnar.Float32:     arrow.PrimitiveTypes.Float32,
	columnar.Float64:     arrow.PrimitiveTypes.Float64,
	columnar.Date:        arrow.FixedWidthTypes.Date32,
	columnar.Time:        arrow.FixedWidthTypes.Time64us,
	columnar.Timestamp:   &arrow.TimestampType{Unit: arrow.Microsecond},
	columnar.TimestampTZ: &arrow.TimestampType{Unit: arrow.Microsecond, TimeZone: "UTC"},
	columnar.UUID:        extensions.NewUUIDType(),
}

func entryType(c columnar.Column) arrow.DataType {
	if c.Precision > 0 {
		return &arrow.Decimal128Type{Precision: c.Precision, Scale: c.Scale}
	}
	return arrowTypes[c.Kind]
}

func (f *ipcFile) Encode(vectors []*columnar.Vector, rows int) error {
	var arrays []arrow.Array
	for _, v := range vectors {
		data := entriesOf(v)
		if v.List {
			data = listsOf(v.Lengths, data)
		}
		arrays = append(arrays, array.MakeFromData(data))
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.writer.Write(array.NewRecordBatch(f.schema, arrays, int64(rows)))
}

func (f *ipcFile) Finish() error { return f.writer.Close() }

func entriesOf(v *columnar.Vector) arrow.ArrayData {
	count, t := v.Values()+len(v.Nulls), entryType(v.Column)
	valid := make([]byte, bitutil.BytesForBits(int64(count)))
	bitutil.SetBitsTo(valid, 0, int64(count), true)
	for _, position := range v.Nulls {
		bitutil.ClearBit(valid, int(position))
	}
	var buffers []*memory.Buffer
	switch {
	case v.Kind.Width() == 0:
		buffers = buffersOf(valid, offsetsOf(v), v.Data)
	case v.Kind == columnar.Bool:
		buffers = buffersOf(valid, bitsOf(v, count))
	default:
		buffers = buffersOf(valid, slotsOf(v, count, t.Layout().Buffers[1].ByteWidth))
	}
	return array.NewData(t, count, buffers, nil, len(v.Nulls), 0)
}

func offsetsOf(v *columnar.Vector) []byte {
	offsets, end := []uint32{0}, uint32(0)
	for value := range v.Entries {
		if value >= 0 {
			end = v.Ends[value]
		}
		offsets = append(offsets, end)
	}
	return arrow.GetBytes(offsets)
}

func bitsOf(v *columnar.Vector, count int) []byte {
	bits, position := make([]byte, bitutil.BytesForBits(int64(count))), 0
	for value := range v.Entries {
		bitutil.SetBitTo(bits, position, value >= 0 && v.Data[value] != 0)
		position++
	}
	return bits
}

// slotsOf gives every entry, NULL or not, the same width.
func slotsOf(v *columnar.Vector, count, width int) []byte {
	slots := make([]byte, count*width)
	rest := slots
	for value := range v.Entries {
		switch {
		case value < 0:
		case v.Kind == columnar.Decimal64:
			copy(rest, v.Value(value))
			binary.LittleEndian.PutUint64(rest[8:], uint64(int8(rest[7])>>7))
		case v.Kind == columnar.Decimal128:
			for i, b := range v.Value(value) {
				rest[width-1-i] = b
			}
		default:
			copy(rest[:width], v.Value(value))
		}
		rest = rest[width:]
	}
	return slots
}

func listsOf(lengths []int32, entries arrow.ArrayData) arrow.ArrayData {
	valid, offsets := make([]byte, bitutil.BytesForBits(int64(len(lengths)))), make([]int32, len(lengths)+1)
	for row, length := range lengths {
		bitutil.SetBitTo(valid, row, length != columnar.NullList)
		offsets[row+1] = offsets[row] + max(length, 0)
	}
	nulls := len(lengths) - bitutil.CountSetBits(valid, 0, len(lengths))
	return array.NewData(arrow.ListOf(entries.DataType()), len(lengths), buffersOf(valid, arrow.GetBytes(offsets)), []arrow.ArrayData{entries}, nulls, 0)
}

func buffersOf(contents ...[]byte) (buffers []*memory.Buffer) {
	for _, content := range contents {
		buffers = append(buffers, memory.NewBufferBytes(content))
	}
	return buffers
}
