package relfile

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/blocks"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/checksum"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/wal"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

type relation struct {
	path          files.Path
	blocks        uint32
	segmentBlocks uint32
	checksums     bool
	copiedBy      wal.LSN
	sizes         []int64 // of its segments
}

func (s Store) relation(locator blocks.Locator) *relation {
	return &relation{path: s.Path(locator), segmentBlocks: s.Control.SegmentBlocks, checksums: s.Control.Checksums, copiedBy: s.CopiedBy}
}

type missingSegment struct{}

func (missingSegment) Error() string { return "the segment file is missing" }
func (missingSegment) Unwrap() error { return fs.ErrNotExist }

// stat measures a relation, and checks that its segments fit together.
func (s Store) stat(locator blocks.Locator) (*relation, error) {
	r := s.relation(locator)
	for segment := uint32(0); ; segment++ {
		size, err := r.segmentPath(segment).Size()
		start := int64(segment) * int64(r.segmentBlocks)
		afterFull, count := start == int64(r.blocks), size/heap.PageSize
		switch missing := errors.Is(err, fs.ErrNotExist); {
		case missing && segment == 0:
			return nil, r.At(0, missingSegment{})
		case missing && afterFull && r.hasSegmentAfter(segment):
			return nil, r.At(r.blocks, errors.New("the segment file is missing"))
		case missing:
			return r, nil
		case err != nil:
			return nil, err
		case size > int64(r.segmentBlocks)*heap.PageSize || size > 0 && start+count >= math.MaxUint32-1:
			return nil, fmt.Errorf("%s is larger than a segment can be", r.segmentPath(segment))
		case size == 0:
		case r.copiedBy != 0:
			r.blocks = uint32(start + (size+heap.PageSize-1)/heap.PageSize)
		case !afterFull:
			return nil, r.At(r.blocks, errShortSegment)
		case size%heap.PageSize != 0:
			return nil, r.At(r.blocks+uint32(count), errPartialPage(size))
		default:
			r.blocks += uint32(count)
		}
		r.sizes = append(r.sizes, size)
	}
}

var errShortSegment = errors.New("the file is truncated: a later segment holds data")

func errPartialPage(fileSize int64) error {
	return fmt.Errorf("the file is truncated: the page has only %d of %d bytes", fileSize%heap.PageSize, heap.PageSize)
}

func (r *relation) segmentPath(segment uint32) files.Path {
	if segment == 0 {
		return r.path
	}
	return r.path.Suffixed("." + strconv.FormatUint(uint64(segment), 10))
}

// hasSegmentAfter reports whether a later segment holds data. Truncation leaves empty ones.
func (r *relation) hasSegmentAfter(segment uint32) bool {
	names, _ := r.path.Parent().List() // without a listing there is no evidence
	prefix := path.Base(r.path.Name) + "."
	for _, name := range names {
		if suffix, ok := strings.CutPrefix(name, prefix); ok {
			number, err := strconv.ParseUint(suffix, 10, 32)
			if size, statErr := r.path.Parent().Join(name).Size(); err == nil && statErr == nil && uint32(number) > segment && size > 0 {
				return true
			}
		}
	}
	return false
}

func (r *relation) Blocks() uint32 { return r.blocks }

func (r *relation) At(block uint32, err error) error {
	return fmt.Errorf("%s: block %d: %w", r.segmentPath(block/r.segmentBlocks), block, err)
}

// Verify checks a page's checksum, if the cluster has them.
func (r *relation) Verify(page *heap.Block, block uint32) error {
	if r.checksums {
		if sum := checksum.Of(page, block); sum != page.Checksum() && !page.IsNew() {
			return fault.Newf(fault.DataCorrupted, "checksum mismatch: calculated %d, but the page holds %d", sum, page.Checksum())
		}
	}
	if r.copiedBy == 0 {
		return nil
	}
	switch size, start := r.sizes[block/r.segmentBlocks], int64(block%r.segmentBlocks)*heap.PageSize; {
	case start >= size:
		return errShortSegment
	case start+heap.PageSize > size && !page.IsNew():
		return errPartialPage(size)
	case wal.LSN(page.LSN()) > r.copiedBy:
		return fmt.Errorf("the page was changed at %s, but the log that goes with it ends at %s: "+
			"some of the log is missing, or the files were copied from a running server without a backup_label", wal.LSN(page.LSN()), r.copiedBy)
	}
	return nil
}
