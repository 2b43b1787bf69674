package memory

import (
	"sync"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/base/invariants"
)

// Owner knows every block of one operator, so that one that is stopped halfway
// frees them in a step, whichever structures held them.
type Owner struct {
	*Pool
	mu     sync.Mutex
	blocks map[*byte]int
}

// NewOwner returns an owner of nothing.
func NewOwner(pool *Pool) *Owner { return &Owner{Pool: pool, blocks: map[*byte]int{}} }

// FreeAll frees what is left. The owner's accounts may not be used after it.
func (o *Owner) FreeAll() {
	for start, size := range o.blocks {
		o.give(unsafe.Slice(start, size))
	}
	clear(o.blocks)
}

// Account counts what one goroutine's structure holds of an owner's blocks.
type Account struct {
	*Owner
	Held int
}

// Alloc returns a block of at least size bytes, holding anything.
// It raises an error past the budget.
func (a *Account) Alloc(size int) []byte {
	block := a.take(size)
	a.Held += len(block)
	a.mu.Lock()
	defer a.mu.Unlock()
	a.blocks[&block[0]] = len(block)
	return block
}

// Free takes back a block from Alloc, however it has been shortened.
func (a *Account) Free(block []byte) {
	block = block[:cap(block)]
	if len(block) == 0 {
		return
	}
	a.Held -= len(block)
	a.mu.Lock()
	delete(a.blocks, &block[0])
	a.mu.Unlock()
	a.give(block)
}

// Array is a zeroed slice of a pointer-free type in a pool's memory.
type Array[T any] struct {
	Items []T
	block []byte
}

// NewArray allocates n zero items.
func NewArray[T any](a *Account, n int) Array[T] {
	size := n * int(unsafe.Sizeof(*new(T)))
	block := a.Alloc(size)
	if len(block) == a.BlockSize {
		clear(block[:size])
	}
	return Array[T]{unsafe.Slice((*T)(unsafe.Pointer(&block[0])), n), block}
}

// Free releases the array and empties it.
func (r *Array[T]) Free(a *Account) {
	a.Free(r.block)
	*r = Array[T]{}
}

// Address is a pointer into a pool, in a form that pool memory may hold.
// It fits in 48 bits.
type Address uint64

// AddressOf returns the address of p.
func AddressOf(p unsafe.Pointer) Address { return Address(uintptr(p)) }

// Pointer is the inverse of AddressOf. The pool keeps the memory in place.
func (a Address) Pointer() unsafe.Pointer {
	if invariants.Enabled {
		// The race detector forbids arithmetic that leads into Go's heap.
		return *(*unsafe.Pointer)(unsafe.Pointer(&a))
	}
	return unsafe.Add(nil, a)
}
