package system

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/held"
	"github.com/pgspecialize/specialize/runtime/internal/values/numtext"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/internal/values/typeinfo"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/array"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Int2VectorType is int2vector, and OIDVectorType is oidvector.
var (
	Int2VectorType = vectorOf(sqltype.Int2Vector, arith.Int2Type)
	OIDVectorType  = vectorOf(sqltype.OIDVector, arith.OIDType)
)

// vectorOf returns the codec of an array that prints with spaces between its elements.
func vectorOf[T any](kind sqltype.Kind, element *codec.Type[T]) *codec.Type[string] {
	list := array.Of(element)
	join := func(env *eval.Env, a string) string { return array.ToString(env, element, a, " ") }
	return held.AsText(typeinfo.Of(kind), codec.Type[string]{
		Parse: func(env *eval.Env, text string, _ int32) string {
			b := array.NewBuilder(env, element)
			for word := range strings.FieldsSeq(text) {
				b.Add(element.Parse(env, word, codec.NoModifier), false)
			}
			return join(env, b.Finish())
		},
		AppendJSON: func(env *eval.Env, dst []byte, v string) []byte {
			return list.AppendJSON(env, dst, list.Parse(env, "{"+strings.ReplaceAll(v, " ", ",")+"}", codec.NoModifier))
		},
		Receive: func(env *eval.Env, field string, _ int32) string {
			return join(env, list.Receive(env, field, codec.NoModifier))
		},
		Load: join,
	})
}

// SnapshotType is pg_snapshot, and TxidSnapshotType is txid_snapshot. Each is a count, and then
// numbers of 64 bits: xmin, xmax, and that many transactions in progress.
var (
	SnapshotType     = snapshot(sqltype.Snapshot)
	TxidSnapshotType = snapshot(sqltype.TxidSnapshot)
)

const snapshotHeader = 4 + 8 + 8

func snapshot(kind sqltype.Kind) *codec.Type[string] {
	return held.AsBytes(kind, codec.Type[string]{
		Parse: parseSnapshot, Append: appendSnapshot,
		Receive: func(env *eval.Env, field string, _ int32) string {
			in := stored.Wire(field)
			count := in.Take(4)
			v := env.Keep(held.Swap(held.Swap(env.Buffer(), count, 4), string(in), 8))
			if len(v) != len(field) || !isSnapshot(v) {
				panic(fault.Newf(fault.InvalidBinary, "invalid external pg_snapshot data"))
			}
			return v
		},
		Load: func(_ *eval.Env, datum string) string {
			held.Require(isSnapshot(datum), "pg_snapshot")
			return datum
		},
	})
}

func isSnapshot(v string) bool {
	if len(v) < snapshotHeader || len(v) != snapshotHeader+8*int(stored.Word(v, 0)) {
		return false
	}
	least, xmax := held.Uint64(v, 4), held.Uint64(v, 12)
	valid := uint32(least) != 0 && uint32(xmax) != 0 && least <= xmax
	for at := snapshotHeader; at < len(v); at += 8 {
		xid := held.Uint64(v, at)
		valid, least = valid && least <= xid && xid < xmax, xid+1
	}
	return valid
}

func parseSnapshot(env *eval.Env, text string, _ int32) string {
	var numbers []uint64
	for rest := text; rest != "" || len(numbers) < 2; {
		n, after, err := cutUnsigned(rest, 10)
		separator := ":"
		if len(numbers) >= 2 {
			separator = ","
		}
		after, separated := strings.CutPrefix(after, separator)
		if err != nil || !separated && (after != "" || len(numbers) < 2) {
			panic(numtext.Invalid("pg_snapshot", text))
		}
		numbers, rest = append(numbers, n), after
	}
	numbers = numbers[:2+len(slices.Compact(numbers[2:]))]
	b := binary.LittleEndian.AppendUint32(env.Buffer(), uint32(len(numbers)-2))
	for _, n := range numbers {
		b = binary.LittleEndian.AppendUint64(b, n)
	}
	if !isSnapshot(chars.View(b)) {
		panic(numtext.Invalid("pg_snapshot", text))
	}
	return env.Keep(b)
}

func appendSnapshot(_ *eval.Env, dst []byte, v string) []byte {
	for at := 4; at < len(v); at += 8 {
		if at > snapshotHeader {
			dst = append(dst, ',')
		}
		dst = appendDecimal(dst, held.Uint64(v, at))
		if at < snapshotHeader {
			dst = append(dst, ':')
		}
	}
	return dst
}
