package replay

import (
	"errors"
	"io/fs"
	"slices"
	"sync"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/blocks"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/redo"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/relfile"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/wal"
)

// store is the blocks.Store of a cluster at its target.
type store struct {
	files  relfile.Store
	index  *index
	redoer *redo.Redoer

	opened sync.Map // the relation of each locator
}

// Table implements blocks.Store.
func (s *store) Table(locator blocks.Locator) (blocks.Relation, error) {
	if known, ok := s.opened.Load(locator); ok {
		return known.(blocks.Relation), nil
	}
	r, err := fault.Try(func() blocks.Relation { return s.relation(locator, s.index.state.through) })
	if err == nil {
		s.opened.Store(locator, r)
	}
	return r, err
}

// Index implements blocks.Store. The records of indexes are not replayed, so one is only a hint.
func (s *store) Index(locator blocks.Locator) (blocks.Relation, error) { return s.Table(locator) }

// folderAt returns the last event that replaced a folder, and the file map that it has had since.
func (s *store) folderAt(folder blocks.Folder, through wal.LSN) (replaced folderEvent, fileMap []byte) {
	for _, e := range s.index.state.folders[folder] {
		if e.previous >= through {
			break
		}
		if fileMap = e.fileMap; fileMap == nil {
			replaced = e
		}
	}
	return replaced, fileMap
}

// Expect implements blocks.Store.
func (s *store) Expect(locator blocks.Locator) {
	for e, _ := s.folderAt(locator.Folder, wal.Never); e.source != nil; e, _ = s.folderAt(locator.Folder, e.previous) {
		locator.Folder = *e.source
	}
	s.files.Expect(locator)
}

// FileMap implements blocks.Store.
func (s *store) FileMap(folder blocks.Folder) ([]byte, error) {
	for through := wal.Never; ; {
		replaced, fileMap := s.folderAt(folder, through)
		switch {
		case fileMap != nil:
			return fileMap, nil
		case replaced.source == nil:
			return s.files.FileMap(folder)
		}
		folder, through = *replaced.source, replaced.previous
	}
}

// relation returns a relation as it was after some record. It raises its errors.
func (s *store) relation(locator blocks.Locator, through wal.LSN) blocks.Relation {
	replaced, _ := s.folderAt(locator.Folder, through)
	r := &relation{redoer: s.redoer, since: replaced.at, through: through, stored: created, base: s.files.Empty(locator)}
	logged := false
	for _, e := range s.index.state.relations[locator] {
		if e.at > replaced.at && e.previous < through {
			r.cuts, r.stored, logged = append(r.cuts, e), min(r.stored, e.blocks), true
		}
	}
	if r.stored > 0 && (replaced.at == 0 || replaced.source != nil) {
		base, err := s.base(locator, replaced)
		if err == nil {
			r.base = base
		} else if !logged || !errors.Is(err, fs.ErrNotExist) {
			fault.Check(err)
		}
	}
	r.stored = min(r.stored, r.base.Blocks())
	r.blocks = r.stored
	for _, v := range s.index.volumes {
		for _, d := range v.directories[locator] {
			if d.previous < through {
				chunks := v.chunks(d)
				// Blocks that come only after the target, or were cut off, read as empty pages.
				r.runs, r.blocks = append(r.runs, run{v, chunks}), max(r.blocks, chunks[len(chunks)-1].last+1)
			}
		}
	}
	if !logged && replaced.at == 0 {
		fault.Check(s.files.CheckEnd(locator, r.blocks))
	}
	if r.runs == nil && r.stored == r.base.Blocks() {
		return r.base
	}
	r.cuts = slices.DeleteFunc(r.cuts, func(e fileEvent) bool { return e.blocks == created })
	return r
}

func (s *store) base(locator blocks.Locator, replaced folderEvent) (blocks.Relation, error) {
	if replaced.source == nil {
		return s.files.Table(locator)
	}
	locator.Folder = *replaced.source
	return fault.Try(func() blocks.Relation { return s.relation(locator, replaced.previous) })
}
