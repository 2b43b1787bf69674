package relfile

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

var sparePages = sync.Pool{New: func() any { return new(heap.Block) }}

// checkTail looks for proof that a table once had more blocks than its files
// hold. A server that shortens a table shortens its maps in the same step.
func (r *relation) checkTail() error {
	page := sparePages.Get().(*heap.Block)
	defer sparePages.Put(page)
	switch {
	case r.visibilityMapGoesOn(page):
		return r.lostEnd("visibility map")
	case r.freeSpaceMapGoesOn(page):
		return r.lostEnd("free space map")
	}
	return nil
}

func (r *relation) lostEnd(proof string) error {
	problem := "the file is truncated"
	if _, err := r.segmentPath(r.blocks / r.segmentBlocks).Size(); errors.Is(err, fs.ErrNotExist) {
		problem = "the segment file is missing"
	}
	return r.At(r.blocks, fmt.Errorf("%s: the table's %s has entries for this block or later ones", problem, proof))
}

// readMap reads a page of a map. Maps can be rebuilt, so a damaged one is only
// a lack of evidence.
func (r *relation) readMap(file files.File, page *heap.Block, block uint32) bool {
	_, err := file.ReadAt(page[:], int64(block)*heap.PageSize)
	return err == nil && r.Verify(page, block) == nil
}

func (r *relation) visibilityMapGoesOn(page *heap.Block) bool {
	const headerSize, blocksPerByte = 24, 4
	const blocksPerPage = (heap.PageSize - headerSize) * blocksPerByte
	file, err := r.path.Suffixed("_vm").Open()
	if err != nil {
		return false
	}
	defer file.Close()
	for block, from := r.blocks/blocksPerPage, r.blocks%blocksPerPage; r.readMap(file, page, block); block, from = block+1, 0 {
		bits := page[headerSize+from/blocksPerByte:]
		bits[0] >>= from % blocksPerByte * 2
		if slices.Max(bits) != 0 {
			return true
		}
	}
	return false
}

// freeSpaceMapGoesOn allows for pages that were added in bulk and never used:
// the map may list those although a standby or a recovered server lacks them.
func (r *relation) freeSpaceMapGoesOn(page *heap.Block) bool {
	const slots, unused = 4069, 255 // the slots end a page, one byte for each block
	file, err := r.path.Suffixed("_fsm").Open()
	if err != nil {
		return false
	}
	defer file.Close()
	// The map is a tree of three levels, stored depth first.
	read := func(leaf uint32) bool { return r.readMap(file, page, leaf+leaf/slots+leaf/(slots*slots)+2) }
	first := r.blocks / slots
	for leaf, from := first, r.blocks%slots; read(leaf); leaf, from = leaf+1, 0 {
		inUse := func(free byte) bool { return free != 0 && free != unused }
		if leaf > first+1 || slices.ContainsFunc(page[heap.PageSize-slots+from:], inUse) {
			return true
		}
	}
	return false
}
