package dump

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pgspecialize/specialize/runtime/internal/sources/decompress"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/archive"
	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
)

// folder is a dump in the directory format. Its root keeps the names in the
// table of contents, and any links, from reaching outside it.
type folder struct {
	*contents
	root    *os.Root
	methods []decompress.Method // by entry
}

var suffixes = []struct {
	suffix string
	method decompress.Method
}{{"", decompress.None}, {".gz", decompress.Gzip}, {".zst", decompress.Zstd}, {".lz4", decompress.LZ4}}

func (s *source) openFolder(database string) error {
	root, err := os.OpenRoot(s.name)
	if err != nil {
		return err
	}
	s.closers = append(s.closers, root)
	f := &folder{root: root}
	if _, err := f.fileSize(contentsFile); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the folder is not a dump, which has a %s, or a data directory, which has a PG_VERSION", contentsFile)
	} else if err != nil {
		return err
	}
	toc, err := root.Open(contentsFile)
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

func (f *folder) fileSize(name string) (int64, error) {
	info, err := f.root.Stat(name)
	if err != nil {
		return 0, err
	}
	if !info.Mode().IsRegular() { // opening a pipe would wait for ever
		return 0, fmt.Errorf("%s is not a regular file", name)
	}
	return info.Size(), nil
}

// find looks for an entry's file, whose suffix the table of contents leaves out.
func (f *folder) find(e *entry) error {
	for _, form := range suffixes {
		size, err := f.fileSize(e.File + form.suffix)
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
	handle, err := f.root.Open(e.File)
	if err != nil {
		return nil, err
	}
	opened, err := f.read(e, m.Over(handle), f.methods[i])
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", e.File, err), handle.Close())
	}
	opened.file = filepath.Join(f.root.Name(), e.File)
	opened.closers = append([]io.Closer{handle}, opened.closers...)
	return opened, nil
}
