package record

import (
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
)

// BlockHeader is the room left at the start of every block, so that a block
// can be written to a spill file as it is.
const BlockHeader = 24

// Arena is a bump allocator for one goroutine. It cannot free one record, and
// knows no record's size: it keeps no header for them.
type Arena struct {
	base       unsafe.Pointer // of the last block
	used, room int            // of the last block
	blocks     [][]byte
}

// Fits reports whether Bump may be called.
func (a *Arena) Fits(size int) bool { return a.used+size <= a.room }

// Bump takes size bytes, a multiple of 8, from the last block.
func (a *Arena) Bump(size int) unsafe.Pointer {
	p := unsafe.Add(a.base, a.used)
	a.used += size
	return p
}

// Undo gives back the size bytes last bumped.
func (a *Arena) Undo(size int) { a.used -= size }

// Grow starts a new block, with room for at least size bytes.
func (a *Arena) Grow(account *memory.Account, size int) {
	a.Blocks()
	block := account.Alloc(BlockHeader + size)
	a.blocks = append(a.blocks, block)
	a.base, a.used, a.room = unsafe.Pointer(&block[0]), BlockHeader, len(block)
}

// Shorten leaves up to n bytes of the last block unused, keeping room for size.
func (a *Arena) Shorten(n, size int) { a.room = max(a.room-n, a.used+size) }

// Alloc is Bump after any Grow that it needs.
func (a *Arena) Alloc(account *memory.Account, size int) unsafe.Pointer {
	if !a.Fits(size) {
		a.Grow(account, size)
	}
	return a.Bump(size)
}

// Append copies a record into the arena.
func (a *Arena) Append(account *memory.Account, record []byte) unsafe.Pointer {
	p := a.Alloc(account, len(record))
	copy(Bytes(p, len(record)), record)
	return p
}

// Empty reports whether the arena holds no block.
func (a *Arena) Empty() bool { return len(a.blocks) == 0 }

// Blocks returns the blocks in order: each is BlockHeader bytes and then records.
func (a *Arena) Blocks() [][]byte {
	if last := len(a.blocks) - 1; last >= 0 {
		a.blocks[last] = a.blocks[last][:a.used]
	}
	return a.blocks
}

// Each visits the records in order.
func (a *Arena) Each(layout *Layout, visit func(unsafe.Pointer)) {
	for _, block := range a.Blocks() {
		layout.Each(block[BlockHeader:], visit)
	}
}

// Drain empties the arena, freeing each block once visit has seen it.
func (a *Arena) Drain(account *memory.Account, visit func(block []byte)) {
	blocks := a.Blocks()
	*a = Arena{}
	for _, block := range blocks {
		visit(block)
		account.Free(block)
	}
}

// Free empties the arena.
func (a *Arena) Free(account *memory.Account) { a.Drain(account, func([]byte) {}) }

// Reset is Free, but keeps a lone ordinary block for the next batch.
func (a *Arena) Reset(account *memory.Account) {
	if len(a.blocks) == 1 && cap(a.blocks[0]) == account.BlockSize {
		a.used = BlockHeader
	} else {
		a.Free(account)
	}
}
