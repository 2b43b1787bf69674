package wal

import (
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

// body has a block with an image and data, and main data that would do for a commit.
var body = []byte("\x00\x30\x02\x00" + "\x04\x00\x02\x00\x03" + "tblsdbsereln" + "\x07\x00\x00\x00" + "\xff\x14" + "imag" + "da" +
	"timetime" + "\x02\x00\x00\x00" + "\x01\x00\x00\x00" + "xid.")

func FuzzDecode(f *testing.F) {
	f.Add(body, uint8(0x80), uint8(1))
	f.Fuzz(func(t *testing.T, data []byte, info, version uint8) {
		r, major := Record{Header: Header{Manager: Transaction, Info: info}}, oldestMajor+int(version)%len(magics)
		if fault.Catch(func() { r.decode(data, major) }) != nil {
			return
		}
		size := len(r.Main)
		for _, b := range r.Blocks {
			size += len(b.Data) + len(b.Image.Bytes)
			_ = b.Image.Restore(new(heap.Block)) // it may fail, but not panic
		}
		_ = fault.Catch(func() { r.Outcome(major); r.Prepared() })
		if size > len(data) {
			t.Errorf("found %d bytes in %d", size, len(data))
		}
	})
}

// FuzzReader varies the start of a segment's first two pages.
func FuzzReader(f *testing.F) {
	format, order := Format{Major: 18, System: 7, SegmentSize: 1 << 20}, binary.LittleEndian
	first := make([]byte, longHeaderSize)
	order.PutUint16(first, format.magic())
	order.PutUint64(first[8:], 1<<20)
	order.PutUint64(first[24:], format.System)
	order.PutUint32(first[32:], 1<<20)
	second := order.AppendUint32(order.AppendUint64(append(first[:2:2], continues, 0, 1, 0, 0, 0), 1<<20+pageSize), 100)
	record := append(order.AppendUint32(nil, uint32(recordHeaderSize+len(body))), make([]byte, 16)...)
	table := crc32.MakeTable(crc32.Castagnoli)
	record = append(order.AppendUint32(record, crc32.Update(crc32.Checksum(body, table), table, record)), body...)

	dir := f.TempDir()
	count := func(t testing.TB, first, second []byte) (records int) {
		segment := make([]byte, 2*pageSize)
		copy(segment, first)
		copy(segment[pageSize:], second)
		if err := os.WriteFile(filepath.Join(dir, "000000010000000000000001"), segment, 0o600); err != nil {
			t.Fatal(err)
		}
		log, err := Open(format, []Place{{Folder: files.Local(dir)}}, 1<<20, 1, 0)
		if err != nil {
			t.Fatal(err)
		}
		log.LastOutcome(t.Context(), 1<<20, 2<<20)
		r := log.Read(t.Context(), 1<<20, 0, 0)
		defer r.Close()
		for end := LSN(0); ; records++ {
			next, err := r.Next()
			if err != nil {
				return records
			} else if next.Start < end || next.End <= next.Start {
				t.Fatalf("after %s came a record from %s to %s", end, next.Start, next.End)
			}
			end = next.End
		}
	}
	if got := count(f, append(first, record...), nil); got != 1 {
		f.Fatalf("the seed has %d records", got)
	}
	f.Add(append(first, record...), []byte{})
	f.Add(order.AppendUint32(first[:longHeaderSize:longHeaderSize], pageSize-longHeaderSize+100), second)
	f.Fuzz(func(t *testing.T, first, second []byte) { count(t, first, second) })
}

func FuzzHistory(f *testing.F) {
	f.Add("1\t0/3000060\tno recovery target specified\n\n2\t0/4000000\tbefore 2026-01-01\n")
	f.Fuzz(func(t *testing.T, text string) {
		history, _ := parseHistory(text, 9)
		for i := 1; i < len(history); i++ {
			if before, era := history[i-1], history[i]; before.End != era.Start || before.Timeline >= era.Timeline || before.Start > before.End {
				t.Errorf("got %v", history)
			}
		}
	})
}
