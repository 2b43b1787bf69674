package hstore

import (
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/arrayio"
	"github.com/pgspecialize/specialize/runtime/v1/array"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

// Get is h -> key.
func Get(env *eval.Env, h, key string) (value string, null bool) {
	p, _ := find(h, env.Encode(key))
	return env.Decode(p.value), p.null
}

// GetAll is h -> keys.
func GetAll(env *eval.Env, h, keys string) string {
	values := array.NewBuilder(env, text.Type)
	for _, key := range array.Arguments(keys) {
		value, null := Get(env, h, key.Text)
		values.Add(value, null || key.Null)
	}
	return values.FinishLike(keys)
}

// Has is h ? key.
func Has(env *eval.Env, h, key string) bool {
	_, found := find(h, env.Encode(key))
	return found
}

// Defined is defined.
func Defined(env *eval.Env, h, key string) bool {
	_, null := Get(env, h, key)
	return !null
}

// HasAny is h ?| keys.
func HasAny(env *eval.Env, h, keys string) bool {
	return slices.ContainsFunc(array.Arguments(keys), func(key eval.Argument) bool { return !key.Null && Has(env, h, key.Text) })
}

// HasAll is h ?& keys.
func HasAll(env *eval.Env, h, keys string) bool {
	return !slices.ContainsFunc(array.Arguments(keys), func(key eval.Argument) bool { return !key.Null && !Has(env, h, key.Text) })
}

func hasPair(h string, p pair) bool {
	own, found := find(h, p.key)
	return found && own == p
}

// Contains is a @> b.
func Contains(a, b string) bool {
	for i := range count(b) {
		if !hasPair(a, pairAt(b, i)) {
			return false
		}
	}
	return true
}

// ContainedBy is a <@ b.
func ContainedBy(a, b string) bool { return Contains(b, a) }

// Concat is a || b.
func Concat(env *eval.Env, a, b string) string { return build(env, append(pairsOf(b), pairsOf(a)...)) }

func without(env *eval.Env, h string, drop func(pair) bool) string {
	return build(env, slices.DeleteFunc(pairsOf(h), drop))
}

// Delete is h - key.
func Delete(env *eval.Env, h, key string) string {
	key = env.Encode(key)
	return without(env, h, func(p pair) bool { return p.key == key })
}

// DeleteAll is h - keys.
func DeleteAll(env *eval.Env, h, keys string) string { return DeletePairs(env, h, Slice(env, h, keys)) }

// DeletePairs is a - b.
func DeletePairs(env *eval.Env, a, b string) string {
	return without(env, a, func(p pair) bool { return hasPair(b, p) })
}

// Slice is slice.
func Slice(env *eval.Env, h, keys string) string {
	var pairs []pair
	for _, key := range array.Arguments(keys) {
		if p, found := find(h, env.Encode(key.Text)); found && !key.Null {
			pairs = append(pairs, p)
		}
	}
	return build(env, pairs)
}

// Of is hstore(key, value).
func Of(env *eval.Env, key, value string, null bool) string {
	return build(env, []pair{newPair(env, key, value, null)})
}

const subscriptError = "2202E"

// FromArray is hstore of keys and values in turn, or in two columns.
func FromArray(env *eval.Env, a string) string {
	items := array.Arguments(a)
	dims, _ := array.NDims(a)
	switch columns, _ := array.Length(a, 2); {
	case dims > 2:
		panic(fault.Newf(subscriptError, "wrong number of array subscripts"))
	case dims == 2 && columns != 2:
		panic(fault.Newf(subscriptError, "array must have two columns"))
	case len(items)%2 != 0:
		panic(fault.Newf(subscriptError, "array must have even number of elements"))
	}
	var pairs []pair
	for two := range slices.Chunk(items, 2) {
		requireKey(two[0].Null)
		pairs = append(pairs, newPair(env, two[0].Text, two[1].Text, two[1].Null))
	}
	return build(env, pairs)
}

// FromArrays is hstore(keys, values).
func FromArrays(env *eval.Env, keys, values string, noValues bool) string {
	if noValues {
		values = ""
	}
	keyDims, _ := array.NDims(keys)
	valueDims, _ := array.NDims(values)
	if max(keyDims, valueDims) > 1 {
		panic(fault.Newf(subscriptError, "wrong number of array subscripts"))
	}
	keyList, valueList := array.Arguments(keys), array.Arguments(values)
	keyStart, _ := array.Lower(keys, 1)
	if valueStart, _ := array.Lower(values, 1); !noValues && (keyStart != valueStart || len(keyList) != len(valueList)) {
		panic(fault.Newf(subscriptError, "arrays must have same bounds"))
	}
	pairs := make([]pair, len(keyList))
	for i, key := range keyList {
		requireKey(key.Null)
		value := eval.Argument{Null: true}
		if !noValues {
			value = valueList[i]
		}
		pairs[i] = newPair(env, key.Text, value.Text, value.Null)
	}
	return build(env, pairs)
}

func collect(env *eval.Env, h string, keys, values bool) string {
	b := array.NewBuilder(env, text.Type)
	for _, p := range pairsOf(h) {
		if keys {
			b.Add(env.Decode(p.key), false)
		}
		if values {
			b.Add(env.Decode(p.value), p.null)
		}
	}
	return b.Finish()
}

// Keys is akeys.
func Keys(env *eval.Env, h string) string { return collect(env, h, true, false) }

// Values is avals.
func Values(env *eval.Env, h string) string { return collect(env, h, false, true) }

// ToArray is hstore_to_array.
func ToArray(env *eval.Env, h string) string { return collect(env, h, true, true) }

// ToMatrix is hstore_to_matrix.
func ToMatrix(env *eval.Env, h string) string {
	shape := arrayio.Shape{Dims: 2 * min(count(h), 1)}
	copy(shape.Lengths[:], []int32{int32(count(h)), 2})
	copy(shape.Lower[:], []int32{1, 1})
	items := array.Elements(text.Type, ToArray(env, h))
	literal := shape.AppendLiteral(nil, ',', func(dst []byte) ([]byte, bool) {
		items.Next()
		item, null := items.Value()
		return append(dst, item...), null
	})
	return array.Of(text.Type).Parse(env, string(literal), codec.NoModifier)
}

// EachKey is skeys.
func EachKey(env *eval.Env, h string) array.Iterator[string] {
	return array.Elements(text.Type, Keys(env, h))
}

// EachValue is svals.
func EachValue(env *eval.Env, h string) array.Iterator[string] {
	return array.Elements(text.Type, Values(env, h))
}

// Pairs yields the keys and values of an hstore.
type Pairs struct {
	env  *eval.Env
	h    string
	next int
}

// Each is each.
func Each(env *eval.Env, h string) Pairs { return Pairs{env: env, h: h} }

// Next moves to the next pair, and reports whether there is one.
func (it *Pairs) Next() bool {
	it.next++
	return it.next <= count(it.h)
}

// Value returns the current pair.
func (it *Pairs) Value() (key string, noKey bool, value string, null bool) {
	p := pairAt(it.h, it.next-1)
	return it.env.Decode(p.key), false, it.env.Decode(p.value), p.null
}
