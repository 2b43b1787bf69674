package control

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"strings"
	"testing"
)

func FuzzParse(f *testing.F) {
	seed := make([]byte, 296)
	for at, value := range map[int]uint32{8: 1800, 12: 202506291, 16: 1, 204: 8, 216: 8192, 220: 131072, 228: 1 << 24, 232: 64, 240: 1996} {
		binary.LittleEndian.PutUint32(seed[at:], value)
	}
	binary.LittleEndian.PutUint64(seed[208:], math.Float64bits(1234567))
	f.Add(seed, uint8(4))
	f.Fuzz(func(t *testing.T, data []byte, choice uint8) {
		index := int(choice) % len(versions)
		if at := versions[index].crcOffset; len(data) >= at+4 { // or nothing would get past it
			binary.LittleEndian.PutUint32(data[at:], crc32.Checksum(data[:at], crc32.MakeTable(crc32.Castagnoli)))
			if !HasCRC(data, at) {
				t.Error("HasCRC disagrees with package crc32")
			}
		}
		if file, err := parse(data, oldestMajor+index); err == nil && (file.SegmentBlocks == 0 || file.SegmentSize == 0) {
			t.Errorf("accepted %+v", file)
		}
	})
}

const label = "START WAL LOCATION: 1/2000028 (file 0000000A0000000100000002)\nCHECKPOINT LOCATION: 1/2000080\nBACKUP METHOD: streamed\n" +
	"BACKUP FROM: standby\nLABEL: mine\nBACKUP FROM: primary\nINCREMENTAL FROM LSN: 0/28\nINCREMENTAL FROM TLI: 9\n"

func TestLabel(t *testing.T) {
	want := Label{Start: 0x102000028, Checkpoint: 0x102000080, Timeline: 10, FromStandby: true, Parent: 0x28, ParentTimeline: 9}
	for _, text := range []string{label, "\ufeff" + strings.ReplaceAll(label, "\n", "\r\n")} {
		if got, err := parseLabel(text); err != nil || *got != want {
			t.Errorf("got %+v and error %v", got, err)
		}
	}
}

func FuzzLabel(f *testing.F) {
	f.Add(label)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := parseLabel(text); err == nil && !strings.Contains(text, "CHECKPOINT LOCATION") {
			t.Error("accepted a label without a checkpoint")
		}
	})
}
