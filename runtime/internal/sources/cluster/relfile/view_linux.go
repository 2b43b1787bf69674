package relfile

import (
	"os"
	"syscall"

	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/checksum"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

// HasViews implements blocks.Viewable. A view beats a copy only if something
// fetches each page from memory while the one before it is being read.
func (r *relation) HasViews() bool {
	_, onDisk := r.path.OnDisk()
	return onDisk && r.copiedBy == 0 && r.checksums && checksum.Prefetches()
}

// View implements blocks.Viewer.
func (r *fetcher) View(block, count uint32) (view []byte, release func()) {
	// The system may map a little more than is read, up to a huge page.
	const overshoot = 2 << 20
	segment := block / r.relation.segmentBlocks
	start := int(block%r.relation.segmentBlocks) * heap.PageSize
	end := start + int(count)*heap.PageSize + heap.Slack
	if int64(end) > r.relation.sizes[segment] || r.open(segment) != nil || !r.mapSegment() {
		return nil, nil
	}
	touched := r.mapping[start:min(end+overshoot, len(r.mapping))]
	return r.mapping[start:end], func() { _ = syscall.Madvise(touched, syscall.MADV_DONTNEED) }
}

// DiskReads implements blocks.Viewer.
func (*fetcher) DiskReads() int64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // without it, all seems cached
	return usage.Inblock
}

// mapSegment maps the whole of the open file, since mapping and unmapping make other threads wait.
func (r *fetcher) mapSegment() bool {
	if file, isLocal := r.file.(*os.File); isLocal && r.mapping == nil {
		mapping, err := syscall.Mmap(int(file.Fd()), 0, int(r.relation.sizes[r.segment]), syscall.PROT_READ, syscall.MAP_SHARED)
		if err != nil {
			return false
		}
		_ = syscall.Madvise(mapping, syscall.MADV_HUGEPAGE) // what is not yet cached is then read in pieces that are quick to map
		r.mapping, r.unmap = mapping, syscall.Munmap
	}
	return r.mapping != nil
}
