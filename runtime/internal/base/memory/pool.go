package memory

import (
	"fmt"
	"sync"

	"github.com/pgspecialize/specialize/runtime/internal/base/invariants"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
)

const (
	pageSize = 4 << 10
	// The first slab is small, so that a small query faults in few pages.
	// Later ones are backed by huge pages where the system has them.
	firstSlabSize = 512 << 10
	slabSize      = 4 << 20
	poison        = 0xdb
)

// MaxBlockSize is the largest block that a pool can carve.
const MaxBlockSize = firstSlabSize

// Pool hands out a query's blocks. They lie outside Go's heap, so that the
// collector neither scans them nor keeps them after they are freed; they must
// hold no Go pointer, and nothing may refer to them after Close.
type Pool struct {
	*Budget
	BlockSize int

	mu       sync.Mutex
	mappings map[*byte][]byte
	slabs    int
	uncarved []byte
	warm     [][]byte // free blocks that are still resident
	cold     [][]byte // free blocks whose pages the system has taken back
}

// NewPool returns an empty pool. blockSize is a power of two, of a page or more.
func NewPool(budget *Budget, blockSize int) *Pool {
	return &Pool{Budget: budget, BlockSize: blockSize, mappings: map[*byte][]byte{}}
}

// Rounded returns how many bytes a request for size takes.
func (p *Pool) Rounded(size int) int { return max(p.BlockSize, (size+pageSize-1)&^(pageSize-1)) }

// take returns Rounded(size) bytes, which are zero if there are more than BlockSize.
func (p *Pool) take(size int) []byte {
	size = p.Rounded(size)
	fault.Check(p.Reserve(size))
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case size > p.BlockSize:
		p.trim()
		region := p.mapped(size)
		populate(region)
		return region
	case len(p.warm) > 0:
		return pop(&p.warm)
	case len(p.cold) > 0:
		return pop(&p.cold)
	case len(p.uncarved) == 0 && p.slabs == 0:
		p.uncarved, p.slabs = p.mapped(firstSlabSize), 1
	case len(p.uncarved) == 0:
		p.uncarved, p.slabs = p.mapped(slabSize), p.slabs+1
	}
	block := p.uncarved[:size:size]
	p.uncarved = p.uncarved[size:]
	return block
}

func pop(blocks *[][]byte) []byte {
	last := len(*blocks) - 1
	block := (*blocks)[last]
	*blocks = (*blocks)[:last]
	return block
}

// trim keeps free blocks from holding resident memory above the budget.
func (p *Pool) trim() {
	for len(p.warm) > 0 && p.Used()+int64(len(p.warm)*p.BlockSize) > p.Limit() {
		block := pop(&p.warm)
		discardPages(block)
		p.cold = append(p.cold, block)
	}
}

func (p *Pool) mapped(size int) []byte {
	region, err := mapPages(size)
	if err != nil {
		fault.Check(fmt.Errorf("cannot allocate %s (lower --memory to spill sooner): %w", Size(size), err))
	}
	p.mappings[&region[0]] = region
	return region
}

func (p *Pool) give(block []byte) {
	if invariants.Enabled {
		block[0] = poison
		for done := 1; done < len(block); done *= 2 {
			copy(block[done:], block[:done])
		}
	}
	p.mu.Lock()
	if len(block) > p.BlockSize {
		delete(p.mappings, &block[0])
		unmapPages(block)
	} else {
		p.warm = append(p.warm, block)
	}
	p.mu.Unlock()
	p.Release(len(block))
}

// Close returns all memory to the system, whether or not it was freed.
func (p *Pool) Close() {
	for _, region := range p.mappings {
		unmapPages(region)
	}
	p.mappings, p.uncarved, p.warm, p.cold = nil, nil, nil, nil
}
