package wal

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/sources/decompress"
)

const (
	pageSize        = 8192
	shortHeaderSize = 24
	longHeaderSize  = 40

	continues        = 0x01
	abandonsPrevious = 0x08
)

const oldestMajor = 14

// magics are those of the versions from the oldest on.
var magics = []uint16{0xD10D, 0xD110, 0xD113, 0xD116, 0xD118}

type page []byte

func (p page) magic() uint16         { return binary.LittleEndian.Uint16(p) }
func (p page) flags() uint16         { return binary.LittleEndian.Uint16(p[2:]) }
func (p page) address() LSN          { return LSN(binary.LittleEndian.Uint64(p[8:])) }
func (p page) remaining() int        { return int(binary.LittleEndian.Uint32(p[16:])) }
func (p page) system() uint64        { return binary.LittleEndian.Uint64(p[24:]) }
func (p page) fileSize() uint64      { return uint64(binary.LittleEndian.Uint32(p[32:])) }
func isZero(bytes []byte) bool       { return len(bytes) == 0 || slices.Max(bytes) == 0 }
func (f Format) magic() uint16       { return magics[f.Major-oldestMajor] }
func (f Format) isFirst(at LSN) bool { return uint64(at)%f.SegmentSize < pageSize }

func (f Format) headerSize(at LSN) int {
	if f.isFirst(at) {
		return longHeaderSize
	}
	return shortHeaderSize
}

// holds reports whether a page has been written as the one at a position.
func (f Format) holds(p page, at LSN) bool { return p.magic() == f.magic() && p.address() == at }

// isUnused reports whether a page is empty, or left from before its file was recycled.
func (f Format) isUnused(p page, at LSN) bool {
	return isZero(p) || p.magic() == f.magic() && p.address() < at && uint64(at-p.address())%f.SegmentSize == 0
}

// checkFirst refuses the first page of another cluster's segment.
func (f Format) checkFirst(p page) error {
	switch version := slices.Index(magics, p.magic()); {
	case version < 0:
	case p.magic() != f.magic():
		return fmt.Errorf("it is from another cluster: it was written by PostgreSQL %d, not %d", oldestMajor+version, f.Major)
	case p.system() != f.System:
		return fmt.Errorf("it is from another cluster: its system identifier is %d, not %d", p.system(), f.System)
	case p.fileSize() != f.SegmentSize:
		return fmt.Errorf("it says that segments have %d bytes, not %d", p.fileSize(), f.SegmentSize)
	}
	return nil
}

// isWritten reports whether a file holds any of the segment that it is named for.
func (f Format) isWritten(segment file) (bool, error) {
	first := make(page, longHeaderSize)
	stream, err := content(segment.path)
	if err == nil {
		defer stream.Close()
		_, err = io.ReadFull(stream, first)
	}
	if err == nil {
		err = f.checkFirst(first)
	} else if !segment.sealed && isCutShort(err) {
		return false, nil
	}
	if err != nil {
		return false, fmt.Errorf("%s: %w", segment.path, err)
	}
	return !f.isUnused(first, f.start(segment.number)), nil
}

// isCutShort tells the end of a file from a failure to read it, which may wrap the same errors.
func isCutShort(err error) bool {
	_, compressed := errors.AsType[*decompress.CutShort](err)
	return compressed || err == io.EOF || err == io.ErrUnexpectedEOF //nolint:errorlint // see above
}
