package dump

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/archive"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/script"
	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
)

func readCustomContents(r *archive.Reader, database string) (*contents, error) {
	c, err := readContents(r, database)
	if err == nil && !c.Custom {
		err = errors.New("it is only the table of contents of a dump: open the folder that holds it")
	}
	return c, err
}

// customFile is a custom archive that can be read by offset.
type customFile struct {
	*contents
	file file

	// An archive that was written to a pipe has no offsets, so they are found by walking.
	mutex    sync.Mutex
	found    map[int]int64
	frontier int64
}

func (s *source) openCustom(ctx context.Context, f file, database string) error {
	r := archive.NewReader(readers.Meter{Context: ctx}.Over(f.from(0)), 0)
	c, err := readCustomContents(r, database)
	if err != nil {
		return err
	}
	if err := checkEnd(f, c, r.Offset()); err != nil {
		return err
	}
	end := f.size
	for _, e := range slices.SortedFunc(slices.Values(c.entries), func(a, b *entry) int { return cmp.Compare(b.Offset, a.Offset) }) {
		if e.Offset > 0 {
			c.setSize(e, end-e.Offset, c.Compression)
			end = e.Offset
		}
	}
	s.catalog = c.catalog
	s.share(&customFile{contents: c, file: f, found: map[int]int64{}, frontier: r.Offset()})
	return nil
}

// checkEnd sees that a custom archive is not cut short, without reading much of it.
func checkEnd(f file, c *contents, dataStart int64) error {
	if c.blocks == 0 {
		return nil
	}
	start, blocks := dataStart, c.blocks
	if c.lastOffset > 0 {
		start, blocks = c.lastOffset, 1
	}
	if f.size-start > smallFile {
		end, err := f.readAt(f.size-int64(len(archive.BlockEnd)), int64(len(archive.BlockEnd)))
		if err == nil && string(end) != archive.BlockEnd {
			err = errEndsEarly(f.size)
		}
		return err
	}
	for r := archive.NewReader(f.from(start), start); blocks > 0; blocks-- {
		block, err := r.Block()
		if errors.Is(err, io.EOF) {
			return errEndsEarly(f.size)
		} else if err != nil {
			return err
		}
		if err := block.Skip(); err != nil {
			return err
		}
	}
	return nil
}

func errEndsEarly(offset int64) error {
	return fmt.Errorf("%w: it ends at offset %d, before its data does", script.ErrCutShort, offset)
}

func (c *customFile) open(m readers.Meter, i int) (*section, error) {
	e := c.entries[i]
	offset, err := c.locate(m, e)
	if err != nil {
		return nil, err
	}
	block, err := archive.NewReader(m.Over(c.file.from(offset)), offset).Block()
	if errors.Is(err, io.EOF) {
		return nil, errMissing(e)
	} else if err != nil {
		return nil, err
	}
	if block.ID != e.ID {
		return nil, fmt.Errorf("the archive is damaged: offset %d holds entry %d, not %d", offset, block.ID, e.ID)
	}
	return c.read(e, block, c.Compression)
}

func (c *customFile) locate(m readers.Meter, e *entry) (int64, error) {
	if e.Offset > 0 {
		return e.Offset, nil
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if offset, ok := c.found[e.ID]; ok {
		return offset, nil
	}
	for r := archive.NewReader(m.Over(c.file.from(c.frontier)), c.frontier); ; c.frontier = r.Offset() {
		block, err := r.Block()
		if errors.Is(err, io.EOF) {
			return 0, errMissing(e)
		} else if err != nil {
			return 0, err
		}
		c.found[block.ID] = c.frontier
		if block.ID == e.ID {
			return c.frontier, nil
		}
		if err := block.Skip(); err != nil {
			return 0, err
		}
	}
}

// blockSequence is a custom archive as a stream.
type blockSequence struct {
	*contents
	reader  *archive.Reader
	awaited map[int]*entry
	block   *archive.Block
	current *entry
}

func newBlockSequence(stream io.Reader, database string) (*catalog, sequence, error) {
	r := archive.NewReader(stream, 0)
	c, err := readCustomContents(r, database)
	if err != nil {
		return nil, nil, err
	}
	s := &blockSequence{contents: c, reader: r, awaited: map[int]*entry{}}
	for _, e := range c.entries {
		s.awaited[e.ID] = e
	}
	return c.catalog, s, nil
}

func (s *blockSequence) next() (label, error) {
	for s.current = nil; s.current == nil; s.blocks-- {
		var err error
		if s.block != nil {
			err = s.block.Skip()
		}
		if err == nil {
			s.block, err = s.reader.Block()
		}
		if errors.Is(err, io.EOF) && (s.blocks > 0 || len(s.awaited) > 0) {
			err = errEndsEarly(s.reader.Offset())
		}
		if err != nil {
			return label{}, err
		}
		s.current = s.awaited[s.block.ID]
		delete(s.awaited, s.block.ID)
	}
	return s.current.label, nil
}

func (s *blockSequence) open() (*section, error) { return s.read(s.current, s.block, s.Compression) }
