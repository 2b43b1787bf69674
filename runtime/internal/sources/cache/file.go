package cache

import (
	"cmp"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"sync"
	"time"
)

// An entry is its content, a checksum for each unit of that, a nonce and the content's size.
// With the checksums it need not be synced: what a power cut loses is found.
const (
	unitSize    = 8 << 10
	nonceSize   = 8
	trailerSize = nonceSize + 8
	writeSize   = 32 * unitSize
)

// File is an entry. Several goroutines may read it.
type File struct {
	handle *os.File
	path   string // empty if it is temporary
	size   int64
	sums   []byte
	nonce  [nonceSize]byte
	cipher cipher.Block
}

// Size returns the size of the content.
func (f *File) Size() int64 { return f.size }

func sumsSize(size int64) int64 { return (size + unitSize - 1) / unitSize * 4 }

// openFile returns nil unless there is a whole entry at path.
func openFile(path string, block cipher.Block) *File {
	handle, err := os.Open(path)
	if err != nil {
		return nil
	}
	f := &File{handle: handle, path: path, cipher: block}
	if !f.readTrailer() {
		_ = handle.Close() // only read
		return nil
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // which only orders eviction
	return f
}

func (f *File) readTrailer() bool {
	var trailer [trailerSize]byte
	end, err := f.handle.Seek(-trailerSize, io.SeekEnd)
	if _, readErr := io.ReadFull(f.handle, trailer[:]); err != nil || readErr != nil {
		return false
	}
	f.nonce, f.size = [nonceSize]byte(trailer[:]), int64(binary.LittleEndian.Uint64(trailer[nonceSize:]))
	if f.size < 0 || f.size > end || f.size+sumsSize(f.size) != end {
		return false
	}
	f.sums = make([]byte, end-f.size)
	_, err = f.handle.ReadAt(f.sums, f.size)
	return err == nil
}

// crypt encrypts or decrypts whole units in place.
func (f *File) crypt(data []byte, offset int64) {
	if f.cipher != nil {
		counter := binary.BigEndian.AppendUint64(f.nonce[:nonceSize:nonceSize], uint64(offset/aes.BlockSize))
		cipher.NewCTR(f.cipher, counter).XORKeyStream(data, data)
	}
}

var spareUnits = sync.Pool{New: func() any { return new([4 * unitSize]byte) }}

// ReadAt implements io.ReaderAt.
func (f *File) ReadAt(p []byte, offset int64) (n int, err error) {
	for rest := p[:max(0, min(int64(len(p)), f.size-offset))]; len(rest) > 0 && err == nil; {
		at := offset + int64(n)
		size := len(rest) &^ (unitSize - 1)
		if at%unitSize == 0 && size > 0 {
			err = f.readUnits(rest[:size], at)
		} else {
			spare, start := spareUnits.Get().(*[4 * unitSize]byte), at&^(unitSize-1)
			end := min(f.size, start+int64(len(spare)), (at+int64(len(rest))+unitSize-1)&^(unitSize-1))
			err = f.readUnits(spare[:end-start], start)
			size = copy(rest, spare[at-start:end-start])
			spareUnits.Put(spare)
		}
		n, rest = n+size, rest[size:]
	}
	if err != nil {
		return 0, err
	} else if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

func (f *File) readUnits(into []byte, offset int64) error {
	if _, err := f.handle.ReadAt(into, offset); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	sums, table := f.sums[offset/unitSize*4:], crc32.MakeTable(crc32.Castagnoli)
	for at := 0; at < len(into); at += unitSize {
		if crc32.Checksum(into[at:min(at+unitSize, len(into))], table) != binary.LittleEndian.Uint32(sums[at/unitSize*4:]) {
			_ = os.Remove(f.path) // or the message names it
			return fmt.Errorf("%s: %w", cmp.Or(f.path, f.handle.Name()), errDamaged)
		}
	}
	f.crypt(into, offset)
	return nil
}

type writer struct {
	file   *File
	buffer []byte
}

// writeFile closes the handle if it fails.
func writeFile(handle *os.File, block cipher.Block, write func(io.Writer) error) (*File, error) {
	w := &writer{file: &File{handle: handle, cipher: block}}
	_, _ = rand.Read(w.file.nonce[:]) // never fails
	err := write(w)
	if err == nil {
		err = w.finish()
	}
	if err != nil {
		return nil, errors.Join(err, handle.Close())
	}
	return w.file, nil
}

func (w *writer) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		size := min(len(rest), writeSize-len(w.buffer))
		w.buffer, rest = append(w.buffer, rest[:size]...), rest[size:]
		if len(w.buffer) == writeSize {
			w.seal()
			if err := w.flush(); err != nil {
				return 0, err
			}
		}
	}
	return len(p), nil
}

func (w *writer) seal() {
	f, table := w.file, crc32.MakeTable(crc32.Castagnoli)
	f.crypt(w.buffer, f.size)
	for at := 0; at < len(w.buffer); at += unitSize {
		f.sums = binary.LittleEndian.AppendUint32(f.sums, crc32.Checksum(w.buffer[at:min(at+unitSize, len(w.buffer))], table))
	}
	f.size += int64(len(w.buffer))
}

func (w *writer) flush() error {
	if _, err := w.file.handle.Write(w.buffer); err != nil {
		return unwritable(err)
	}
	w.buffer = w.buffer[:0]
	return nil
}

func (w *writer) finish() error {
	w.seal()
	w.buffer = append(append(w.buffer, w.file.sums...), w.file.nonce[:]...)
	w.buffer = binary.LittleEndian.AppendUint64(w.buffer, uint64(w.file.size))
	return w.flush()
}
