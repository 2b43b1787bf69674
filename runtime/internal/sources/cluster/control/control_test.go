package control

import (
	"encoding/binary"
	"hash/crc32"
	"math"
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
