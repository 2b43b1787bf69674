package wal

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/pgspecialize/specialize/runtime/internal/sources/decompress"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
)

// Place is a folder of segments, which may lie in subfolders named by their first 16 digits.
type Place struct {
	Folder files.Path
	// Sealed is true of an archive, whose segments are whole. In pg_wal the last may end in a torn record.
	Sealed bool
	// Required is true of a folder that the user has named, and that must therefore hold some of the log.
	Required bool
}

// file is one copy of a segment.
type file struct {
	path     files.Path
	timeline uint32
	number   uint64
	sealed   bool
	rank     int // copies are tried from the lowest
	place    int
}

// listing is what some places hold.
type listing struct {
	segments  []file
	histories map[uint32]files.Path
}

var patterns = sync.OnceValue(func() (p struct{ segment, usual, stray, history, subfolder *regexp.Regexp }) {
	p.segment = regexp.MustCompile(`^([0-9A-F]{8})([0-9A-F]{8})([0-9A-F]{8})([-.].*)?$`)
	p.usual = regexp.MustCompile(`^(\.partial)?(-[0-9a-f]{40})?(\.(gz|zstd?|lz4|bz2|xz))?(\.partial)?$`)
	p.stray = regexp.MustCompile(`\.(backup|te?mp|ready|done|md5|sha\d*)\b`)
	p.history = regexp.MustCompile(`^([0-9A-F]{8})\.history(\.(gz|zstd?|lz4|bz2|xz))?$`)
	p.subfolder = regexp.MustCompile(`^[0-9A-F]{8}([0-9A-F]{8})$`)
	return p
})

func hex(digits string) uint64 {
	value, _ := strconv.ParseUint(digits, 16, 32) // they have matched a pattern
	return value
}

// list leaves out the subfolders that end well before start.
func (f Format) list(places []Place, start LSN) (*listing, error) {
	l := &listing{histories: map[uint32]files.Path{}}
	for i, place := range places {
		before := len(l.segments)
		err := l.add(f, place.Folder, file{sealed: place.Sealed, place: i}, start)
		switch {
		case err != nil && (place.Required || !errors.Is(err, fs.ErrNotExist)):
			return nil, err
		case place.Required && len(l.segments) == before:
			return nil, fmt.Errorf("%s holds no segments of the log from %s on", place.Folder, start)
		}
	}
	return l, nil
}

func (l *listing) add(f Format, folder files.Path, like file, start LSN) error {
	names, err := folder.List()
	if err != nil {
		return err
	}
	slices.Sort(names)
	p := patterns()
	for _, name := range names {
		if match := p.segment.FindStringSubmatch(name); match != nil && !p.stray.MatchString(match[4]) {
			found := like
			found.path, found.timeline = folder.Join(name), uint32(hex(match[1]))
			found.number = hex(match[2])<<32/f.SegmentSize + hex(match[3])
			if !p.usual.MatchString(match[4]) {
				found.rank = 2
			} else if strings.Contains(match[4], ".partial") {
				found.rank, found.sealed = 1, false
			}
			l.segments = append(l.segments, found)
		} else if match := p.history.FindStringSubmatch(name); match != nil {
			if timeline := uint32(hex(match[1])); l.histories[timeline].System == nil {
				l.histories[timeline] = folder.Join(name)
			}
		} else if match := p.subfolder.FindStringSubmatch(name); match != nil && hex(match[1])+1 >= uint64(start>>32) {
			err = cmp.Or(err, l.add(f, folder.Join(name), like, start))
		}
	}
	return err
}

// content returns a file's bytes, decompressed if need be.
func content(path files.Path) (io.ReadCloser, error) {
	stream, err := path.Stream(0, files.ToEnd)
	if err != nil {
		return nil, err
	}
	plain, err := decompress.Sniff(stream, false)
	if err != nil {
		return nil, errors.Join(err, stream.Close())
	}
	return readers.Closing(plain, stream, plain), nil
}
