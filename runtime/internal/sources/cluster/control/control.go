// Package control reads what a data directory says of its own state.
package control

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/wal"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

// ToastChunkSize is the size of every chunk of a large value but the last.
const ToastChunkSize = 1996

// SmallFileSize is all that matters of the control file, and of the cluster's other small files.
const SmallFileSize = 1024

// File is what matters of global/pg_control. It changes whenever a server runs.
type File struct {
	wal.Format
	CatalogVersion uint32
	State          State
	SegmentBlocks  uint32
	Checksums      bool
	MinimalLog     bool // wal_level is too low for the log to hold every change

	CheckpointAt wal.LSN
	Checkpoint
	// Recovery is set while a recovery is unfinished, as it always is on a standby.
	Recovery Recovery
}

// State is what the server was doing.
type State uint32

// The states that replay tells apart.
const (
	ShutDown           State = 1
	ShutDownInRecovery State = 2
	InArchiveRecovery  State = 5
)

// Recovery is how far the log must be replayed for the files to be consistent.
type Recovery struct {
	Until    wal.LSN
	Timeline uint32
	// BackupStart is set if the end of that backup is yet to come.
	BackupStart wal.LSN
}

// Checkpoint is a moment at which all that came before Redo was in the files.
type Checkpoint struct {
	Redo     wal.LSN
	Timeline uint32
	Began    int64 // in seconds since 1970
	Counters
}

// Counters are the ranges of the ids in use.
type Counters struct {
	OldestXID, NextXID     uint32
	OldestMulti, NextMulti uint32
	NextMultiOffset        uint32
}

// CheckpointSize is the size of a checkpoint, in the control file and in the log.
const CheckpointSize = 88

// ParseCheckpoint reads CheckpointSize bytes.
func ParseCheckpoint(data []byte) Checkpoint {
	c := contents(data)
	return Checkpoint{Redo: wal.LSN(c.long(0)), Timeline: c.word(8), Began: int64(c.long(64)), Counters: Counters{
		OldestXID: c.word(44), NextXID: c.word(24), OldestMulti: c.word(52), NextMulti: c.word(36), NextMultiOffset: c.word(40),
	}}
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

// Read returns the control file of a cluster whose version and build can be read.
func Read(dir files.Path) (File, error) {
	major, err := readMajor(dir.Join("PG_VERSION"))
	if err != nil {
		return File{}, err
	}
	path := dir.Join("global", "pg_control")
	data, err := path.Head(SmallFileSize)
	if err != nil {
		return File{}, err
	}
	file, err := parse(data, major)
	if err != nil {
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
	if err := c.checkBuild(); err != nil {
		return File{}, err
	}
	file := File{
		Format:         wal.Format{Major: major, System: c.long(0), SegmentSize: uint64(c.word(228))},
		CatalogVersion: want.catalog, State: State(c.word(16)), SegmentBlocks: c.word(220), Checksums: c.word(252) != 0,
		MinimalLog: c.word(172) == 0, CheckpointAt: wal.LSN(c.long(32)), Checkpoint: ParseCheckpoint(c[40:]),
		Recovery: Recovery{Until: wal.LSN(c.long(136)), Timeline: c.word(144), BackupStart: wal.LSN(c.long(152))},
	}
	if !file.IsValid() {
		return File{}, fmt.Errorf("a log segment size of %d is not supported", file.SegmentSize)
	}
	if standbyBackupEnd := wal.LSN(c.long(160)); standbyBackupEnd != 0 {
		file.Recovery.Until, file.Recovery.BackupStart = max(file.Recovery.Until, standbyBackupEnd), 0
	}
	return file, nil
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
