// Package sample picks the rows of TABLESAMPLE.
//
// Like everything under runtime/v1, it is for generated code only.
package sample

import (
	"encoding/binary"
	"math"
	"math/rand/v2"

	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
)

// Any reports whether to keep a row, by chance.
func Any(percent float32, null bool) bool { return uint64(rand.Uint32()) < cutoff(percent, null) }

// Repeatably reports whether the server would keep the row at a tid, choosing either whole blocks or single rows.
func Repeatably(percent float32, null bool, seed float64, noSeed bool, tid string, byBlock bool) bool {
	limit := cutoff(percent, null)
	if noSeed {
		panic(fault.Newf("2202G", "TABLESAMPLE REPEATABLE parameter cannot be null"))
	}
	var room [12]byte
	key := append(room[:0], tid[2], tid[3], tid[0], tid[1]) // the block's halves are stored high first
	if !byBlock {
		key = append(key, tid[4], tid[5], 0, 0)
	}
	return uint64(uint32(hashing.Postgres(binary.LittleEndian.AppendUint32(key, hashSeed(seed)), 0))) < limit
}

func cutoff(percent float32, null bool) uint64 {
	if null {
		panic(fault.Newf("2202H", "TABLESAMPLE parameter cannot be null"))
	}
	if !(percent >= 0 && percent <= 100) {
		panic(fault.Newf("2202H", "sample percentage must be between 0 and 100"))
	}
	return uint64(math.RoundToEven((1 << 32) * float64(percent) / 100))
}

// hashSeed is the server's hash of a float8.
func hashSeed(seed float64) uint32 {
	const canonicalNaN = 0x7ff8 << 48
	bits := math.Float64bits(seed)
	if seed == 0 {
		return 0
	} else if math.IsNaN(seed) {
		bits = canonicalNaN
	}
	var room [8]byte
	return uint32(hashing.Postgres(binary.LittleEndian.AppendUint64(room[:0], bits), 0))
}
