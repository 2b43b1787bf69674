package record

import (
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
)

// maxBlob is PostgreSQL's limit on one value.
const maxBlob = 1<<30 - 1

// Blob is a field whose bytes can change and grow. The zero value is empty.
type Blob struct {
	address          memory.Address
	length, capacity uint32
}

// Get borrows the bytes until the blob next changes.
func (b *Blob) Get() string { return unsafe.String((*byte)(b.address.Pointer()), b.length) }

// AppendWord adds eight bytes if there is room for them already, and reports whether there was.
func (b *Blob) AppendWord(word int64) bool {
	if b.length+8 > b.capacity {
		return false
	}
	*(*int64)(unsafe.Add(b.address.Pointer(), b.length)) = word
	b.length += 8
	return true
}

// Truncate keeps only the first bytes.
func (b *Blob) Truncate(length int) { b.length = uint32(length) }

// Blobs holds the bytes of one goroutine's blobs.
type Blobs struct {
	account *memory.Account
	small   Arena
	// large has the blobs with a block of their own, which growing frees, so
	// that one huge state does not leave all its earlier sizes behind.
	large   map[memory.Address][]byte
	scratch []byte
}

// NewBlobs returns an empty store that charges an account.
func NewBlobs(account *memory.Account) Blobs { return Blobs{account: account} }

// Set replaces the bytes of b.
func (s *Blobs) Set(b *Blob, value string) {
	b.length = 0
	s.Append(b, value)
}

// SetNumeric replaces the bytes of b with what LoadNumeric reads.
func (s *Blobs) SetNumeric(b *Blob, v numeric.Value) {
	s.scratch = numeric.Type.Store(s.scratch[:0], v)
	s.Set(b, unsafe.String(&s.scratch[0], len(s.scratch)))
}

// Append adds to the bytes of b.
func (s *Blobs) Append(b *Blob, more string) {
	length := int(b.length) + len(more)
	if length > int(b.capacity) {
		s.grow(b, length)
	}
	copy(Bytes(b.address.Pointer(), length)[b.length:], more)
	b.length = uint32(length)
}

func (s *Blobs) grow(b *Blob, need int) {
	if need > maxBlob {
		panic(fault.Newf(fault.LimitExceeded, "string buffer exceeds maximum allowed length (%d bytes)", maxBlob))
	}
	capacity := Padded(max(need, int(b.capacity)*3/2))
	var room unsafe.Pointer
	if capacity <= s.account.BlockSize/2 {
		room = s.small.Alloc(s.account, capacity)
	} else {
		block := s.account.Alloc(capacity)
		room, capacity = unsafe.Pointer(&block[0]), len(block)
		if s.large == nil {
			s.large = map[memory.Address][]byte{}
		}
		s.large[memory.AddressOf(room)] = block
	}
	copy(Bytes(room, capacity), b.Get())
	if int(b.capacity) > s.account.BlockSize/2 {
		s.account.Free(s.large[b.address])
		delete(s.large, b.address)
	}
	b.address, b.capacity = memory.AddressOf(room), uint32(capacity)
}

// Adopt copies the blobs of a record that was itself copied from elsewhere.
func (s *Blobs) Adopt(layout *Layout, record unsafe.Pointer) {
	for _, offset := range layout.Blobs {
		blob := blobAt(record, offset)
		value := blob.Get()
		*blob = Blob{}
		s.Append(blob, value)
	}
}

// InUse reports whether any blob has bytes here.
func (s *Blobs) InUse() bool { return !s.small.Empty() || len(s.large) > 0 }

// Held returns the memory that the blobs take.
func (s *Blobs) Held() int {
	held := len(s.small.blocks) * s.account.BlockSize
	for _, block := range s.large {
		held += len(block)
	}
	return held
}

// Free releases the bytes of every blob.
func (s *Blobs) Free() {
	s.small.Free(s.account)
	for _, block := range s.large {
		s.account.Free(block)
	}
	s.large = nil
}

func blobAt(record unsafe.Pointer, offset uintptr) *Blob { return (*Blob)(unsafe.Add(record, offset)) }

// FlatSize returns the size of a record followed by the bytes of its blobs.
func (l *Layout) FlatSize(record unsafe.Pointer) int {
	size := l.SizeOf(record)
	for _, offset := range l.Blobs {
		size += int(blobAt(record, offset).length)
	}
	return Padded(size)
}

// Flatten writes that form to dst.
func (l *Layout) Flatten(dst []byte, record unsafe.Pointer) {
	at := copy(dst, l.Bytes(record))
	for _, offset := range l.Blobs {
		at += copy(dst[at:], blobAt(record, offset).Get())
	}
}

// inflate points the blobs of a flattened record at the bytes that follow it,
// and returns its flat size. A record without blob bytes is its own flattened form.
func (l *Layout) inflate(record unsafe.Pointer) int {
	size := l.SizeOf(record)
	for _, offset := range l.Blobs {
		if blob := blobAt(record, offset); blob.length > 0 {
			blob.address = memory.AddressOf(unsafe.Add(record, size))
			size += int(blob.length)
		} else {
			*blob = Blob{}
		}
	}
	return Padded(size)
}
