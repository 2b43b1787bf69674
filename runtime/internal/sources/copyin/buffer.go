package copyin

import (
	"errors"
	"fmt"
	"sync"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/table/fields"
)

const (
	// MaxRow is the size of the longest row, and is PostgreSQL's limit too.
	MaxRow = 1 << 30

	// A block is sized to stay in a core's cache between reading and parsing.
	minBlock, maxBlock = 4 << 10, 256 << 10

	// Before a block's rows is one byte, so that no field is at the offset that
	// means NULL. After them is room to add a line ending, and for cursors to overshoot.
	lead, trail = 1, 2 + fields.Slack
)

// buffer is one worker's block, and its account with the budget.
type buffer struct {
	data      []byte
	blockSize int

	mutex  sync.Mutex // a read that was left behind can outlive its worker
	budget *memory.Budget
	held   int
}

// reserve accounts for size more bytes, or fewer if it is negative.
func (b *buffer) reserve(size int) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.budget == nil {
		return errors.New("the scan has ended")
	}
	if size < 0 {
		b.budget.Release(-size)
	} else if err := b.budget.Reserve(size); err != nil {
		return err
	}
	b.held += size
	return nil
}

func (b *buffer) release() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.budget.Release(b.held)
	b.budget = nil
}

func (b *buffer) rows() []byte { return b.data[lead:] }

func (b *buffer) capacity() int { return cap(b.data) - lead - trail }

// start begins a block with the unfinished row of the one before, and gives
// back the memory that a long row took.
func (b *buffer) start(tail []byte) error {
	size := max(b.blockSize, len(tail))
	if b.data == nil || b.capacity() < size || b.capacity() > 2*size {
		if err := b.reserve(lead + size + trail - cap(b.data)); err != nil {
			return err
		}
		b.data = make([]byte, lead, lead+size+trail)
	}
	b.data = append(b.data[:lead], tail...)
	return nil
}

// room returns the space for the next read, growing a full buffer.
func (b *buffer) room() ([]byte, error) {
	if len(b.rows()) >= b.capacity() {
		if err := b.grow(); err != nil {
			return nil, err
		}
	}
	return b.data[len(b.data):min(len(b.data)+b.blockSize, lead+b.capacity())], nil
}

func (b *buffer) grow() error {
	old := b.capacity()
	if old >= MaxRow {
		return fmt.Errorf("the row is longer than the limit of %s", memory.Size(MaxRow))
	}
	size := min(2*old, MaxRow)
	if b.reserve(lead+size+trail) != nil {
		size = min(old+old/4, MaxRow)
		if err := b.reserve(lead + size + trail); err != nil {
			return err
		}
	}
	previous := b.data
	b.data = append(make([]byte, 0, lead+size+trail), previous...)
	return b.reserve(-cap(previous))
}
