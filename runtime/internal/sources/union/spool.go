package union

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"sync"

	"github.com/pgspecialize/specialize/runtime/internal/base/tempfile"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/table/fields"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// spool keeps the rows that later scans will want of live shards. A server's snapshot ends with its
// connection, and a server with a database for each tenant would not allow a connection to each.
type spool struct {
	tempDir string

	mutex sync.Mutex
	file  *os.File
	size  int64
}

// spooled is what one scan wants of one shard, as COPY data.
type spooled struct {
	planned  table.Planned
	format   copyin.Format
	encoding eval.Encoding
	extents  []extent
}

type extent struct{ offset, size int64 }

// extentSize is how much a worker holds before it writes.
const extentSize = 64 << 10

func (s *spool) write(data []byte) (extent, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	var err error
	if s.file == nil {
		if s.file, err = tempfile.Create(s.tempDir); err != nil {
			return extent{}, err
		}
	}
	if _, err = s.file.Write(data); err != nil {
		return extent{}, fmt.Errorf("cannot set its rows aside (choose another folder with --temp-dir): %w", err)
	}
	s.size += int64(len(data))
	return extent{s.size - int64(len(data)), int64(len(data))}, nil
}

// keep reads a scan's rows ahead of it, under the settings of the present one.
func (s *spool) keep(ctx context.Context, v *visit, planned table.Planned, present table.Request) (*spooled, error) {
	scan, err := v.open(ctx, unpruned(planned, present.Settings, present.BufferSize))
	if err != nil {
		return nil, err
	}
	kept := &spooled{planned: planned, encoding: v.facts.Encoding}
	var pending []byte
	flushOver := func(least int) {
		if len(pending) > least {
			written, err := s.write(pending)
			fault.Check(err)
			kept.extents, pending = append(kept.extents, written), pending[:0]
		}
	}
	_, err = scan.Work(ctx, &table.Deformers{
		Text: func(rows *fields.Text) {
			for rows.Next() {
				pending = appendTextRow(pending, &rows.Cursor, len(planned.Wanted))
				flushOver(extentSize)
			}
		},
		Binary: func(rows *fields.Binary) {
			if kept.format != copyin.Binary {
				kept.format, pending = copyin.Binary, append([]byte(copyin.Signature), make([]byte, 8)...) // no flags, and no extension
			}
			for rows.Next() {
				pending = appendBinaryRow(pending, &rows.Cursor, len(planned.Wanted))
				flushOver(extentSize)
			}
		},
	})
	if err = errors.Join(err, scan.Close()); err != nil {
		return nil, err
	}
	if kept.format == copyin.Binary {
		pending = binary.BigEndian.AppendUint16(pending, math.MaxUint16) // the trailer
	}
	return kept, v.blame(fault.Catch(func() { flushOver(0) }))
}

func appendTextRow(data []byte, row *fields.Cursor, width int) []byte {
	for i := range width {
		if i > 0 {
			data = append(data, '\t')
		}
		if row.Null(i) {
			data = append(data, copyin.NullField...)
		} else {
			data = copyin.AppendField(data, row.Field(i))
		}
	}
	return append(data, '\n')
}

func appendBinaryRow(data []byte, row *fields.Cursor, width int) []byte {
	data = binary.BigEndian.AppendUint16(data, uint16(width))
	for i := range width {
		if row.Null(i) {
			data = binary.BigEndian.AppendUint32(data, math.MaxUint32)
		} else {
			data = append(binary.BigEndian.AppendUint32(data, uint32(len(row.Field(i)))), row.Field(i)...)
		}
	}
	return data
}

// open returns a scan of rows that were kept.
func (s *spool) open(kept *spooled, query *table.Query, request table.Request) table.Scan {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	var pieces []io.Reader
	for _, e := range kept.extents {
		pieces = append(pieces, io.NewSectionReader(s.file, e.offset, e.size))
	}
	part := &copyin.Part{Data: io.MultiReader(pieces...), File: "its server", Columns: kept.planned.ColumnNames(), Dialect: copyin.NewDialect(kept.format)}
	if request.Settings.Encoding = kept.encoding; !kept.encoding.Converted() { // other text has been converted once
		part.Encoding = kept.encoding
	}
	left := []*copyin.Part{part}
	return copyin.NewScan(query, &request, copyin.Input{Size: -1, Prompt: true, Next: func(context.Context) (*copyin.Part, error) {
		if len(left) == 0 {
			return nil, io.EOF
		}
		left = nil
		return part, nil
	}})
}

func (s *spool) close() error {
	if s.file == nil {
		return nil
	}
	return s.file.Close()
}

// isFor reports whether a request is for a planned scan, or for one that reads the same.
func isFor(planned table.Planned, request table.Request) bool {
	asked := table.Planned{Table: request.Table, Wanted: request.Wanted}
	return planned.Table.Name == request.Table.Name && planned.Only == request.Only && slices.Equal(planned.ColumnNames(), asked.ColumnNames())
}
