package supplied

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"

	"github.com/pgspecialize/specialize/runtime/internal/base/tempfile"
	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin"
	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin/copyfile"
	"github.com/pgspecialize/specialize/runtime/internal/sources/decompress"
	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// copyData is COPY or CSV data, possibly compressed.
type copyData struct {
	file    string // for messages
	options copyfile.Options
	open    func() (io.ReadCloser, error)
	size    int64 // of a regular file; -1 for what can be read only once
	used    atomic.Bool
}

// File returns a table of the COPY data in a file or a named pipe.
func File(name, path, options string) Table {
	data := &copyData{file: path, size: -1, open: func() (io.ReadCloser, error) { return os.Open(path) }}
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		err = fmt.Errorf("%s is a folder, not a COPY or CSV file", path)
	} else if err == nil && info.Mode().IsRegular() {
		data.size, data.open = info.Size(), func() (io.ReadCloser, error) { return openWhole(path, info) }
	}
	return data.table(name, options, err)
}

// Reader returns a table of the COPY data in a stream, which it never closes.
func Reader(name, streamName string, stream io.Reader, options string) Table {
	data := &copyData{file: streamName, size: -1, open: func() (io.ReadCloser, error) { return io.NopCloser(stream), nil }}
	return data.table(name, options, nil)
}

func (d *copyData) table(name, options string, err error) Table {
	var optionsErr error
	d.options, optionsErr = copyfile.ParseOptions(options)
	return Table{
		given: name, name: parseName(name), origin: d.file, format: d.options.Formats(), err: errors.Join(err, optionsErr),
		begin: func(query *table.Query, scans int) reading {
			return &copyReading{data: d, query: query, repeated: d.size < 0 && scans > 1}
		},
	}
}

// copyReading is one query's use of copyData.
type copyReading struct {
	data     *copyData
	query    *table.Query
	repeated bool // a stream has to serve several scans

	saved     *os.File
	savedSize int64
}

func (r *copyReading) open(ctx context.Context, request *table.Request) (table.Scan, error) {
	d := r.data
	if d.size < 0 && r.saved == nil && d.used.Swap(true) {
		return nil, fmt.Errorf("%s: a stream serves one query only: save it to a file to run more", d.file)
	}
	if r.repeated && r.saved == nil {
		if err := r.save(ctx); err != nil {
			return nil, fmt.Errorf("%s: %w", d.file, err)
		}
	}
	size := d.size
	if r.saved != nil {
		size = r.savedSize
	}
	var opened bool
	next := func(ctx context.Context) (*copyin.Part, error) {
		if opened {
			return nil, io.EOF
		}
		opened = true
		stored, err := r.openStored()
		if err != nil {
			return nil, err
		}
		part, err := r.part(ctx, stored, size >= 0, request)
		if err != nil {
			return nil, errors.Join(err, stored.Close())
		}
		return part, nil
	}
	return copyin.NewScan(r.query, request, copyin.Input{Next: next, Size: size, Prompt: size >= 0}), nil
}

func (r *copyReading) openStored() (io.ReadCloser, error) {
	if r.saved != nil {
		return io.NopCloser(io.NewSectionReader(r.saved, 0, r.savedSize)), nil
	}
	return r.data.open()
}

func (r *copyReading) part(ctx context.Context, stored io.ReadCloser, prompt bool, request *table.Request) (*copyin.Part, error) {
	content, err := decompress.Sniff(readers.Meter{Context: ctx, Progress: r.query.Progress}.Over(stored), prompt)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.data.file, err)
	}
	part, err := copyfile.Open(r.data.file, content, r.data.options, r.query, request)
	if err != nil {
		return nil, errors.Join(err, content.Close())
	}
	part.Close = func() error { return errors.Join(content.Close(), stored.Close()) }
	return part, nil
}

// save copies the stream, as it comes, to a temporary file.
func (r *copyReading) save(ctx context.Context) error {
	file, err := tempfile.Create(r.query.TempDir)
	if err != nil {
		return err
	}
	stored, err := r.data.open()
	if err == nil {
		r.savedSize, err = io.Copy(file, readers.Interruptible(ctx, stored))
		err = errors.Join(err, stored.Close())
	}
	if err != nil {
		return errors.Join(err, file.Close())
	}
	r.saved = file
	return nil
}

func (r *copyReading) close() error {
	if r.saved == nil {
		return nil
	}
	return r.saved.Close()
}
