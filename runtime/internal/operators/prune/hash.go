package prune

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
)

// residues knows which hash partitions some values fall in.
type residues struct {
	hashes    []uint64 // nil if the type's hash is not known
	byModulus map[int]map[int]bool
}

func newResidues[T any](l *level, typ *codec.Type[T], values []T) residues {
	r := residues{byModulus: map[int]map[int]bool{}}
	input := hashInput(typ.Name)
	if input == nil || !l.hashesAs(&typ.Info) || !slices.ContainsFunc(l.regions, func(r region) bool { return r.kind == residue }) {
		return r
	}
	for _, v := range values {
		hashed := input(typ.Store(nil, v))
		// Only ASCII has the same bytes in every encoding that a server may use.
		if (isText(typ.Name) || typ.Name == "bpchar") && !l.inUTF8 && !chars.IsASCII(chars.View(hashed)) {
			r.hashes = nil
			break
		}
		r.hashes = append(r.hashes, hashing.Postgres(hashed, partitionSeed)+firstColumnOffset)
	}
	return r
}

func (r residues) mayHave(bound *table.Bound) bool {
	if r.byModulus[bound.Modulus] == nil {
		remainders := map[int]bool{}
		for _, hash := range r.hashes {
			remainders[int(hash%uint64(bound.Modulus))] = true
		}
		r.byModulus[bound.Modulus] = remainders
	}
	return r.hashes == nil || r.byModulus[bound.Modulus][bound.Remainder]
}

// hashInput returns the function from a stored value to the bytes that the
// server hashes, or nil if there is none here.
func hashInput(typeName string) func(stored []byte) []byte {
	switch {
	case isInteger(typeName), typeName == "date", typeName == "timestamp", typeName == "timestamptz":
		return foldInteger
	case typeName == "uuid", isText(typeName):
		return func(stored []byte) []byte { return stored }
	case typeName == "bpchar":
		return func(stored []byte) []byte { return bytes.TrimRight(stored, " ") }
	}
	return nil
}

// foldInteger gives four bytes, the same for a number whatever its width.
func foldInteger(stored []byte) []byte {
	var word [8]byte
	copy(word[len(word)-len(stored):], stored)
	v := int64(binary.LittleEndian.Uint64(word[:])) >> (64 - 8*len(stored))
	return binary.LittleEndian.AppendUint32(nil, uint32(v^v>>32^v>>63))
}

// The server's constants for partition hashes.
const (
	partitionSeed     = 0x7a5b22367996dcfd
	firstColumnOffset = 0x49a0f4dd15e5a8e3
)
