package archive

import (
	"bytes"
	"encoding/binary"
	"io"
	"strconv"
)

// Package archive/tar would link os/user, and with it cgo, into every program.
// pg_dump writes nothing but plain members with short names.

// TarHeaderSize is the size of a member's header, and the unit of its padding.
const TarHeaderSize = 512

// IsTar reports whether a stream that starts with head is a tar file.
func IsTar(head []byte) bool { return len(head) >= TarHeaderSize && string(head[257:262]) == "ustar" }

// Member is a file in a tar archive. It reads as that file's content.
type Member struct {
	Name         string
	Offset, Size int64 // of the content
	piece
}

// Member reads the next member's header, or returns io.EOF at the end marker.
func (r *Reader) Member() (*Member, error) {
	var header [TarHeaderSize]byte
	r.advance(io.ReadFull(r.stream, header[:]))
	if r.err != nil {
		return nil, r.err
	}
	if header == [TarHeaderSize]byte{} {
		return nil, io.EOF
	}
	size, stated := tarNumber(header[124:136]), tarNumber(header[148:156])
	copy(header[148:156], "        ")
	var sum int64
	for _, c := range header {
		sum += int64(c)
	}
	if sum != stated || size < 0 || size > 1<<60 {
		r.damaged("a tar header fails its checksum")
		return nil, r.err
	}
	name, _, _ := bytes.Cut(header[:100], []byte{0})
	return &Member{Name: string(name), Offset: r.offset, Size: size, piece: piece{r, size}}, nil
}

// tarNumber reads octal, or the binary form of sizes from 8 GB. It gives -1 for neither.
func tarNumber(field []byte) int64 {
	if field[0] == 0x80 {
		return int64(binary.BigEndian.Uint64(field[len(field)-8:]))
	}
	n, err := strconv.ParseInt(string(bytes.Trim(field, " \x00")), 8, 64)
	if err != nil {
		return -1
	}
	return n
}

// End returns the offset of the next member's header.
func (m *Member) End() int64 { return m.Offset + (m.Size+TarHeaderSize-1)&^(TarHeaderSize-1) }

// Skip passes what is left of the member.
func (m *Member) Skip() error {
	m.left = m.End() - m.r.offset
	m.skip()
	return m.r.err
}
