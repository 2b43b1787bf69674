// Package hstore implements the extension's type: text keys, each with a text value or NULL.
//
// A value is as stored, and its strings stay in the database's encoding, as the order
// of keys depends on their stored length. It has the number of pairs, a word for each key
// and value that says where it ends, and then their bytes.
//
// Like everything under runtime/v1, it is for generated code only.
package hstore

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/held"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

const (
	newVersion = 1 << 31 // in the count, since PostgreSQL 9.0
	firstEntry = 1 << 31
	nullEntry  = 1 << 30
	endMask    = nullEntry - 1
	countMask  = 1<<28 - 1
)

// Type is hstore.
var Type = held.AsBytes(sqltype.Hstore, codec.Type[string]{
	Parse: parse, Append: appendText, Receive: receive, Load: load, Compare: compare,
	AppendJSON: func(env *eval.Env, dst []byte, h string) []byte { return appendJSON(env, dst, h, chars.AppendJSON) },
	Hash:       func(h string) uint64 { return hashing.String(data(h)) },
})

type pair struct {
	key, value string
	null       bool
}

func count(h string) int           { return int(stored.Word(h, 0) & countMask) }
func data(h string) string         { return h[4+8*count(h):] }
func entry(h string, i int) uint32 { return stored.Word(h, 4+4*i) }

// end returns where string i ends in the data. Keys have even numbers.
func end(h string, i int) int {
	if i < 0 {
		return 0
	}
	return int(entry(h, i) & endMask)
}

func keyAt(h string, i int) string { return data(h)[end(h, 2*i-1):end(h, 2*i)] }

func pairAt(h string, i int) pair {
	return pair{keyAt(h, i), data(h)[end(h, 2*i):end(h, 2*i+1)], entry(h, 2*i+1)&nullEntry != 0}
}

func pairsOf(h string) []pair {
	pairs := make([]pair, count(h))
	for i := range pairs {
		pairs[i] = pairAt(h, i)
	}
	return pairs
}

func compareKeys(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b)) }

// find takes a key in the database's encoding.
func find(h, key string) (pair, bool) {
	for low, high := 0, count(h); low < high; {
		switch middle := (low + high) / 2; compareKeys(keyAt(h, middle), key) {
		case 0:
			return pairAt(h, middle), true
		case -1:
			low = middle + 1
		default:
			high = middle
		}
	}
	return pair{null: true}, false
}

func newPair(env *eval.Env, key, value string, null bool) pair {
	if null {
		value = ""
	}
	return pair{env.Encode(key), env.Encode(value), null}
}

// build keeps the first of the pairs that share a key.
func build(env *eval.Env, pairs []pair) string {
	slices.SortStableFunc(pairs, func(a, b pair) int { return compareKeys(a.key, b.key) })
	pairs = slices.CompactFunc(pairs, func(a, b pair) bool { return a.key == b.key })
	h := binary.LittleEndian.AppendUint32(env.Buffer(), newVersion|uint32(len(pairs)))
	size, keyFlag := 0, uint32(firstEntry)
	for _, p := range pairs {
		h = binary.LittleEndian.AppendUint32(h, keyFlag|uint32(size+len(p.key)))
		size, keyFlag = size+len(p.key)+len(p.value), 0
		valueEntry := uint32(size)
		if p.null {
			valueEntry |= nullEntry
		}
		h = binary.LittleEndian.AppendUint32(h, valueEntry)
	}
	for _, p := range pairs {
		h = append(append(h, p.key...), p.value...)
	}
	return env.Keep(h)
}

func load(_ *eval.Env, h string) string {
	held.Require(len(h) >= 4 && count(h) <= (len(h)-4)/8, "hstore")
	held.Require(count(h) == 0 || entry(h, 0)&firstEntry != 0, "hstore")
	size := 0
	for i := range 2 * count(h) {
		held.Require(end(h, i) >= size, "hstore")
		size = end(h, i)
	}
	held.Require(size <= len(data(h)), "hstore")
	return h[:4+8*count(h)+size]
}

func receive(env *eval.Env, field string, _ int32) string {
	in := stored.Wire(field)
	var pairs []pair
	for range in.Int32() {
		key, noKey := in.Field()
		requireKey(noKey)
		value, null := in.Field()
		pairs = append(pairs, newPair(env, chars.Receive(env, key), chars.Receive(env, value), null))
	}
	in.End()
	return build(env, pairs)
}

func requireKey(null bool) {
	if null {
		panic(fault.Newf("22004", "null value not allowed for hstore key"))
	}
}

// compare gives the server's order, which means nothing.
func compare(a, b string) int {
	if count(a) == 0 || count(b) == 0 {
		return cmp.Compare(count(a), count(b))
	}
	order := cmp.Or(strings.Compare(data(a), data(b)), cmp.Compare(count(a), count(b)))
	for i := 0; order == 0 && i < 2*count(a); i++ {
		order = cmp.Or(cmp.Compare(end(a, i), end(b, i)), cmp.Compare(entry(a, i)&nullEntry, entry(b, i)&nullEntry))
	}
	return order
}
