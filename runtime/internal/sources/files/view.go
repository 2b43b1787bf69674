package files

import (
	"io"
	"iter"
	"slices"
	"strings"
)

// View is a System whose names lead to files elsewhere.
type View func(name string) Path

// Open implements System.
func (v View) Open(name string) (File, error) { return v(name).Open() }

// Stat implements System.
func (v View) Stat(name string) (Info, error) { return v(name).Stat() }

// List implements System.
func (v View) List(folder string) ([]string, error) { return v(folder).List() }

// Describe implements System.
func (v View) Describe(name string) string { return v(name).String() }

// Stream implements Streamer.
func (v View) Stream(name string, offset, size int64) (io.ReadCloser, error) {
	return v(name).Stream(offset, size)
}

// Expect implements Expecter.
func (v View) Expect(name string) { v(name).Expect() }

// View returns the files below p, for a System that changes only some of their ways.
func (p Path) View() View { return func(name string) Path { return p.Join(name) } }

// Mount returns the files below p, with those of another folder in place of one of its own.
func (p Path) Mount(at string, folder Path) Path {
	return Path{System: View(func(name string) Path {
		if rest, ok := strings.CutPrefix(name+"/", at+"/"); ok {
			return folder.Join(rest)
		}
		return p.Join(name)
	})}
}

// Within is System.List for a System that knows only the full names of its files.
func Within(folder string, names iter.Seq[string]) (found []string) {
	prefix := strings.TrimPrefix(folder+"/", "/")
	for name := range names {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			first, _, _ := strings.Cut(rest, "/")
			found = append(found, first)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// Shared returns a part of an open file. Closing it leaves the file open.
func Shared(file io.ReaderAt, offset, size int64) File {
	return section{io.NewSectionReader(file, offset, size), io.NopCloser(nil)}
}

// Section opens a part of a file.
func (p Path) Section(offset, size int64) (File, error) {
	file, err := p.Open()
	if err != nil {
		return nil, err
	}
	return section{io.NewSectionReader(file, offset, size), file}, nil
}

type section struct {
	io.ReaderAt
	io.Closer
}
