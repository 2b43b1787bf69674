package blocks

import (
	"errors"
	"runtime"
	"runtime/debug"
	"time"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

// ViewBlocks is the size of a view. Each one that is released interrupts the other workers, so it is large.
const ViewBlocks = 512

// Viewable is a Relation whose Fetcher is a Viewer.
type Viewable interface {
	// HasViews reports whether they are quicker than copies.
	HasViews() bool
}

// Viewer shows blocks where they lie in the system's cache.
type Viewer interface {
	// View returns some blocks and heap.Slack bytes after them, or nil if they must be fetched.
	View(first, count uint32) (view []byte, release func())
	// DiskReads returns a number that grows whenever the process reads what the system has not cached.
	DiskReads() int64
}

// WithView calls scan, in which Scan need not copy the ViewBlocks from a block on.
// It raises an error if they turn out to be unreadable.
func (s *Scanner) WithView(relation Relation, first uint32, scan func()) {
	viewer := s.fetcherOf(relation).(Viewer)
	if !s.race.wantsView(viewer.DiskReads()) {
		scan()
		return
	}
	start := time.Now()
	view, release := viewer.View(first, ViewBlocks)
	if view == nil {
		scan()
		return
	}
	var mapping time.Duration
	defer func() {
		start := time.Now()
		release()
		smooth(&s.race.view, mapping+time.Since(start))
	}()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		s.view = nil
		raised := recover()
		if offset, ok := faultIn(view, raised); ok {
			fault.Check(relation.At(first+uint32(offset/heap.PageSize), errors.New("the file is truncated, or the disk cannot read it")))
		} else if raised != nil {
			panic(raised)
		}
	}()
	s.view, s.viewFirst = view, first
	touch(view[:ViewBlocks*heap.PageSize])
	mapping = time.Since(start)
	scan()
}

// touch has the system map all of a view, since a prefetch of what is not mapped does nothing.
func touch(view []byte) {
	const mappedAtOnce = 64 << 10
	sum := byte(0)
	for at := 0; at < len(view); at += mappedAtOnce {
		sum += view[at]
	}
	runtime.KeepAlive(sum)
}

// faultIn returns the offset in a view whose reading has caused a panic.
func faultIn(view []byte, raised any) (offset uintptr, ok bool) {
	access, ok := raised.(interface{ Addr() uintptr })
	if !ok {
		return 0, false
	}
	offset = access.Addr() - uintptr(unsafe.Pointer(unsafe.SliceData(view)))
	return offset, offset < uintptr(len(view))
}
