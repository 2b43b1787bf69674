// Package wholefile writes files that appear only once they are whole.
package wholefile

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// ErrWrite is in every error that the file system gives.
var ErrWrite = errors.New("cannot write")

// File is a file that is being written, under a hidden name beside its own.
type File struct {
	path    string
	file    *os.File
	inPlace bool // a device or a pipe, which cannot be replaced
	release func() bool
}

// Create starts a file. What is at path stays until Commit. The file is discarded
// as soon as ctx is done, since an interrupted process may not get to do that.
func Create(ctx context.Context, path string) (*File, error) {
	f := &File{path: path}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		f.path = target
	}
	old, err := os.Stat(path)
	exists := err == nil
	if f.inPlace = exists && !old.Mode().IsRegular(); f.inPlace {
		f.file, err = os.OpenFile(path, os.O_WRONLY, 0)
	} else {
		hidden := filepath.Join(filepath.Dir(f.path), ".specialize-"+rand.Text()+".partial")
		f.file, err = os.OpenFile(hidden, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666) //nolint:gosec // the umask decides
	}
	if err != nil {
		return nil, f.named(err)
	}
	if exists && !f.inPlace {
		_ = f.file.Chmod(old.Mode().Perm()) // some file systems have no modes
	}
	f.release = context.AfterFunc(ctx, f.remove)
	return f, nil
}

func (f *File) Write(data []byte) (int, error) {
	n, err := f.file.Write(data)
	return n, f.named(err)
}

// Commit gives the file its name.
func (f *File) Commit() error {
	if !f.release() {
		return context.Canceled
	}
	err := f.file.Close()
	if err == nil && !f.inPlace {
		err = os.Rename(f.file.Name(), f.path)
	}
	if err != nil {
		f.remove()
	}
	return f.named(err)
}

// Discard removes the file, unless it has been committed.
func (f *File) Discard() {
	f.release()
	f.remove()
}

func (f *File) remove() {
	_ = f.file.Close() // its content is not wanted
	if !f.inPlace {
		_ = os.Remove(f.file.Name())
	}
}

// named puts the file's own name in an error, in place of the hidden one.
func (f *File) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w %s: %w", ErrWrite, f.path, cmp.Or(errors.Unwrap(err), err))
}
