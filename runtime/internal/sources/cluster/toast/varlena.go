// Package toast expands values that are compressed or stored out of line.
package toast

import (
	"github.com/pierrec/lz4/v4"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/pglz"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

const (
	pointerSize = 18
	sizeMask    = 1<<30 - 1 // the top two bits of a size name a compression method

	methodPglz = 0
	methodLZ4  = 1

	// maxExpansion bounds what either method makes of one byte, so that a
	// damaged size is caught before it is allocated.
	maxExpansion = 256
)

// pointer says where a value is stored out of line.
type pointer struct {
	size, storedSize int // they differ if it is compressed
	value, table     uint32
}

func parsePointer(varlena string) pointer {
	if len(varlena) != pointerSize {
		panic(fault.Corruptf("damaged TOAST pointer"))
	}
	p := pointer{
		size: int(int32(stored.Word(varlena, 2))) - stored.HeaderSize, storedSize: int(stored.Word(varlena, 6) & sizeMask),
		value: stored.Word(varlena, 10), table: stored.Word(varlena, 14),
	}
	if p.size > sizeMask || p.storedSize > p.size {
		panic(fault.Corruptf("damaged TOAST pointer: value %d has size %d and stored size %d", p.value, p.size, p.storedSize))
	}
	return p
}

func sized(env *eval.Env, buffer []byte, size int) []byte {
	env.CheckSize(size)
	if size > cap(buffer) {
		return make([]byte, size)
	}
	return buffer[:size]
}

// decompress expands a size and method followed by compressed bytes.
func decompress(env *eval.Env, buffer []byte, data string) []byte {
	if len(data) < 4 || int(stored.Word(data, 0)&sizeMask)/maxExpansion > len(data) {
		panic(fault.Corruptf("compressed data is corrupt"))
	}
	payload, stream := sized(env, buffer, int(stored.Word(data, 0)&sizeMask)), data[4:]
	switch method := stored.Word(data, 0) >> 30; method {
	case methodPglz:
		if !pglz.Decompress(payload, stream) {
			panic(fault.Corruptf("compressed pglz data is corrupt"))
		}
	case methodLZ4:
		size, err := lz4.UncompressBlock(chars.Bytes(stream), payload)
		if err != nil || size != len(payload) {
			panic(fault.Corruptf("compressed lz4 data is corrupt"))
		}
	default:
		panic(fault.Corruptf("invalid compression method id %d", method))
	}
	return payload
}
