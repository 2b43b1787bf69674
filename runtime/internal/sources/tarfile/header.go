// Package tarfile reads tar files. Package archive/tar would link os/user, and with it cgo, into every program.
package tarfile

import (
	"bytes"
	"encoding/binary"
	"strconv"
)

// BlockSize is the size of a member's header, and the unit of its padding.
const BlockSize = 512

// Is reports whether a stream that starts with head is a tar file.
func Is(head []byte) bool { return len(head) >= BlockSize && string(head[257:262]) == "ustar" }

// Padded returns the room that a member's content takes.
func Padded(size int64) int64 { return (size + BlockSize - 1) &^ (BlockSize - 1) }

// Header is what comes before a member's content.
type Header struct {
	Name string
	Size int64
	kind byte
	link string
}

// ParseHeader reports whether a header passes its checksum.
func ParseHeader(block *[BlockSize]byte) (Header, bool) {
	const sumStart, sumEnd = 148, 156
	sum := int64(' ' * (sumEnd - sumStart))
	for i, c := range block {
		if i < sumStart || i >= sumEnd {
			sum += int64(c)
		}
	}
	h := Header{Name: text(block[:100]), Size: number(block[124:136]), kind: block[156], link: text(block[157:257])}
	if prefix := text(block[345:500]); prefix != "" && block[262] == 0 { // GNU's format has other fields there
		h.Name = prefix + "/" + h.Name
	}
	return h, sum == number(block[sumStart:sumEnd]) && h.Size >= 0 && h.Size <= 1<<60
}

func text(field []byte) string {
	field, _, _ = bytes.Cut(field, []byte{0})
	return string(field)
}

// number reads octal, or the binary form of sizes from 8 GB. It gives -1 for neither.
func number(field []byte) int64 {
	if field[0] == 0x80 {
		return int64(binary.BigEndian.Uint64(field[len(field)-8:]))
	}
	n, err := strconv.ParseInt(string(bytes.Trim(field, " \x00")), 8, 64)
	if err != nil {
		return -1
	}
	return n
}
