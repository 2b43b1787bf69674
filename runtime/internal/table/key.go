package table

import (
	"cmp"
	"encoding/binary"
	"math"
)

// Key is a value of a type that indexes are used for, in a form that orders as the type does.
type Key struct {
	High int64  // an integer, a date or a timestamp, or the first half of a uuid
	Low  uint64 // the second half
}

// The ends of the order.
var (
	LeastKey    = Key{High: math.MinInt64}
	GreatestKey = Key{math.MaxInt64, math.MaxUint64}
)

// IntegerKey returns the key of an integer, a date or a timestamp. It is at neither end, which leaves those to NULL.
func IntegerKey(v int64) Key { return Key{v, 1} }

// UUIDKey returns the key of a uuid.
func UUIDKey(id [16]byte) Key {
	return Key{int64(binary.BigEndian.Uint64(id[:])) ^ math.MinInt64, binary.BigEndian.Uint64(id[8:])}
}

// Less reports whether k comes before other.
func (k Key) Less(other Key) bool {
	return k.High < other.High || k.High == other.High && k.Low < other.Low
}

// Compare is for sorting.
func (k Key) Compare(other Key) int {
	if k.High != other.High {
		return cmp.Compare(k.High, other.High)
	}
	return cmp.Compare(k.Low, other.Low)
}

// KeyRange is the keys from First to Last, both included.
type KeyRange struct{ First, Last Key }

// KeyFinder returns ranges, apart and in order, that hold a column's value in every wanted row.
// It is not bounded if nothing is known of the column. The type is as in codec.Info.Name.
// More ranges than most are of no use to the caller, and may be merged.
type KeyFinder func(column, typeName string, most int) (ranges []KeyRange, bounded bool)
