package selection

import (
	"sync"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
	"github.com/pgspecialize/specialize/runtime/internal/operators/spill"
)

const (
	keySize       = 8
	chunkOverhead = record.BlockHeader + int(unsafe.Sizeof(chunk{}))
)

// place is where a chunk is: its address, or twice its offset in the shelf's file and one. Zero is nowhere.
type place uint64

// chunk is followed by its keys. It never changes, so any number of chains may lead to it.
type chunk struct {
	previous place
	joined   place // the last chunk of another chain
	count    int64
}

func (c *chunk) keys() []int64 { return unsafe.Slice(&c.count, c.count+1)[1:] }

// chain is some shelved keys, in no order.
type chain struct {
	last            place
	count           int64
	least, greatest int64
}

// include counts some more keys, of which there is at least one.
func (c *chain) include(count, least, greatest int64) {
	if c.count > 0 {
		least, greatest = min(least, c.least), max(greatest, c.greatest)
	}
	c.count, c.least, c.greatest = c.count+count, least, greatest
}

func (c *chain) includeKeys(keys []int64) {
	least, greatest := keys[0], keys[0]
	for _, key := range keys {
		least, greatest = min(least, key), max(greatest, key)
	}
	c.include(int64(len(keys)), least, greatest)
}

// shelf stores chunks for any goroutine.
type shelf struct {
	op      *Operator
	mu      sync.Mutex
	account memory.Account
	arena   record.Arena
	taken   int
	file    spill.File
	// outgoing is the block in which a chunk goes to the file.
	outgoing []byte
}

func (s *shelf) open(op *Operator) {
	s.op, s.account, s.file = op, op.grant.NewAccount(), spill.File{Files: &op.grant.Files}
}

func (s *shelf) close() {
	s.arena.Free(&s.account)
	s.account.Free(s.outgoing)
	s.file.Close()
	s.op.giveBack(s.taken)
}

// add puts up to a chunk of keys at the end of a chain.
func (s *shelf) add(c *chain, keys []int64) {
	if len(keys) > 0 {
		c.includeKeys(keys)
		c.last = s.put(chunk{previous: c.last, count: int64(len(keys))}, keys)
	}
}

// join adds the keys of another chain, which stays as it is.
func (s *shelf) join(c *chain, other chain) {
	if c.count == 0 {
		*c = other
	} else if other.count > 0 {
		c.include(other.count, other.least, other.greatest)
		c.last = s.put(chunk{previous: c.last, joined: other.last}, nil)
	}
}

func (s *shelf) put(header chunk, keys []int64) place {
	size := int(unsafe.Sizeof(header)) + len(keys)*keySize
	fill := func(room unsafe.Pointer) {
		*(*chunk)(room) = header
		copy((*chunk)(room).keys(), keys)
	}
	if room := s.roomInMemory(size); room != nil {
		fill(room)
		return place(memory.AddressOf(room))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.outgoing == nil {
		s.outgoing = s.account.Alloc(s.account.BlockSize)
		s.op.run.Disk.Batches.Add(1)
	}
	fill(unsafe.Pointer(&s.outgoing[record.BlockHeader]))
	return place(s.file.Put(s.outgoing[:record.BlockHeader+size])<<1 | 1)
}

// roomInMemory returns nil if there is none.
func (s *shelf) roomInMemory(size int) unsafe.Pointer {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.arena.Fits(size) {
		if !s.op.take(s.account.BlockSize) {
			return nil
		}
		s.taken += s.account.BlockSize
	}
	return s.arena.Alloc(&s.account, size)
}

// each visits the keys of a chain, reading those on disk into a block.
func (s *shelf) each(c chain, block []byte, visit func(keys []int64)) {
	for pending := []place{c.last}; len(pending) > 0; {
		at := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if at == 0 {
			continue
		}
		s.op.run.Check()
		found := s.get(at, block)
		pending = append(pending, found.previous, found.joined)
		visit(found.keys())
	}
}

func (s *shelf) get(at place, block []byte) *chunk {
	if at&1 == 0 {
		return (*chunk)(memory.Address(at).Pointer())
	}
	return (*chunk)(unsafe.Pointer(&s.file.Get(int64(at>>1), block)[record.BlockHeader]))
}
