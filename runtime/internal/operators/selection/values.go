package selection

import (
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
)

// Values is the state of a group's percentiles: its keys, in no order.
type Values struct {
	latest  record.Blob
	shelved chain
}

// Add adds one key.
func (v *Values) Add(blobs *record.Blobs, s *Selector, key int64) {
	if !v.latest.AppendWord(key) {
		v.append(blobs, s, unsafe.String((*byte)(unsafe.Pointer(&key)), keySize))
	}
}

// Merge adds the keys of src, which stays as it is.
func (v *Values) Merge(blobs *record.Blobs, s *Selector, src *Values) {
	v.append(blobs, s, src.latest.Get())
	s.op.shelf.join(&v.shelved, src.shelved)
}

// Count returns the number of keys.
func (v *Values) Count() int64 { return v.shelved.count + int64(len(v.latestKeys())) }

func (v *Values) latestKeys() []int64 {
	bytes := v.latest.Get()
	return unsafe.Slice((*int64)(unsafe.Pointer(unsafe.StringData(bytes))), len(bytes)/keySize)
}

// append first shelves what fills a chunk, which keeps the blob within about a block.
func (v *Values) append(blobs *record.Blobs, s *Selector, keys string) {
	for latest := v.latestKeys(); len(latest) >= s.op.chunkKeys; latest = v.latestKeys() {
		kept := len(latest) - s.op.chunkKeys
		s.op.shelf.add(&v.shelved, latest[kept:])
		v.latest.Truncate(kept * keySize)
	}
	blobs.Append(&v.latest, keys)
}
