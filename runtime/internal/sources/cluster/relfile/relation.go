// Package relfile is the blocks.Store of a data directory, whose relations are segment files.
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
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/control"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

// Store reads the relations of the cluster that has a control file.
type Store struct{ Control control.File }

// Table implements blocks.Store. It refuses a table whose maps prove that it has lost its end.
func (s Store) Table(path files.Path) (blocks.Relation, error) {
	r, err := stat(path, s.Control)
	if err != nil {
		return nil, err
	}
	return r, r.checkTail()
}

// Index implements blocks.Store.
func (s Store) Index(path files.Path) (blocks.Relation, error) { return stat(path, s.Control) }

type relation struct {
	path          files.Path
	blocks        uint32
	segmentBlocks uint32
	checksums     bool
}

// stat measures the relation whose first segment is at path, and checks that
// its segments fit together.
func stat(path files.Path, cluster control.File) (*relation, error) {
	r := &relation{path: path, segmentBlocks: cluster.SegmentBlocks, checksums: cluster.Checksums}
	for segment := uint32(0); ; segment++ {
		size, err := r.segmentPath(segment).Size()
		afterFull := uint64(segment)*uint64(r.segmentBlocks) == uint64(r.blocks)
		if errors.Is(err, fs.ErrNotExist) {
			if segment == 0 || afterFull && r.hasSegmentAfter(segment) {
				return nil, r.At(r.blocks, errors.New("the segment file is missing"))
			}
			return r, nil
		}
		if err != nil {
			return nil, err
		}
		count := size / heap.PageSize
		switch {
		case size > 0 && !afterFull:
			return nil, r.At(r.blocks, errors.New("the file is truncated: a later segment holds data"))
		case count > int64(r.segmentBlocks) || count+int64(r.blocks) >= math.MaxUint32:
			return nil, fmt.Errorf("%s is larger than a segment can be", r.segmentPath(segment))
		}
		r.blocks += uint32(count)
		if part := size % heap.PageSize; part != 0 {
			return nil, r.At(r.blocks, fmt.Errorf("the file is truncated: the page has only %d of %d bytes", part, heap.PageSize))
		}
	}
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
	if !r.checksums {
		return nil
	}
	if sum := checksum.Of(page, block); sum != page.Checksum() && !page.IsNew() {
		return fault.Newf(fault.DataCorrupted, "checksum mismatch: calculated %d, but the page holds %d", sum, page.Checksum())
	}
	return nil
}
