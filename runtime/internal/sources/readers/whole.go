package readers

import (
	"bytes"
	"errors"
	"io"
	"os"

	"github.com/pgspecialize/specialize/runtime/internal/base/tempfile"
)

// Whole returns all of a stream by offset if it is a regular file, and else nil.
func Whole(stream io.Reader) *io.SectionReader {
	switch s := stream.(type) {
	case *io.SectionReader:
		return s
	case *os.File:
		if info, err := s.Stat(); err == nil && info.Mode().IsRegular() {
			return io.NewSectionReader(s, 0, info.Size())
		}
	case metered:
		if whole := Whole(s.stream); whole != nil {
			return io.NewSectionReader(meteredFile{s.Meter, whole}, 0, whole.Size())
		}
	}
	return nil
}

type meteredFile struct {
	Meter
	file io.ReaderAt
}

func (m meteredFile) ReadAt(p []byte, offset int64) (int, error) {
	return m.Over(Func(func(p []byte) (int, error) { return m.file.ReadAt(p, offset) })).Read(p)
}

// Saved is the copy of a stream.
type Saved struct {
	*io.SectionReader
	io.Closer
}

// Save reads a stream to its end: into memory if it is small, and else into a temporary file.
func Save(stream io.Reader) (*Saved, error) {
	const small = 4 << 20
	start, err := io.ReadAll(io.LimitReader(stream, small))
	if err != nil {
		return nil, err
	} else if len(start) < small {
		return &Saved{io.NewSectionReader(bytes.NewReader(start), 0, int64(len(start))), io.NopCloser(nil)}, nil
	}
	file, err := tempfile.Create("")
	if err != nil {
		return nil, err
	}
	size, err := io.Copy(file, io.MultiReader(bytes.NewReader(start), stream))
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &Saved{io.NewSectionReader(file, 0, size), file}, nil
}
