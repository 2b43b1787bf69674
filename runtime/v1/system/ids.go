// Package system implements the small types that PostgreSQL has for its own use: "char", tid,
// xid, xid8, cid, pg_lsn, snapshots, int2vector, oidvector and refcursor.
//
// Like everything under runtime/v1, it is for generated code only.
package system

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/values/held"
	"github.com/pgspecialize/specialize/runtime/internal/values/numtext"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/internal/values/typeinfo"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// XIDType is xid, and CIDType is cid.
var (
	XIDType = counter(sqltype.XID)
	CIDType = counter(sqltype.CID)
)

func counter(kind sqltype.Kind) *codec.Type[uint32] {
	t := *arith.OIDType
	t.Info = typeinfo.Of(kind)
	t.Parse = func(_ *eval.Env, text string, _ int32) uint32 {
		n := parseUnsigned(text, t.Name)
		if !fits32(n) {
			panic(numtext.OutOfRange(t.Name, text))
		}
		return uint32(n)
	}
	return &t
}

// fits32 lets small negative numbers wrap around.
func fits32(n uint64) bool { return n == uint64(uint32(n)) || n == uint64(int32(n)) }

func parseUnsigned(text, typeName string) uint64 {
	n, rest, err := cutUnsigned(text, 0)
	switch {
	case errors.Is(err, strconv.ErrRange):
		panic(numtext.OutOfRange(typeName, text))
	case err != nil || !numtext.Blank(rest):
		panic(numtext.Invalid(typeName, text))
	}
	return n
}

// cutUnsigned reads what C's strtoul does. Base 0 leaves the base to the text.
func cutUnsigned(text string, base uint64) (n uint64, rest string, err error) {
	rest, negative := numtext.CutSign(strings.TrimLeft(text, numtext.Spaces))
	if digits, prefix := numtext.CutBase(rest); base == 0 && prefix == 16 {
		rest, base = digits, 16
	} else if base == 0 && strings.HasPrefix(rest, "0") {
		base = 8
	}
	digits, rest := numtext.CutDigits(rest, cmp.Or(base, 10))
	n, err = strconv.ParseUint(digits, int(cmp.Or(base, 10)), 64)
	if negative {
		n = -n
	}
	return n, rest, err
}

// XID8Type is xid8.
var XID8Type = wide(sqltype.XID8, func(text string) uint64 { return parseUnsigned(text, "xid8") }, appendDecimal)

// LSNType is pg_lsn.
var LSNType = wide(sqltype.LSN, parseLSN, func(dst []byte, n uint64) []byte { return fmt.Appendf(dst, "%X/%X", n>>32, uint32(n)) })

// wide returns the codec of an unsigned number of 64 bits.
func wide(kind sqltype.Kind, parse func(string) uint64, write func([]byte, uint64) []byte) *codec.Type[string] {
	return held.AsBytes(kind, codec.Type[string]{
		Parse: func(env *eval.Env, text string, _ int32) string {
			return env.Keep(binary.LittleEndian.AppendUint64(env.Buffer(), parse(text)))
		},
		Append: func(_ *eval.Env, dst []byte, v string) []byte { return write(dst, held.Uint64(v, 0)) },
		Receive: func(env *eval.Env, field string, _ int32) string {
			return env.Keep(held.Swap(env.Buffer(), held.Exactly(field, 8), 8))
		},
		Compare: func(a, b string) int { return cmp.Compare(held.Uint64(a, 0), held.Uint64(b, 0)) },
	})
}

func appendDecimal(dst []byte, n uint64) []byte { return strconv.AppendUint(dst, n, 10) }

// ToXID is the cast from xid8.
func ToXID(v string) uint32 { return stored.Word(v, 0) }

func parseLSN(text string) (n uint64) {
	high, low, _ := strings.Cut(text, "/")
	for _, digits := range [...]string{high, low} {
		half, err := strconv.ParseUint(digits, 16, 32)
		if err != nil || len(digits) > 8 {
			panic(numtext.Invalid("pg_lsn", text))
		}
		n = n<<32 | half
	}
	return n
}

// TIDType is tid: the two halves of a block's number, and an item's.
var TIDType = held.AsBytes(sqltype.TID, codec.Type[string]{
	Parse: parseTID,
	Append: func(_ *eval.Env, dst []byte, v string) []byte {
		n := tidNumber(v)
		return append(appendDecimal(append(appendDecimal(append(dst, '('), n>>16), ','), n&math.MaxUint16), ')')
	},
	Receive: func(env *eval.Env, field string, _ int32) string {
		return env.Keep(held.Swap(env.Buffer(), held.Exactly(field, 6), 2))
	},
	Compare: func(a, b string) int { return cmp.Compare(tidNumber(a), tidNumber(b)) },
})

func tidNumber(v string) uint64 {
	return uint64(held.Uint16(v, 0))<<32 | uint64(held.Uint16(v, 2))<<16 | uint64(held.Uint16(v, 4))
}

func parseTID(env *eval.Env, text string, _ int32) string {
	_, rest, _ := strings.Cut(text, "(")
	block, rest, blockErr := cutUnsigned(rest, 10)
	rest, separated := strings.CutPrefix(rest, ",")
	item, rest, itemErr := cutUnsigned(rest, 10)
	if blockErr != nil || itemErr != nil || !separated || !strings.HasPrefix(rest, ")") || !fits32(block) || item > math.MaxUint16 {
		panic(numtext.Invalid("tid", text))
	}
	v := env.Buffer()
	for _, part := range [...]uint64{block >> 16, block, item} {
		v = binary.LittleEndian.AppendUint16(v, uint16(part))
	}
	return env.Keep(v)
}
