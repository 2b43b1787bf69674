package dump

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/pgspecialize/specialize/runtime/internal/sources/decompress"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/archive"
	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
)

// memberSequence is a tar archive as a stream.
type memberSequence struct {
	*contents
	awaited map[string]*entry
	member  *archive.Member
	current *entry
	// nextMember moves past member.
	nextMember func() (*archive.Member, error)
}

func readTarContents(stream io.Reader, database string) (*memberSequence, error) {
	r := archive.NewReader(stream, 0)
	member, err := r.Member()
	if err != nil {
		return nil, err
	}
	if member.Name != contentsFile {
		return nil, errors.New("pg_dump did not write this tar file: extract it, and open the dump or data directory inside")
	}
	s := &memberSequence{member: member, awaited: map[string]*entry{}}
	s.contents, err = readContents(archive.NewReader(member, member.Offset), database)
	if err != nil {
		return nil, err
	}
	for _, e := range s.entries {
		if s.awaited[e.File] != nil {
			return nil, errTwice(e.label)
		}
		s.awaited[e.File] = e
	}
	s.nextMember = func() (*archive.Member, error) {
		if err := s.member.Skip(); err != nil {
			return nil, err
		}
		member, err := r.Member()
		if errors.Is(err, io.EOF) { // a checksum around the archive is yet to come
			err = cmp.Or(r.Drain(), io.EOF)
		}
		return member, err
	}
	return s, nil
}

func newMemberSequence(stream io.Reader, database string) (*catalog, sequence, error) {
	s, err := readTarContents(stream, database)
	if err != nil {
		return nil, nil, err
	}
	return s.catalog, s, nil
}

func (s *memberSequence) next() (label, error) {
	for s.current = nil; s.current == nil; {
		var err error
		s.member, err = s.nextMember()
		if errors.Is(err, io.EOF) {
			return label{}, s.end()
		} else if err != nil {
			return label{}, err
		}
		s.current = s.awaited[s.member.Name]
		delete(s.awaited, s.member.Name)
	}
	return s.current.label, nil
}

func (s *memberSequence) end() error {
	for _, e := range s.entries {
		if s.awaited[e.File] != nil {
			return errMissing(e)
		}
	}
	return io.EOF
}

func (s *memberSequence) open() (*section, error) {
	return s.read(s.current, s.member, decompress.None)
}

// tarFile is a tar archive that can be read by offset.
type tarFile struct {
	*contents
	file file
}

func (s *source) openTar(ctx context.Context, f file, database string) error {
	m := readers.Meter{Context: ctx}
	members, err := readTarContents(m.Over(f.from(0)), database)
	if err != nil {
		return err
	}
	members.nextMember = func() (*archive.Member, error) {
		offset := members.member.End()
		return archive.NewReader(m.Over(io.LimitReader(f.from(offset), archive.TarHeaderSize)), min(offset, f.size)).Member()
	}
	for _, err := members.next(); !errors.Is(err, io.EOF); _, err = members.next() {
		if err != nil {
			return err
		}
		members.current.Offset = members.member.Offset
		members.setSize(members.current, members.member.Size, decompress.None)
	}
	s.catalog = members.catalog
	s.share(&tarFile{members.contents, f})
	return nil
}

func (t *tarFile) open(m readers.Meter, i int) (*section, error) {
	e := t.entries[i]
	return t.read(e, m.Over(io.NewSectionReader(t.file, e.Offset, e.size)), decompress.None)
}
