package record

import "unsafe"

// Clear makes a record the zero one. Its blobs keep their room, so that a record
// that is used again and again takes no more than it did at its largest.
func (s *Blobs) Clear(layout *Layout, record unsafe.Pointer) {
	bytes, cleared := Bytes(record, layout.Size), uintptr(0)
	if s.InUse() {
		for _, offset := range layout.Blobs {
			clear(bytes[cleared:offset])
			blobAt(record, offset).length = 0
			cleared = offset + unsafe.Sizeof(Blob{})
		}
	}
	clear(bytes[cleared:])
}
