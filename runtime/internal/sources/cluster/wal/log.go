package wal

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
)

// Format is what the segments of one cluster have in common.
type Format struct {
	Major       int
	System      uint64
	SegmentSize uint64
}

// IsValid reports whether a server that is supported could have the format.
func (f Format) IsValid() bool {
	return uint(f.Major-oldestMajor) < uint(len(magics)) && f.SegmentSize >= 1<<20 && f.SegmentSize <= 1<<30 && f.SegmentSize&(f.SegmentSize-1) == 0
}

// Log is the segments of one history.
type Log struct {
	Format
	History History
	places  []Place
	copies  map[uint64][]source // by segment number, best first
	numbers []uint64
}

// source is a copy of a segment, which belongs to the history only up to its limit.
type source struct {
	file
	limit LSN
}

// Open finds the log that leads from a position on one timeline to another timeline, or with zero, to the latest.
// Earlier places are preferred.
func Open(format Format, places []Place, start LSN, from, to uint32) (*Log, error) {
	found, err := format.list(places, start)
	if err != nil {
		return nil, err
	}
	l := &Log{Format: format, places: places, copies: map[uint64][]source{}}
	if err := l.checkOwner(found.segments, start); err != nil {
		return nil, err
	}
	if l.History, err = found.history(from, to); err != nil {
		return nil, err
	}
	for _, segment := range found.segments {
		for _, era := range l.History {
			if era.Timeline == segment.timeline && segment.number >= l.number(era.Start) && l.start(segment.number) < era.End {
				l.copies[segment.number] = append(l.copies[segment.number], source{segment, era.End})
			}
		}
	}
	for _, copies := range l.copies {
		slices.SortStableFunc(copies, func(a, b source) int { return cmp.Or(cmp.Compare(b.timeline, a.timeline), a.rank-b.rank) })
	}
	l.numbers = slices.Sorted(maps.Keys(l.copies))
	return l, nil
}

// checkOwner looks into an archive that ends before start, which replay would never open.
func (l *Log) checkOwner(segments []file, start LSN) error {
	for i, place := range l.places {
		var newest file
		for _, segment := range segments {
			if segment.place == i && segment.number >= newest.number {
				newest = segment
			}
		}
		if place.Required && newest.number < l.number(start) {
			if _, err := l.isWritten(newest); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f Format) number(position LSN) uint64 { return uint64(position) / f.SegmentSize }
func (f Format) start(number uint64) LSN    { return LSN(number * f.SegmentSize) }

// NameAt returns the name of the segment that holds a position.
func (l *Log) NameAt(position LSN) string {
	number := l.number(position)
	return fmt.Sprintf("%08X%08X%08X", l.History.At(l.start(number+1)-1), uint32(position>>32), number%(1<<32/l.SegmentSize))
}

// Has reports whether there is a segment for a position.
func (l *Log) Has(position LSN) bool { return l.copies[l.number(position)] != nil }

// SealedUntil returns a later position, just before the first segment that may still change, or Never.
func (l *Log) SealedUntil(from LSN) LSN {
	for number := l.number(from); l.copies[number] != nil; number++ {
		if !l.copies[number][0].sealed {
			if until := l.start(number) - 4*pageSize; until > from && number > l.number(from) {
				return until
			}
			break
		}
	}
	return Never
}

// Identity returns a text that differs for a log in other places.
func (l *Log) Identity() (identity string) {
	for _, place := range l.places {
		identity += place.Folder.Identity(files.Info{})
	}
	return identity
}

// Places names the folders, for messages.
func (l *Log) Places() string {
	var names []string
	for _, place := range l.places {
		names = append(names, place.Folder.String())
	}
	return strings.Join(names, " or ")
}

// Fingerprint returns a text that changes with any file that holds the log from one position to another.
func (l *Log) Fingerprint(from, to LSN) (string, error) {
	if from >= to {
		return "none", nil
	}
	hash := sha256.New()
	first, _ := slices.BinarySearch(l.numbers, l.number(from))
	for _, number := range l.numbers[first:] {
		if l.start(number) >= to {
			break
		}
		for _, s := range l.copies[number] {
			info, err := s.path.Stat()
			if err != nil {
				return "", err
			}
			fmt.Fprintln(hash, s.path.Identity(info), s.limit, s.sealed)
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:16]), nil
}
