// Package files is how a cluster's files are reached, wherever they are kept.
package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"path/filepath"

	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
)

// System is a tree of files that can be read at random. Its names are separated
// by slashes, and its error for a missing one is fs.ErrNotExist. Several
// goroutines may use it.
type System interface {
	Open(name string) (File, error)
	// Stat fails for anything but a plain file.
	Stat(name string) (Info, error)
	// List returns the names within a folder.
	List(folder string) ([]string, error)
	// Describe returns a name as messages show it.
	Describe(name string) string
}

// Streamer is a System that has a better way to read a file in order.
type Streamer interface {
	// Stream is Path.Stream.
	Stream(name string, offset, size int64) (io.ReadCloser, error)
}

// Expecter is a System that gets several files for the price of one.
type Expecter interface {
	// Expect is Path.Expect.
	Expect(name string)
}

// Info describes a file.
type Info struct {
	Size    int64
	Version string // changes whenever the content does
}

// File is an open file.
type File interface {
	io.ReaderAt
	io.Closer
}

// Path is a file or folder in a System. With no Name it is the root.
type Path struct {
	System System
	Name   string
}

// Join returns a path below p.
func (p Path) Join(names ...string) Path {
	return Path{p.System, path.Join(p.Name, path.Join(names...))}
}

// Suffixed returns the path whose name is p's and a suffix.
func (p Path) Suffixed(suffix string) Path { return Path{p.System, p.Name + suffix} }

// Parent returns the folder that p is in.
func (p Path) Parent() Path { return Path{p.System, path.Dir(p.Name)} }

func (p Path) String() string { return p.System.Describe(p.Name) }

// Open opens a file.
func (p Path) Open() (File, error) { return p.System.Open(p.Name) }

// Stat describes a file.
func (p Path) Stat() (Info, error) { return p.System.Stat(p.Name) }

// Size returns a file's size.
func (p Path) Size() (int64, error) {
	info, err := p.Stat()
	return info.Size, err
}

// ToEnd is the size of a stream that goes on to the end of its file.
const ToEnd = math.MaxInt64 / 2

// Stream returns at most size bytes of a file, from an offset on.
func (p Path) Stream(offset, size int64) (io.ReadCloser, error) {
	if system, ok := p.System.(Streamer); ok {
		return system.Stream(p.Name, offset, size)
	}
	file, err := p.Open()
	if err != nil {
		return nil, err
	}
	return readers.Closing(io.NewSectionReader(file, offset, size), file), nil
}

// Expect says that a relation's first segment, and any others, are likely to be opened.
func (p Path) Expect() {
	if system, ok := p.System.(Expecter); ok {
		system.Expect(p.Name)
	}
}

// Missing returns the error for a file that is not there.
func (p Path) Missing() error {
	return &fs.PathError{Op: "open", Path: p.String(), Err: fs.ErrNotExist}
}

// List returns the names within a folder.
func (p Path) List() ([]string, error) { return p.System.List(p.Name) }

// Exists reports whether p is known to be a file.
func (p Path) Exists() bool {
	_, err := p.Size()
	return err == nil
}

// Head returns a file's first bytes, at most size of them.
func (p Path) Head(size int) ([]byte, error) {
	file, err := p.Open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := make([]byte, size)
	size, err = file.ReadAt(data, 0)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return data[:size], err
}

// ReadAll returns a file's content.
func (p Path) ReadAll() ([]byte, error) {
	stream, err := p.Stream(0, ToEnd)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	return io.ReadAll(stream)
}

// Identity returns a text that differs for any other file or content.
func (p Path) Identity(info Info) string {
	name, onDisk := p.OnDisk()
	if absolute, err := filepath.Abs(name); onDisk && err == nil {
		name = absolute
	}
	return fmt.Sprintf("%q %d %s", name, info.Size, info.Version)
}
