package archive

import (
	"io"

	"github.com/pgspecialize/specialize/runtime/internal/sources/tarfile"
)

// TarHeaderSize is the size of a member's header.
const TarHeaderSize = tarfile.BlockSize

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
	parsed, ok := tarfile.ParseHeader(&header)
	if !ok {
		r.damaged("a tar header fails its checksum")
		return nil, r.err
	}
	return &Member{Name: parsed.Name, Offset: r.offset, Size: parsed.Size, piece: piece{r, parsed.Size}}, nil
}

// End returns the offset of the next member's header.
func (m *Member) End() int64 { return m.Offset + tarfile.Padded(m.Size) }

// Skip passes what is left of the member.
func (m *Member) Skip() error {
	m.left = m.End() - m.r.offset
	m.skip()
	return m.r.err
}
