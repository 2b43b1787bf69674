package dump

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"

	"github.com/pgspecialize/specialize/runtime/internal/sources/decompress"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/archive"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
)

// folder is a dump in the directory format.
type folder struct {
	*contents
	root    files.Path
	methods []decompress.Method // by entry
}

var suffixes = []struct {
	suffix string
	method decompress.Method
}{{"", decompress.None}, {".gz", decompress.Gzip}, {".zst", decompress.Zstd}, {".lz4", decompress.LZ4}}

func (s *source) openFolder(root files.Path, database string) error {
	f := &folder{root: root}
	if _, err := root.Join(contentsFile).Size(); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the folder is not a dump, which has a %s, or a data directory, which has a PG_VERSION, "+
			"or a backup of pg_basebackup, pgBackRest or Barman", contentsFile)
	} else if err != nil {
		return err
	}
	toc, err := root.Join(contentsFile).Stream(0, files.ToEnd)
	if err != nil {
		return err
	}
	defer toc.Close()
	f.contents, err = readContents(archive.NewReader(toc, 0), database)
	if err != nil {
		return fmt.Errorf("%s: %w", contentsFile, err)
	}
	for _, e := range f.entries {
		if err := f.find(e); err != nil {
			return err
		}
	}
	s.catalog = f.catalog
	s.share(f)
	return nil
}

// find looks for an entry's file, whose suffix the table of contents leaves out.
func (f *folder) find(e *entry) error {
	if !filepath.IsLocal(e.File) {
		return fmt.Errorf("%s: the path %q escapes from the folder", contentsFile, e.File)
	}
	for _, form := range suffixes {
		size, err := f.root.Join(e.File + form.suffix).Size()
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		e.File += form.suffix
		f.methods = append(f.methods, form.method)
		f.setSize(e, size, form.method)
		return nil
	}
	return fmt.Errorf("%w (file %q)", errMissing(e), e.File)
}

func (f *folder) open(m readers.Meter, i int) (*section, error) {
	e := f.entries[i]
	handle, err := f.root.Join(e.File).Stream(0, files.ToEnd)
	if err != nil {
		return nil, err
	}
	opened, err := f.read(e, m.Over(handle), f.methods[i])
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", e.File, err), handle.Close())
	}
	opened.file = f.root.Join(e.File).String()
	opened.closers = append([]io.Closer{handle}, opened.closers...)
	return opened, nil
}
