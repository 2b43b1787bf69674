// Package control decides whether a data directory can be read, from its control file.
package control

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

// ToastChunkSize is the size of every chunk of a large value but the last.
const ToastChunkSize = 1996

// SmallFileSize is all that matters of the control file, and of the cluster's other small files.
const SmallFileSize = 1024

// File is what matters of global/pg_control. It changes whenever a server runs.
type File struct {
	Major          int
	CatalogVersion uint32
	System         uint64
	Checkpoint     uint64
	SegmentBlocks  uint32
	Checksums      bool

	OldestXID, NextXID     uint32
	OldestMulti, NextMulti uint32
	NextMultiOffset        uint32
}

type version struct {
	control, catalog uint32
	crcOffset        int
}

const oldestMajor = 14

var versions = [...]version{
	{1300, 202107181, 288},
	{1300, 202209061, 288},
	{1300, 202307071, 288},
	{1700, 202406281, 288},
	{1800, 202506291, 292},
}

// Read returns the control file of a cluster that is safe to read.
func Read(dir files.Path) (File, error) {
	major, err := readMajor(dir.Join("PG_VERSION"))
	if err != nil {
		return File{}, err
	}
	if dir.Join("backup_label").Exists() {
		return File{}, fmt.Errorf("%s was %w: it is a base backup that has not been recovered. "+
			"Make a copy and recover that with: postgres --single -D COPY postgres </dev/null", dir, errUnclean)
	}
	path := dir.Join("global", "pg_control")
	data, err := path.Head(SmallFileSize)
	if err != nil {
		return File{}, err
	}
	file, err := parse(data, major)
	switch {
	case errors.Is(err, errUnclean):
		return File{}, fmt.Errorf("%s was %w", dir, err)
	case err != nil:
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

func readMajor(path files.Path) (int, error) {
	data, err := path.Head(SmallFileSize)
	if err != nil {
		return 0, err
	}
	text, newest := strings.TrimSpace(string(data)), oldestMajor+len(versions)-1
	if _, err := strconv.ParseFloat(text, 64); err != nil {
		return 0, fmt.Errorf("%s: %.20q is not a version of PostgreSQL", path, text)
	}
	major, err := strconv.Atoi(text)
	if err != nil || major < oldestMajor || major > newest {
		return 0, fmt.Errorf("%s: data directories of PostgreSQL %s are not supported, only %d to %d: read a dump of it instead",
			path, text, oldestMajor, newest)
	}
	return major, nil
}

// HasCRC reports whether data holds, at an offset, the CRC-32C of all before it.
func HasCRC(data []byte, offset int) bool {
	if offset < 0 || len(data) < offset+4 {
		return false
	}
	// crc32.MakeTable would take longer to prepare than these few bytes take bit by bit.
	crc := ^uint32(0)
	for _, b := range data[:offset] {
		crc ^= uint32(b)
		for range 8 {
			crc = crc>>1 ^ crc32.Castagnoli&-(crc&1)
		}
	}
	return ^crc == binary.LittleEndian.Uint32(data[offset:])
}

type contents []byte

func (c contents) word(at int) uint32 { return binary.LittleEndian.Uint32(c[at:]) }
func (c contents) long(at int) uint64 { return binary.LittleEndian.Uint64(c[at:]) }

func parse(c contents, major int) (File, error) {
	want := versions[major-oldestMajor]
	switch {
	case len(c) < want.crcOffset+4:
		return File{}, fmt.Errorf("the control file is truncated at %d bytes", len(c))
	case binary.BigEndian.Uint32(c[8:]) == want.control:
		return File{}, errors.New("clusters from big-endian machines are not supported")
	case c.word(8) != want.control:
		return File{}, fmt.Errorf("control file version %d is not that of PostgreSQL %d", c.word(8), major)
	case !HasCRC(c, want.crcOffset):
		return File{}, errors.New("the control file is damaged, or from a 32-bit machine: its checksum does not match")
	case c.word(12) != want.catalog:
		return File{}, fmt.Errorf("catalog version %d is not that of a release of PostgreSQL %d", c.word(12), major)
	}
	if err := errors.Join(c.checkState(), c.checkBuild()); err != nil {
		return File{}, err
	}
	return File{
		Major: major, CatalogVersion: want.catalog, System: c.long(0), Checkpoint: c.long(32),
		SegmentBlocks: c.word(220), Checksums: c.word(252) != 0,
		OldestXID: c.word(84), NextXID: c.word(64),
		OldestMulti: c.word(92), NextMulti: c.word(76), NextMultiOffset: c.word(80),
	}, nil
}

var errUnclean = errors.New("not cleanly shut down")

func (c contents) checkState() error {
	const shutDown, shutDownInRecovery, inArchiveRecovery = 1, 2, 5
	switch c.word(16) {
	case shutDown:
		return nil
	case shutDownInRecovery, inArchiveRecovery:
		return fmt.Errorf("%w: it is a standby, or its recovery is unfinished. "+
			"Make a copy, start and promote that (pg_ctl promote), then stop it (pg_ctl stop -m fast)", errUnclean)
	}
	return fmt.Errorf("%w: its server is running or has crashed. "+
		"Stop it (pg_ctl stop -m fast), starting it first if it crashed, or give its postgres:// URL instead", errUnclean)
}

// checkBuild refuses servers that were compiled to store data differently.
func (c contents) checkBuild() error {
	for _, setting := range [...]struct {
		name      string
		got, want uint32
	}{
		{"block size", c.word(216), heap.PageSize},
		{"maximum alignment", c.word(204), 8},
		{"name length", c.word(232), 64},
		{"TOAST chunk size", c.word(240), ToastChunkSize},
	} {
		if setting.got != setting.want {
			return fmt.Errorf("a %s of %d is not supported, only %d", setting.name, setting.got, setting.want)
		}
	}
	if math.Float64frombits(c.long(208)) != 1234567 {
		return errors.New("the cluster's floating-point format is not supported")
	}
	if c.word(220) == 0 {
		return errors.New("a segment size of 0 is not supported")
	}
	return nil
}
