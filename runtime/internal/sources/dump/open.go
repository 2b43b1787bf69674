// Package dump reads the output of pg_dump and pg_dumpall as a table.Source.
//
// Whatever its format, a dump is a catalog followed by sections, each holding
// the rows of one table. A file that is not compressed, and a folder, give
// their sections in any order. Anything else is a sequence, which a query goes
// through in one pass.
package dump

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"

	"github.com/pgspecialize/specialize/runtime/internal/sources/decompress"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/archive"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// smallFile is the size up to which a file is read to its end for its schema,
// and is not worth a goroutine to decompress.
const smallFile = 1 << 20

// Open opens a dump file, folder or named pipe. An empty database means the default.
func Open(ctx context.Context, path, database string) (table.Source, error) {
	s := &source{name: path}
	if err := s.open(ctx, database); err != nil {
		return nil, errors.Join(s.blame(err), s.Close())
	}
	return s, nil
}

// Read opens a dump that can be read only once, and reads it as far as its
// schema goes. It never closes the stream.
func Read(ctx context.Context, name string, stream io.Reader, database string) (table.Source, error) {
	s := &source{name: name}
	if err := s.openStream(ctx, stream, database); err != nil {
		return nil, s.blame(err)
	}
	return s, nil
}

func (s *source) open(ctx context.Context, database string) error {
	handle, err := os.Open(s.name)
	if err != nil {
		return err
	}
	s.closers = append(s.closers, handle)
	info, err := handle.Stat()
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return s.openFolder(database)
	case !info.Mode().IsRegular():
		return s.openStream(ctx, handle, database)
	}
	f := file{handle, info.Size()}
	head, err := f.readAt(0, archive.TarHeaderSize)
	if err != nil {
		return err
	}
	switch kindOf(head) {
	case customArchive:
		return s.openCustom(ctx, f, database)
	case tarArchive:
		return s.openTar(ctx, f, database)
	case plainScript:
		return s.openPlain(ctx, f, database)
	default:
		return s.openRepeatable(ctx, f, database)
	}
}

func (s *source) openStream(ctx context.Context, stream io.Reader, database string) error {
	p, err := newPass(ctx, stream, -1, database, false)
	if err != nil {
		return err
	}
	var used atomic.Bool
	s.catalog, s.closers = p.catalog, append(s.closers, p)
	s.begin = func(_ context.Context, query *table.Query) (sections, error) {
		if used.Swap(true) {
			return nil, errors.New("a stream serves one query only: save the dump to a file to run more")
		}
		p.plan(query)
		return p, nil
	}
	return nil
}

// openRepeatable opens a file that can only be read from its start.
func (s *source) openRepeatable(ctx context.Context, f file, database string) error {
	read := func(whole bool) error {
		p, err := newPass(ctx, f.from(0), f.size, database, whole)
		if err != nil {
			return err
		}
		s.catalog = p.catalog
		return p.Close()
	}
	if err := s.readSchema(read, &database, f.size <= smallFile); err != nil {
		return err
	}
	s.begin = func(ctx context.Context, query *table.Query) (sections, error) {
		p, err := newPass(ctx, f.from(0), f.size, database, false)
		if err != nil {
			return nil, err
		}
		if w, ok := p.sequence.(*walker); ok && s.sawAll {
			w.onStatement = ignore
		}
		p.catalog = s.catalog
		p.plan(query)
		return p, nil
	}
	return nil
}

type kind uint8

const (
	other kind = iota
	compressed
	customArchive
	tarArchive
	plainScript
	windowsScript // with CRLF line ends
)

func kindOf(head []byte) kind {
	line, _, _ := bytes.Cut(head, []byte("\n"))
	switch {
	case decompress.Detect(head) != decompress.None:
		return compressed
	case bytes.HasPrefix(head, []byte(archive.Magic)):
		return customArchive
	case archive.IsTar(head):
		return tarArchive
	case !hasHeading(head):
		return other
	case bytes.HasSuffix(line, []byte("\r")):
		return windowsScript
	}
	return plainScript
}

// maxWrappings bounds how many times over a dump may have been compressed.
const maxWrappings = 3

// openSequence reads a stream as far as its schema goes, or all of it if whole.
func (p *pass) openSequence(stream io.Reader, database string, whole bool) error {
	for range maxWrappings + 1 {
		buffered := bufio.NewReader(stream)
		head, err := buffered.Peek(archive.TarHeaderSize)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		switch kindOf(head) {
		case compressed:
			content, err := decompress.Open(decompress.Detect(head), buffered, stream)
			if err != nil {
				return err
			}
			if p.total > smallFile {
				content = decompress.Ahead(content)
			}
			p.closers, stream = append(p.closers, content), content
			continue
		case customArchive:
			p.catalog, p.sequence, err = newBlockSequence(buffered, database)
		case tarArchive:
			p.catalog, p.sequence, err = newMemberSequence(buffered, database)
		case plainScript:
			p.catalog, p.sequence, err = newScriptSequence(buffered, database, whole)
		case windowsScript:
			p.catalog, p.sequence, err = newScriptSequence(newLineFeedReader(buffered), database, whole)
		default:
			p.catalog, err = readOtherScript(buffered)
		}
		return err
	}
	return fmt.Errorf("it is compressed more than %d times over", maxWrappings)
}
