package spill

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
)

// File holds any number of streams. One goroutine writes it; then any may read.
// It is created by the first write.
type File struct {
	Files   *Files
	storage Storage
	size    int64
}

// Close removes the file. It may then be used afresh.
func (f *File) Close() {
	if f.storage != nil {
		f.Files.remove(f.storage)
	}
	f.storage, f.size = nil, 0
}

// slot is the place of one block in a file.
type slot struct {
	offset   int64
	capacity int
}

func (f *File) reserve(capacity int) slot {
	f.size += int64(capacity)
	return slot{f.size - int64(capacity), capacity}
}

// Stream is a list of blocks in a File. Each block names the slot set aside
// for the next, so a stream of any length takes no memory.
type Stream struct {
	first, next slot
	Bytes       int64
	Largest     int // the most memory that a reader needs
}

// The header of a block on disk, in the room that record.BlockHeader leaves.
const (
	checksumAt     = 0 // of the rest of the block, seeded with its offset
	nextCapacityAt = 4
	nextOffsetAt   = 8
	lengthAt       = 16
)

func checksum(block []byte, at slot) uint32 {
	return crc32.Update(uint32(at.offset>>12), crc32.IEEETable, block[nextCapacityAt:])
}

// Append writes an arena's block to the end of a stream.
func (f *File) Append(s *Stream, block []byte, blockSize int) {
	s.Largest = max(s.Largest, cap(block))
	if s.Bytes == 0 {
		s.first = f.reserve(cap(block))
		s.next = s.first
	}
	if len(block) > s.next.capacity {
		// An empty block leads to a slot that is large enough.
		f.write(s, make([]byte, record.BlockHeader), f.reserve(cap(block)))
	}
	f.write(s, block, f.reserve(blockSize))
}

// Put writes a block that is in no stream, and returns its offset.
func (f *File) Put(block []byte) int64 {
	at := f.reserve(len(block))
	f.write(&Stream{next: at}, block, slot{})
	return at.offset
}

// Get reads what Put wrote into a buffer that is large enough.
func (f *File) Get(offset int64, buffer []byte) []byte {
	return (&Reader{file: f, at: slot{offset, len(buffer)}, buffer: buffer}).read()
}

func (f *File) write(s *Stream, block []byte, next slot) {
	if f.storage == nil {
		f.storage = f.Files.create()
	}
	binary.LittleEndian.PutUint32(block[nextCapacityAt:], uint32(next.capacity))
	binary.LittleEndian.PutUint64(block[nextOffsetAt:], uint64(next.offset))
	binary.LittleEndian.PutUint64(block[lengthAt:], uint64(len(block)))
	binary.LittleEndian.PutUint32(block[checksumAt:], checksum(block, s.next))
	if _, err := f.storage.WriteAt(block, s.next.offset); err != nil {
		f.Files.fail("write", fmt.Errorf("%w (free some space, choose another --temp-dir, or raise --memory)", err))
	}
	s.next = next
	s.Bytes += int64(len(block))
	f.Files.Bytes.Add(int64(len(block)))
}

// Each passes a stream's blocks to visit, through a buffer charged to account.
func (f *File) Each(s Stream, account *memory.Account, visit func(block []byte)) {
	reader := f.Open(s, account)
	for block := reader.Next(); block != nil; block = reader.Next() {
		visit(block)
	}
}

// Reader reads a stream block by block.
type Reader struct {
	file    *File
	account *memory.Account
	at, end slot
	buffer  []byte
}

// Open returns a reader whose buffer is charged to account.
func (f *File) Open(s Stream, account *memory.Account) *Reader {
	return &Reader{file: f, account: account, at: s.first, end: s.next}
}

// Next returns the next block, header first, valid until the next call, or
// nil after the last one, when it has freed its buffer.
func (r *Reader) Next() []byte {
	for r.at != r.end {
		if block := r.read(); len(block) > record.BlockHeader {
			return block
		}
	}
	r.free()
	return nil
}

func (r *Reader) read() []byte {
	if len(r.buffer) != r.at.capacity {
		r.free()
		r.buffer = r.account.Alloc(r.at.capacity)
	}
	n, err := r.file.storage.ReadAt(r.buffer, r.at.offset)
	if err != nil && !errors.Is(err, io.EOF) {
		r.file.Files.fail("read", err)
	}
	length := binary.LittleEndian.Uint64(r.buffer[lengthAt:])
	if length < record.BlockHeader || length > uint64(n) ||
		binary.LittleEndian.Uint32(r.buffer[checksumAt:]) != checksum(r.buffer[:length], r.at) {
		r.file.Files.fail("read", fmt.Errorf("the block at offset %d is damaged", r.at.offset))
	}
	r.at = slot{int64(binary.LittleEndian.Uint64(r.buffer[nextOffsetAt:])), int(binary.LittleEndian.Uint32(r.buffer[nextCapacityAt:]))}
	return r.buffer[:length]
}

func (r *Reader) free() {
	r.account.Free(r.buffer)
	r.buffer = nil
}
