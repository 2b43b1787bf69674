package damage

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"slices"
)

// victim is a file to damage.
type victim struct {
	path string
	// aim picks a byte that matters.
	aim func(random *rand.Rand, content []byte) int
	// crcAt, unless it is zero, is where a checksum is that half of the trials put right.
	crcAt int
}

var extremes = []string{
	"\x00", "\x01", "\x7f", "\x80", "\xff", "\x01\x12", "\xff\x7f", "\xff\xff", "\x00\x80", "\x00\x00\x00\x00", "\xff\xff\xff\xff",
	"\xff\xff\xff\x7f", "\xfc\xff\xff\xff", "\xfe\xff\xff\x3f", "\x00\x00\x00\x80", "\x7f\xff\xff\xff", "\x00\x00\x00\x08",
	"\xff\xff\xff\xff\xff\xff\xff\x7f", "\x01\x00\x00\x00\x00\x00\x00\x80",
	"\n", "\t", "\r", "'", `"`, `\`, "(", ")", "{", "}", ";", "\n\\.\n", "9e999999",
}

// harm damages the file until the function that it returns is called.
func (v victim) harm(random *rand.Rand) (what string, undo func()) {
	original := must(os.ReadFile(v.path))
	content := slices.Clone(original)
	for range 1 + random.IntN(3)*random.IntN(2) {
		if at := v.aim(random, original); at < len(content) {
			var how string
			content, how = change(random, content, at)
			what += fmt.Sprintf(", %s at %d", how, at)
		}
	}
	if v.crcAt > 0 && len(content) >= v.crcAt+4 && random.IntN(2) == 0 {
		binary.LittleEndian.PutUint32(content[v.crcAt:], crc32.Checksum(content[:v.crcAt], crc32.MakeTable(crc32.Castagnoli)))
	}
	v.overwrite(content)
	return v.path + what, func() { v.overwrite(original) }
}

// overwrite is os.WriteFile without emptying the file first, after which some file systems wait for the disk.
func (v victim) overwrite(content []byte) {
	file := must(os.OpenFile(v.path, os.O_WRONLY, 0))
	must(file.Write(content))
	must(0, errors.Join(file.Truncate(int64(len(content))), file.Close()))
}

func change(random *rand.Rand, content []byte, at int) (changed []byte, how string) {
	run := func(bits int) []byte { return content[at:min(len(content), at+1+random.IntN(1<<random.IntN(bits)))] }
	switch n := random.IntN(40); {
	case n < 12:
		content[at] ^= 1 << random.IntN(8)
		return content, "a flipped bit"
	case n < 20:
		noise := run(6)
		for i := range noise {
			noise[i] = byte(random.Uint32())
		}
		return content, "random bytes"
	case n < 32:
		copy(content[at&^random.IntN(4):], extremes[random.IntN(len(extremes))])
		return content, "an extreme value"
	case n < 35:
		clear(run(14))
		return content, "zeros"
	case n < 38:
		copy(run(10), content[random.IntN(len(content)):])
		return content, "misplaced bytes"
	case n < 39 && len(content)%pageSize == 0:
		return content[:at&^(pageSize-1)], "a cut between pages"
	}
	return content[:at], "a cut"
}

// anywhere passes over the zeros that pad a file.
func anywhere(random *rand.Rand, content []byte) int {
	return random.IntN(1 + len(bytes.TrimRight(content, "\x00")))
}

// lastWritten aims at the newest entries of a log.
func lastWritten(random *rand.Rand, content []byte) int {
	return max(0, len(bytes.TrimRight(content, "\x00"))-1-random.IntN(1<<random.IntN(10)))
}

// earlyOrAnywhere favours the start of a file, where its header and schema are.
func earlyOrAnywhere(random *rand.Rand, content []byte) int {
	for {
		if at := anywhere(random, content) >> (random.IntN(2) * random.IntN(8)); at == len(content) || content[at] != 0 || random.IntN(4) == 0 {
			return at
		}
	}
}

const pageSize, pageHeaderSize, tupleHeaderSize = 8192, 24, 24

// tuple is where a tuple and its line pointer are in a file.
type tuple struct{ pointer, start, size int }

func tuplesIn(content []byte) (tuples []tuple) {
	for page := 0; page < len(content); page += pageSize {
		lower := int(binary.LittleEndian.Uint16(content[page+12:]))
		for pointer := page + pageHeaderSize; pointer < page+lower; pointer += 4 {
			item := int(binary.LittleEndian.Uint32(content[pointer:]))
			if offset, size := item&0x7fff, item>>17; size > 0 && offset+size <= pageSize {
				tuples = append(tuples, tuple{pointer, page + offset, size})
			}
		}
	}
	return tuples
}

// inTuples aims at tuples and what leads to them, mostly at those written since a transaction.
func inTuples(since uint32) func(*rand.Rand, []byte) int {
	return func(random *rand.Rand, content []byte) int {
		tuples := tuplesIn(content)
		recent := slices.DeleteFunc(slices.Clone(tuples), func(t tuple) bool { return binary.LittleEndian.Uint32(content[t.start:]) < since })
		if len(recent) > 0 && random.IntN(5) > 0 {
			tuples = recent
		}
		t := tuples[random.IntN(len(tuples))]
		switch n := random.IntN(20); {
		case n < 1:
			return random.IntN(len(content)/pageSize)*pageSize + random.IntN(2*pageHeaderSize)
		case n < 2:
			return t.start | (pageSize - 1 - random.IntN(16)) // where an index keeps its links
		case n < 4:
			return t.pointer + random.IntN(4)
		case n < 8:
			return t.start + random.IntN(min(t.size, 2*tupleHeaderSize))
		}
		return t.start + random.IntN(t.size)
	}
}
