package arrow

import (
	"bytes"
	"encoding/binary"
	"io"
	"sync"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/pgspecialize/specialize/runtime/internal/columnar"
)

const parquetMagic = "PAR1"

var properties = parquet.NewWriterProperties(parquet.WithCompression(compress.Codecs.Snappy))

// parquetFile is a Parquet file. Each worker encodes a row group as if it were
// a file's first, and only moving that into this file is done in turn.
type parquetFile struct {
	schema *schema.Schema

	mutex  sync.Mutex
	to     io.Writer
	size   int64
	footer *metadata.FileMetaData
}

func newParquetFile(to io.Writer, columns []columnar.Column) (columnar.Encoder, error) {
	root, err := parquetSchema(columns)
	if err != nil {
		return nil, err
	}
	f := &parquetFile{schema: schema.NewSchema(root), to: to}
	f.footer, err = metadata.NewFileMetadataBuilder(f.schema, properties, nil).Finish()
	return f, err
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func (f *parquetFile) Encode(vectors []*columnar.Vector, rows int) error {
	w := workspaces.Get().(*workspace) //nolint:forcetypeassert // it holds nothing else
	defer workspaces.Put(w)
	w.encoded.Reset()
	w.encoded.WriteString(parquetMagic)
	builder := metadata.NewFileMetadataBuilder(f.schema, properties, nil)
	group := builder.AppendRowGroup()
	for _, v := range vectors {
		if err := w.writeChunk(group.NextColumnChunk(), v, rows); err != nil {
			return err
		}
	}
	group.SetNumRows(rows)
	if err := group.Finish(0, 0); err != nil {
		return err
	}
	described, err := builder.Finish()
	if err != nil {
		return err
	}
	return f.add(w.encoded.Bytes(), described)
}

// add moves the row group of a file that has no footer yet.
func (f *parquetFile) add(encoded []byte, described *metadata.FileMetaData) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	shift := int64(0)
	if f.size > 0 {
		encoded, shift = encoded[len(parquetMagic):], f.size-int64(len(parquetMagic))
	}
	group := described.RowGroups[0]
	group.Ordinal = nil // only encryption needs one
	offsets := []*int64{group.FileOffset}
	for _, chunk := range group.Columns {
		offsets = append(offsets, &chunk.FileOffset, &chunk.MetaData.DataPageOffset, chunk.MetaData.DictionaryPageOffset)
	}
	for _, offset := range offsets {
		if offset != nil && *offset > 0 {
			*offset += shift
		}
	}
	f.footer.RowGroups, f.footer.NumRows = append(f.footer.RowGroups, group), f.footer.NumRows+group.NumRows
	f.size += int64(len(encoded))
	_, err := f.to.Write(encoded)
	return err
}

func (f *parquetFile) Finish() error {
	var end bytes.Buffer
	if f.size == 0 {
		end.WriteString(parquetMagic)
	}
	size, err := f.footer.WriteTo(&end, nil)
	if err != nil {
		return err
	}
	_, err = f.to.Write(append(binary.LittleEndian.AppendUint32(end.Bytes(), uint32(size)), parquetMagic...))
	return err
}
