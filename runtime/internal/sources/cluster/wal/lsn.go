// Package wal reads the write-ahead log of PostgreSQL 14 to 18.
package wal

import (
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/blocks"
)

// LSN is a position in the log.
type LSN uint64

// Never is after every position.
const Never = ^LSN(0)

func (l LSN) String() string { return fmt.Sprintf("%X/%X", uint32(l>>32), uint32(l)) }

// ParseLSN reads what String writes.
func ParseLSN(text string) (LSN, error) {
	first, second, _ := strings.Cut(text, "/")
	high, highErr := strconv.ParseUint(first, 16, 32)
	low, lowErr := strconv.ParseUint(second, 16, 32)
	if highErr != nil || lowErr != nil {
		return 0, fmt.Errorf("%.40q is not an LSN such as 0/3000060", text)
	}
	return LSN(high<<32 | low), nil
}

// Fields reads a structure from its start. It raises an error at the end.
type Fields []byte

var errShort = fault.Corruptf("the record is too short for its content")

// Bytes borrows the next bytes.
func (f *Fields) Bytes(size int) []byte {
	if uint(size) > uint(len(*f)) {
		panic(errShort)
	}
	taken := (*f)[:size]
	*f = (*f)[size:]
	return taken
}

// Byte reads 8 bits.
func (f *Fields) Byte() byte { return f.Bytes(1)[0] }

// Half reads 16 bits.
func (f *Fields) Half() uint16 { return binary.LittleEndian.Uint16(f.Bytes(2)) }

// Word reads 32 bits.
func (f *Fields) Word() uint32 { return binary.LittleEndian.Uint32(f.Bytes(4)) }

// Long reads 64 bits.
func (f *Fields) Long() uint64 { return binary.LittleEndian.Uint64(f.Bytes(8)) }

// Array reads a count of 32 bits, and as many items.
func (f *Fields) Array(itemSize int) Fields { return f.Bytes(int(f.Word()) * itemSize) }

// Locator reads the name of a relation's main fork.
func (f *Fields) Locator() blocks.Locator {
	return blocks.Locator{Folder: blocks.Folder{Tablespace: f.Word(), Database: f.Word()}, Number: f.Word()}
}

// Time reads a timestamp.
func (f *Fields) Time() time.Time {
	const epoch = 946684800_000000 // the year 2000
	return time.UnixMicro(int64(f.Long()) + epoch).UTC()
}

// FormatTime writes a time as PostgreSQL does, in UTC.
func FormatTime(t time.Time) string { return t.UTC().Format("2006-01-02 15:04:05.999999-07") }
