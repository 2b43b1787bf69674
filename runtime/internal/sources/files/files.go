// Package files is how a cluster's files are reached, wherever they are kept.
package files

import (
	"errors"
	"io"
	"path"
)

// System is a tree of files that can be read at random. Its names are separated
// by slashes, and its error for a missing one is fs.ErrNotExist. Several
// goroutines may use it.
type System interface {
	Open(name string) (File, error)
	// Size fails for anything but a plain file.
	Size(name string) (int64, error)
	// List returns the names within a folder.
	List(folder string) ([]string, error)
	// Describe returns a name as messages show it.
	Describe(name string) string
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

// Size returns a file's size.
func (p Path) Size() (int64, error) { return p.System.Size(p.Name) }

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
