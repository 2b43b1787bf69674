// Package random has the functions that give another result each time.
//
// Like everything under runtime/v1, it is for generated code only.
package random

import (
	secure "crypto/rand"
	"encoding/binary"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/datetime"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
	"github.com/pgspecialize/specialize/runtime/v1/uuid"
)

var errBounds = &fault.Error{Code: fault.InvalidParameter, Message: "lower bound must be less than or equal to upper bound"}

// Float is random().
func Float() float64 { return rand.Float64() }

// Normal is random_normal.
func Normal(mean, deviation float64) float64 { return mean + deviation*rand.NormFloat64() }

// Int is random(low, high), which includes both.
func Int[T int32 | int64](low, high T) T {
	if low > high {
		panic(errBounds)
	}
	if span := uint64(high) - uint64(low); span < math.MaxUint64 {
		return low + T(rand.Uint64N(span+1))
	}
	return T(rand.Uint64())
}

// Numeric is Int for numbers with as many places as either bound has.
func Numeric(env *eval.Env, low, high numeric.Value) numeric.Value {
	requireFinite("lower", low)
	requireFinite("upper", high)
	span := numeric.Sub(high, low)
	if span.Sign() < 0 {
		panic(errBounds)
	}
	steps, err := secure.Int(secure.Reader, new(big.Int).Add(span.Coefficient(), big.NewInt(1)))
	fault.Check(err)
	return numeric.Add(low, numeric.Type.Parse(env, steps.String()+"e-"+strconv.Itoa(int(span.Scale())), codec.NoModifier))
}

func requireFinite(which string, bound numeric.Value) {
	if bound.IsNaN() {
		panic(fault.Newf(fault.InvalidParameter, "%s bound cannot be NaN", which))
	} else if bound.IsInf() {
		panic(fault.Newf(fault.InvalidParameter, "%s bound cannot be infinity", which))
	}
}

// Clock is clock_timestamp.
func Clock() datetime.TimestampTZ { return stamp(time.Now()) }

func stamp(t time.Time) datetime.TimestampTZ {
	return datetime.Now(&eval.Env{Settings: eval.Settings{Now: t}})
}

func newUUID(version byte, head uint64) (v uuid.Value) {
	binary.BigEndian.PutUint64(v[:], head)
	binary.BigEndian.PutUint64(v[8:], rand.Uint64())
	v[6], v[8] = v[6]&0x0f|version<<4, v[8]&0x3f|0x80
	return v
}

// UUID4 is gen_random_uuid.
func UUID4() uuid.Value { return newUUID(4, rand.Uint64()) }

// A version 7 UUID starts with the time in milliseconds, and then in ticks.
const (
	ticksPerMillisecond = 1 << 12
	tick                = int64(time.Millisecond)/ticksPerMillisecond + 1
)

// lastTime makes each version 7 UUID greater than the one before.
var lastTime atomic.Int64

// UUID7 is uuidv7.
func UUID7(env *eval.Env, shift datetime.Interval) uuid.Value {
	var nanoseconds int64
	for taken := false; !taken; {
		last := lastTime.Load()
		nanoseconds = max(time.Now().UnixNano(), last+tick)
		taken = lastTime.CompareAndSwap(last, nanoseconds)
	}
	micros := int64(datetime.TimestampTZPlus(env, stamp(time.Unix(0, nanoseconds)), shift) - stamp(time.Unix(0, 0)))
	ticks := (micros%1000*1000 + nanoseconds%1000) * ticksPerMillisecond / int64(time.Millisecond)
	return newUUID(7, uint64(micros/1000)<<16|uint64(ticks))
}
