// Package dump reads the output of pg_dump and pg_dumpall as a table.Source.
//
// Whatever its format, a dump is a catalog followed by sections, each holding
// the rows of one table. A file that is not compressed, and a folder, give
// their sections in any order. Anything else is a sequence, which a query goes
// through in one pass.
package dump

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"sync/atomic"

	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin/transcode"
	"github.com/pgspecialize/specialize/runtime/internal/sources/decompress"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/archive"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/load"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/outline"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
	"github.com/pgspecialize/specialize/runtime/internal/sources/tarfile"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// smallFile is the size up to which a file is read to its end for its schema,
// and is not worth a goroutine to decompress.
const smallFile = 1 << 20

// Open opens a dump file, folder or named pipe, or another SQL script. An empty
// database means the default. The schema files add their declarations.
func Open(ctx context.Context, path, database string, schemaFiles ...string) (table.Source, error) {
	s := &source{name: path}
	return s.start(ctx, database, schemaFiles, func() error { return s.open(ctx, database) })
}

// OpenAt is Open for a dump that need not be on this machine.
func OpenAt(ctx context.Context, path files.Path, database string, schemaFiles ...string) (table.Source, error) {
	if name, onDisk := path.OnDisk(); onDisk {
		return Open(ctx, name, database, schemaFiles...)
	}
	s := &source{name: path.String()}
	return s.start(ctx, database, schemaFiles, func() error { return s.openRemote(ctx, path, database) })
}

// Read opens a dump that can be read only once, and reads it as far as its
// schema goes. It never closes the stream.
func Read(ctx context.Context, name string, stream io.Reader, database string, schemaFiles ...string) (table.Source, error) {
	s := &source{name: name}
	return s.start(ctx, database, schemaFiles, func() error { return s.openStream(ctx, stream, database) })
}

func (s *source) start(ctx context.Context, database string, schemaFiles []string, open func() error) (table.Source, error) {
	declarations, err := readDeclarations(ctx, schemaFiles)
	if err != nil {
		return nil, err
	}
	var opened table.Source = s
	err = open()
	if other, ok := errors.AsType[*notADump](err); ok {
		opened, err = load.Open(ctx, s.scriptFile(other), database, declarations)
	} else if err == nil && declarations != nil {
		s.supplement(declarations.Schema())
	}
	if err != nil {
		return nil, errors.Join(s.blame(err), s.Close())
	}
	return declarations.Over(opened), nil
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
		root, err := os.OpenRoot(s.name)
		if err != nil {
			return err
		}
		s.closers = append(s.closers, root)
		return s.openFolder(files.Confined(root), database)
	case !info.Mode().IsRegular():
		return s.openStream(ctx, handle, database)
	}
	return s.openFile(ctx, file{handle, info.Size(), outline.Identify(handle, info)}, database)
}

func (s *source) openRemote(ctx context.Context, path files.Path, database string) error {
	info, err := path.Stat()
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := path.List(); err != nil {
			return err
		}
		return s.openFolder(path, database)
	} else if err != nil {
		return err
	}
	handle, err := path.Open()
	if err != nil {
		return err
	}
	s.closers = append(s.closers, handle)
	return s.openFile(ctx, file{handle, info.Size, path.Identity(info)}, database)
}

func (s *source) openFile(ctx context.Context, f file, database string) error {
	s.file = f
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
		return s.openRepeatable(ctx, f, decompress.Detect(head), database)
	}
}

func (s *source) openOutline(f file, database string) *outline.Outline {
	if f.size <= smallFile {
		f.identity = "" // not worth an entry in the cache
	}
	known := outline.Open(f, f.size, f.identity, database)
	s.closers = append(s.closers, known)
	return known
}

func (s *source) openStream(ctx context.Context, stream io.Reader, database string) error {
	p, err := passOverStream(ctx, stream, database)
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
func (s *source) openRepeatable(ctx context.Context, f file, method decompress.Method, database string) error {
	known := s.openOutline(f, database)
	start := func(ctx context.Context, whole bool) (*pass, error) {
		return newPass(ctx, f.size, database, whole, func(p *pass, m readers.Meter) (input io.Reader) {
			p.outline, input = known.Pass(m, method)
			p.closers = append(p.closers, p.outline)
			return input
		})
	}
	read := func(whole bool) error {
		p, err := start(ctx, whole)
		if err != nil {
			return err
		}
		if _, walked := p.sequence.(*walker); walked && whole {
			p.outline.Finish()
		}
		s.catalog = p.catalog
		return p.Close()
	}
	if err := s.readSchema(read, &database, f.size <= smallFile); err != nil {
		return err
	}
	s.begin = func(ctx context.Context, query *table.Query) (sections, error) {
		p, err := start(ctx, false)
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
	wideText // UTF-16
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
	case transcode.MarkedUTF16(head) != nil:
		return wideText
	case bytes.HasPrefix(head, []byte(archive.Magic)):
		return customArchive
	case tarfile.Is(head):
		return tarArchive
	case !hasHeading(head):
		return other
	case bytes.HasSuffix(line, []byte("\r")):
		return windowsScript
	}
	return plainScript
}

// openSequence reads a stream as far as its schema goes, or all of it if whole.
func (p *pass) openSequence(stream io.Reader, database string, whole bool) error {
	c, err := unwrap(stream, p.total > smallFile)
	if err != nil {
		return err
	}
	p.closers = append(p.closers, c)
	switch c.kind {
	case customArchive:
		p.catalog, p.sequence, err = newBlockSequence(c, database)
	case tarArchive:
		p.catalog, p.sequence, err = newMemberSequence(c, database)
	case plainScript, windowsScript:
		text, start := c.text(), &recording{on: p.total < 0}
		var shortcuts outline.Shortcuts
		if p.outline != nil && c.isVerbatim() {
			shortcuts = p.outline.Shortcuts()
		}
		p.catalog, p.sequence, err = startWalk(io.TeeReader(text, start), shortcuts, c.syntax, database, whole)
		if _, edited := errors.AsType[*notADump](err); edited && p.total < 0 {
			err = start.save(text, c.syntax)
		}
		*start = recording{}
	default:
		err = c.checkScript()
		if err != nil {
			return err
		} else if p.total >= 0 {
			return &notADump{}
		}
		return saveScript(c.text(), c.syntax)
	}
	return err
}
