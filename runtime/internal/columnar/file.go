package columnar

import (
	"errors"
	"fmt"
	"io"
	"sync/atomic"
)

// Encoder writes one file.
type Encoder interface {
	// Encode adds some rows. Several goroutines may call it at once.
	Encode(vectors []*Vector, rows int) error
	// Finish ends the file. Without it no reader takes the file for whole.
	Finish() error
}

// Encoders starts a file, by the name of its format. Importing package runtime/arrow fills it.
var Encoders = map[string]func(io.Writer, []Column) (Encoder, error){}

// ErrNotLinked is the error of a program that lacks the Encoders.
var ErrNotLinked = errors.New("this program was built without the formats parquet and arrow: `specialize build --parquet` adds them")

// File is a file that batches are written to.
type File struct {
	Encoder
	columns []Column
	warn    func(message string)
	warned  []atomic.Bool
}

// NewFile starts a file in one of the Encoders' formats.
func NewFile(format string, to io.Writer, columns []Column, warn func(message string)) (*File, error) {
	start := Encoders[format]
	if start == nil {
		return nil, ErrNotLinked
	}
	encoder, err := start(to, columns)
	return &File{encoder, columns, warn, make([]atomic.Bool, len(columns))}, err
}

const (
	// batchRows is as many as DuckDB puts in a row group.
	batchRows = 120 << 10

	smallestBatch = 64 << 10
	largestBatch  = 12 << 20
	// Once a batch is this far from full, it takes all the room that it seems to need. Growing by steps costs a tenth of an export.
	sampleShare = 64
	// batchCopies allows for slices that grow, the encoded batch, and garbage.
	batchCopies = 8
)

// Batch gathers one goroutine's rows for a file. Rows are appended to every vector, and then ended.
type Batch struct {
	Vectors     []*Vector
	file        *File
	rows, limit int
	reserved    bool
}

// NewBatch returns a batch that may use about this much memory.
func (f *File) NewBatch(memory int64) *Batch {
	b := &Batch{file: f, limit: int(min(max(memory/batchCopies, smallestBatch), largestBatch))}
	for _, column := range f.columns {
		b.Vectors = append(b.Vectors, newVector(column))
	}
	return b
}

// EndRows counts the rows that have been appended, and writes the batch if it is full.
func (b *Batch) EndRows(count int) error {
	b.rows += count
	size := 0
	for _, v := range b.Vectors {
		size += v.size()
	}
	if size >= b.limit || b.rows >= batchRows {
		return b.Flush()
	}
	if !b.reserved && size >= b.limit/sampleShare {
		b.reserved = true
		for _, v := range b.Vectors {
			v.reserve(min(b.limit/size, batchRows/b.rows) + 2)
		}
	}
	return nil
}

// Flush writes the rows so far.
func (b *Batch) Flush() error {
	if b.rows == 0 {
		return nil
	}
	for i, v := range b.Vectors {
		if err := v.checkEncoding(); err != nil {
			return err
		}
		if v.HasInfinity && !b.file.warned[i].Swap(true) {
			b.file.warn(fmt.Sprintf("column %q: infinity is written as the most distant value, which DuckDB reads as infinity and other programs may not", v.Name))
		}
	}
	err := b.file.Encode(b.Vectors, b.rows)
	for _, v := range b.Vectors {
		v.reset()
	}
	b.rows = 0
	return err
}
