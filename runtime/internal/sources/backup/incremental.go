package backup

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/control"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

const incrementPrefix = "INCREMENTAL."

// link is one backup of a chain.
type link struct {
	dir     files.Path
	label   control.Label
	control control.File
}

func readLink(dir files.Path) (link, error) {
	file, err := control.Read(dir)
	if err != nil {
		return link{}, err
	}
	label, err := control.ReadLabel(dir)
	return link{dir, *cmp.Or(label, new(control.Label)), file}, err
}

// over returns a backup as a whole data directory, given all its ancestors in any order.
func (l link) over(ancestors []link) (files.Path, error) {
	if l.label.Parent == 0 {
		if len(ancestors) > 0 {
			return files.Path{}, fmt.Errorf("%s is given as a parent, but the chain of backups ends without it at %s, which is not incremental",
				ancestors[0].dir, l.dir)
		}
		return l.dir, nil
	}
	i := slices.IndexFunc(ancestors, func(a link) bool {
		return a.label.Start == l.label.Parent && a.label.Timeline == l.label.ParentTimeline
	})
	switch {
	case i < 0:
		return files.Path{}, fmt.Errorf("%s is an incremental backup, and its parent is missing: name the backup that started at %s on timeline %d with --parent",
			l.dir, l.label.Parent, l.label.ParentTimeline)
	case ancestors[i].control.System != l.control.System:
		return files.Path{}, fmt.Errorf("%s is from another cluster than %s", ancestors[i].dir, l.dir)
	}
	parent, err := ancestors[i].over(slices.Concat(ancestors[:i], ancestors[i+1:]))
	return files.Path{System: &combined{View: l.dir.View(), parent: parent}}, err
}

// combined is an incremental backup over its parent.
type combined struct {
	files.View
	parent     files.Path
	increments sync.Map // by name
}

// increment is a file that has only the changed blocks of a segment.
type increment struct {
	path      files.Path
	blocks    []uint32 // in order
	inherited uint32   // the other blocks below this are the parent's, and the rest are empty
	start     int64    // of the pages
	size      int64    // of the segment
}

func readIncrement(file io.ReaderAt, size int64) (*increment, error) {
	const magic, headerSize = 0xd3ae1f0d, 12
	stream := io.NewSectionReader(file, 0, size)
	var header struct{ Magic, Count, Inherited uint32 }
	if size >= headerSize {
		if err := binary.Read(stream, binary.LittleEndian, &header); err != nil {
			return nil, err
		}
	}
	n := &increment{inherited: header.Inherited, start: headerSize + 4*int64(header.Count), size: int64(header.Inherited) * heap.PageSize}
	if header.Count > 0 {
		n.start = (n.start + heap.PageSize - 1) &^ (heap.PageSize - 1)
	}
	if header.Magic != magic || size != n.start+int64(header.Count)*heap.PageSize {
		return nil, errors.New("the file is damaged or truncated: its header does not match its size")
	}
	n.blocks = make([]uint32, header.Count)
	if err := binary.Read(stream, binary.LittleEndian, n.blocks); err != nil {
		return nil, err
	}
	if !slices.IsSorted(n.blocks) {
		return nil, errors.New("the file is damaged: its blocks are out of order")
	}
	if header.Count > 0 {
		n.size = max(n.size, (int64(n.blocks[header.Count-1])+1)*heap.PageSize)
	}
	return n, nil
}

// find returns nil for a file that the backup has whole.
func (c *combined) find(name string) (*increment, error) {
	if known, ok := c.increments.Load(name); ok {
		return known.(*increment), nil
	}
	at := c.View(path.Join(path.Dir(name), incrementPrefix+path.Base(name)))
	size, err := at.Size()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	file, err := at.Open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	n, err := readIncrement(file, size)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", at, err)
	}
	n.path = at
	c.increments.Store(name, n)
	return n, nil
}

func (c *combined) Stat(name string) (files.Info, error) {
	switch n, err := c.find(name); {
	case err != nil:
		return files.Info{}, err
	case n != nil:
		return files.Info{Size: n.size}, nil
	}
	return c.View.Stat(name)
}

func (c *combined) List(folder string) ([]string, error) {
	names, err := c.View.List(folder)
	for i := range names {
		names[i] = strings.TrimPrefix(names[i], incrementPrefix)
	}
	return names, err
}

func (c *combined) Expect(name string) {
	c.View.Expect(name)
	c.parent.Join(name).Expect()
}

func (c *combined) Open(name string) (files.File, error) {
	n, err := c.find(name)
	if err != nil {
		return nil, err
	} else if n == nil {
		return c.View.Open(name)
	}
	parent, err := c.parent.Join(name).Open()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is missing, and %s has only its changed blocks", c.parent.Join(name), n.path)
	} else if err != nil {
		return nil, err
	}
	own, err := n.path.Open()
	if err != nil {
		return nil, errors.Join(err, parent.Close())
	}
	return &combinedFile{n, own, parent}, nil
}

type combinedFile struct {
	*increment
	own, parent files.File
}

func (f *combinedFile) Close() error { return errors.Join(f.own.Close(), f.parent.Close()) }

func (f *combinedFile) ReadAt(p []byte, offset int64) (int, error) {
	end := max(offset, min(offset+int64(len(p)), f.size))
	inherited := max(0, min(end, int64(f.inherited)*heap.PageSize)-offset)
	n, err := f.parent.ReadAt(p[:inherited], offset)
	if err != nil && err != io.EOF { //nolint:errorlint // a wrapped one is a failure to read
		return 0, err
	}
	clear(p[n:])
	i, _ := slices.BinarySearch(f.blocks, uint32(offset/heap.PageSize))
	for ; i < len(f.blocks) && int64(f.blocks[i])*heap.PageSize < end; i++ {
		start := int64(f.blocks[i]) * heap.PageSize
		from, to := max(start, offset), min(start+heap.PageSize, end)
		if _, err := f.own.ReadAt(p[from-offset:to-offset], f.start+int64(i)*heap.PageSize+from-start); err != nil {
			return 0, fmt.Errorf("%s: %w", f.path, err)
		}
	}
	if end-offset < int64(len(p)) {
		return int(end - offset), io.EOF
	}
	return len(p), nil
}
