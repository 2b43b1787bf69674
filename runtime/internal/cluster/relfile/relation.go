// Package relfile reads the segment files of tables and indexes.
package relfile

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/cluster/checksum"
	"github.com/pgspecialize/specialize/runtime/internal/cluster/control"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/heap"
)

// Relation is the main fork of a table or index. It holds no file open.
// Block numbers count from its start, as in PostgreSQL's messages.
type Relation struct {
	path          string
	blocks        uint32
	segmentBlocks uint32
	checksums     bool
}

// Stat measures the relation whose first segment is at path, and checks that
// its segments fit together.
func Stat(path string, cluster control.File) (*Relation, error) {
	r := &Relation{path: path, segmentBlocks: cluster.SegmentBlocks, checksums: cluster.Checksums}
	for segment := uint32(0); ; segment++ {
		info, err := os.Stat(r.segmentPath(segment))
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
		blocks := info.Size() / heap.PageSize
		switch {
		case !info.Mode().IsRegular():
			return nil, fmt.Errorf("%s is not a regular file", r.segmentPath(segment))
		case info.Size() > 0 && !afterFull:
			return nil, r.At(r.blocks, errors.New("the file is truncated: a later segment holds data"))
		case blocks > int64(r.segmentBlocks) || blocks+int64(r.blocks) >= math.MaxUint32:
			return nil, fmt.Errorf("%s is larger than a segment can be", r.segmentPath(segment))
		}
		r.blocks += uint32(blocks)
		if part := info.Size() % heap.PageSize; part != 0 {
			return nil, r.At(r.blocks, fmt.Errorf("the file is truncated: the page has only %d of %d bytes", part, heap.PageSize))
		}
	}
}

func (r *Relation) segmentPath(segment uint32) string {
	if segment == 0 {
		return r.path
	}
	return r.path + "." + strconv.FormatUint(uint64(segment), 10)
}

// hasSegmentAfter reports whether a later segment holds data. Truncation leaves empty ones.
func (r *Relation) hasSegmentAfter(segment uint32) bool {
	entries, _ := os.ReadDir(filepath.Dir(r.path)) // without a listing there is no evidence
	prefix := filepath.Base(r.path) + "."
	for _, entry := range entries {
		if suffix, ok := strings.CutPrefix(entry.Name(), prefix); ok {
			number, err := strconv.ParseUint(suffix, 10, 32)
			if info, statErr := entry.Info(); err == nil && statErr == nil && uint32(number) > segment && info.Size() > 0 {
				return true
			}
		}
	}
	return false
}

// Blocks returns the number of blocks.
func (r *Relation) Blocks() uint32 { return r.blocks }

// At adds the file and number of a block to an error.
func (r *Relation) At(block uint32, err error) error {
	return fmt.Errorf("%s: block %d: %w", r.segmentPath(block/r.segmentBlocks), block, err)
}

// verify checks a page's checksum, if the cluster has them.
func (r *Relation) verify(page *heap.Block, block uint32) error {
	if !r.checksums {
		return nil
	}
	if sum := checksum.Of(page, block); sum != page.Checksum() && !page.IsNew() {
		return fault.Newf(fault.DataCorrupted, "checksum mismatch: calculated %d, but the page holds %d", sum, page.Checksum())
	}
	return nil
}
