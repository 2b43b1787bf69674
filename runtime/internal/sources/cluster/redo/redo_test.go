package redo

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/internal/pgtest/churn"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/blocks"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/control"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/wal"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// masked returns a page without what the log does not hold: hints, command numbers and free space.
func masked(block *heap.Block, number uint32) []byte {
	const xminHints, frozen = 0x0300, 0x0300
	p := page(*block)
	kept := bytes.Clone(p[lowerAt : versionAt+2])
	kept = append(append(kept, p[headerSize:p.field(lowerAt)]...), p[p.field(specialAt):]...)
	for item := uint16(1); int(item) <= p.count(); item++ {
		if p.pointer(item).state() != normal {
			continue
		}
		t := p.tuple(item)
		if t.half(maskAt)&frozen != frozen {
			t.setBits(maskAt, xminHints, false)
		}
		if speculative := t.half(successorAt+4) == 0xfffe; speculative {
			t.setSuccessor(number, item)
		}
		t.setBits(maskAt, xmaxHints, false)
		t.forgetCommand()
		kept = append(kept, t...)
	}
	return kept
}

// Under wal_consistency_checking each record carries an image of the page that it should lead to.
func TestEachRedonePageEqualsTheServersImage(t *testing.T) {
	pgtest.EachVersion(t, func(t *testing.T, install pgtest.Installation) {
		t.Parallel()
		server := install.Start(t)
		compression := map[int]string{14: "on", 15: "lz4", 16: "off", 17: "zstd", 18: "lz4"}[install.Major]
		check(t, server.Restart("wal_consistency_checking = 'heap,heap2,sequence'\nwal_keep_size = 4GB\nwal_level = logical\nwal_compression = "+compression))
		dir := files.Local(server.DataDir)
		start, err := control.Read(dir)
		check(t, err)
		server.Run(t, churn.Schema)
		churn.Run(t, server, 1, func() {})
		check(t, server.Stop())

		log, err := wal.Open(start.Format, []wal.Place{{Folder: dir.Join("pg_wal")}}, start.Redo, 1, 1)
		check(t, err)
		records := log.Read(t.Context(), start.Redo, 0, 1<<20)
		defer records.Close()
		compared := compareAll(t, records, New(install.Major))
		for _, kind := range []string{"10/0", "10/1", "10/2", "10/4", "10/5", "10/6", "10/7", "9/1", "9/2", "9/3", "9/4", "9/5", "9/6", "15/0"} {
			if compared[kind] == 0 {
				t.Errorf("no record of kind %s was compared: %v", kind, compared)
			}
		}
	})
}

func compareAll(t *testing.T, records *wal.Reader, redoer *Redoer) (compared map[string]int) {
	type place struct {
		blocks.Locator
		number uint32
	}
	pages, compared, want := map[place]*heap.Block{}, map[string]int{}, new(heap.Block)
	for {
		record, err := records.Next()
		if errors.Is(err, io.EOF) {
			return compared
		}
		check(t, err)
		for i, b := range record.Blocks {
			if b.Fork != wal.MainFork || record.Manager.IsIndex() {
				continue
			}
			change, at := Of(record, i), place{b.Locator, b.Number}
			if change.Replaces() {
				pages[at] = new(heap.Block)
			}
			check(t, errors.Join(redoer.Check(&change), redoer.Apply(pages[at], &change)))
			if b.Image.Bytes == nil || b.Image.Apply {
				continue
			}
			kind := fmt.Sprintf("%d/%d", record.Manager, record.Info>>operationShift&operationMask)
			check(t, b.Image.Restore(want))
			if !bytes.Equal(masked(pages[at], b.Number), masked(want, b.Number)) {
				t.Fatalf("after the record of kind %s at %s, block %v differs from the server's", kind, record.Start, at)
			}
			compared[kind]++
		}
	}
}

func FuzzApply(f *testing.F) {
	row := []byte{1, 0, 0, 8, 24, 0, 1, 2, 3, 4}
	for info := range uint8(16) {
		f.Add(info, uint8(4), []byte{9, 0, 0, 0, 1, 0, 0, 0x60, 0, 0, 0, 0, 3, 0}, append([]byte{1, 0, 1, 0}, row...), []byte{})
		f.Add(info, uint8(2), []byte{3, 0xf4, 1, 0, 3, 0, 0, 0}, append([]byte{5, 0}, row...), []byte{0xd0, 0x1f})
	}
	f.Fuzz(func(t *testing.T, kind, version uint8, main, data, damage []byte) {
		block := new(heap.Block)
		p := (*page)(block)
		p.reset(0)
		p.place(&Change{}, 1, row[:loggedHeaderSize], row[loggedHeaderSize:])
		p.place(&Change{}, 2, row[:loggedHeaderSize], row[loggedHeaderSize:])
		copy(p[headerSize-len(damage)%16:], damage)
		c := &Change{Header: wal.Header{End: 1, Manager: wal.Heap2 + wal.Manager(kind>>3&1), Info: kind << 4 & 0x70, Main: main}, Alone: kind < 128}
		c.Data, c.Init = data, kind&64 != 0
		redoer := New(14 + int(version%5))
		if redoer.Check(c) == nil && redoer.Apply(block, c) == nil && len(damage) == 0 {
			if _, err := block.Count(); err != nil {
				t.Error("a change that was accepted left", err)
			}
		}
	})
}
