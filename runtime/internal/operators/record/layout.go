// Package record stores the rows that operators keep, spill and send.
//
// A record is a generated struct without pointers, 8-byte aligned, followed by
// the bytes of its variable-length fields. Those are found by offset, so a
// record means the same wherever it is copied. Only a Blob, the growing state
// of an aggregate, lies elsewhere.
package record

import (
	"reflect"
	"unsafe"
)

// Layout is what operators need to know of one kind of record.
type Layout struct {
	Size     int       // of the struct, padded
	Variable bool      // whether it starts with a Header
	Blobs    []uintptr // the offset of each Blob
}

// LayoutOf describes a generated struct.
func LayoutOf(t reflect.Type) Layout {
	return Layout{
		Size:     max(Padded(int(t.Size())), 8),
		Variable: t.NumField() > 0 && t.Field(0).Type == reflect.TypeFor[Header](),
		Blobs:    blobOffsets(t, 0),
	}
}

func blobOffsets(t reflect.Type, base uintptr) []uintptr {
	if t == reflect.TypeFor[Blob]() {
		return []uintptr{base}
	}
	var offsets []uintptr
	if t.Kind() == reflect.Struct {
		for i := range t.NumField() {
			offsets = append(offsets, blobOffsets(t.Field(i).Type, base+t.Field(i).Offset)...)
		}
	}
	return offsets
}

// Padded rounds a size up to the alignment of records.
func Padded(size int) int { return (size + 7) &^ 7 }

// SizeOf returns the padded size of a finished record.
func (l *Layout) SizeOf(record unsafe.Pointer) int {
	if l.Variable {
		return VariableSize(record)
	}
	return l.Size
}

// VariableSize is SizeOf for a record that starts with a Header.
func VariableSize(record unsafe.Pointer) int { return Padded(int((*Header)(record).size)) }

// Bytes returns the memory of a finished record.
func (l *Layout) Bytes(record unsafe.Pointer) []byte { return Bytes(record, l.SizeOf(record)) }

// Each calls visit for every record in a run of them.
func (l *Layout) Each(records []byte, visit func(unsafe.Pointer)) {
	for at := 0; at < len(records); {
		record := unsafe.Pointer(&records[at])
		at += l.SizeOf(record)
		visit(record)
	}
}

// List fills room with the first of a run of records, which may be flattened.
func (l *Layout) List(room []unsafe.Pointer, records []byte, flat bool) (listed []unsafe.Pointer, rest []byte) {
	count, at := 0, 0
	for flat = flat && len(l.Blobs) > 0; count < len(room) && at < len(records); count++ {
		record := unsafe.Pointer(&records[at])
		room[count] = record
		if flat {
			at += l.inflate(record)
		} else {
			at += l.SizeOf(record)
		}
	}
	return room[:count], records[at:]
}

// Bytes returns size bytes at p.
func Bytes(p unsafe.Pointer, size int) []byte { return unsafe.Slice((*byte)(p), size) }
