// Package spill keeps records that do not fit in memory.
package spill

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"

	"github.com/pgspecialize/specialize/runtime/internal/base/tempfile"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
)

// Storage is what a spill file needs of the system.
type Storage interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
}

// Disk is where one query spills, and counts what goes there.
type Disk struct {
	Dir string
	// Create, if set, replaces temporary files.
	Create func() (Storage, error)

	Bytes   atomic.Int64
	Batches atomic.Int64 // times that a structure was written out to make room
}

func (d *Disk) fail(action string, cause error) {
	fault.Check(fmt.Errorf("cannot %s a spill file in %s: %w", action, cmp.Or(d.Dir, os.TempDir()), cause))
}

// Files is the open spill files of one operator.
type Files struct {
	*Disk
	open sync.Map // keyed by Storage
}

func (f *Files) create() Storage {
	create := f.Create
	if create == nil {
		create = func() (Storage, error) { return tempfile.Create(f.Dir) }
	}
	storage, err := create()
	fault.Check(err)
	f.open.Store(storage, nil)
	return storage
}

func (f *Files) remove(storage Storage) {
	f.open.Delete(storage)
	_ = storage.Close() // nothing in it is needed any more
}

// Close removes them all.
func (f *Files) Close() {
	for storage := range f.open.Range {
		f.remove(storage.(Storage))
	}
}
