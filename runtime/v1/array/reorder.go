package array

import (
	"math/rand/v2"
	"slices"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// These functions rearrange an array's items: its elements, or with several dimensions, its subarrays.

// item is the place of one among an array's elements.
type item struct{ start, end int }

// table is an array's elements, for reading in any order.
type table[T any] struct {
	values []T
	nulls  []bool
}

func tabulate[T any](env *eval.Env, element *codec.Type[T], a string) table[T] {
	it := Elements(element, a)
	env.CheckSize(it.count * int(unsafe.Sizeof(*new(T))))
	t := table[T]{make([]T, it.count), make([]bool, it.count)}
	for i := 0; it.Next(); i++ {
		t.values[i], t.nulls[i] = it.Value()
	}
	return t
}

func itemsOf(env *eval.Env, a string) []item {
	shape := shapeOf(a)
	env.CheckSize(int(shape.Lengths[0]) * int(unsafe.Sizeof(item{})))
	items, count := make([]item, shape.Lengths[0]), shape.Count()
	for i := range items {
		items[i] = item{i * (count / len(items)), (i + 1) * (count / len(items))}
	}
	return items
}

// pick returns some of a's items, numbered from lower.
func pick[T any](env *eval.Env, element *codec.Type[T], a string, items []item, lower int32) string {
	shape, t, b := shapeOf(a), tabulate(env, element, a), NewBuilder(env, element)
	for _, one := range items {
		for i := one.start; i < one.end; i++ {
			b.Add(t.values[i], t.nulls[i])
		}
	}
	shape.Lengths[0], shape.Lower[0] = int32(len(items)), lower
	return b.finish(&shape)
}

// Reverse is array_reverse.
func Reverse[T any](env *eval.Env, element *codec.Type[T], a string) string {
	items := itemsOf(env, a)
	slices.Reverse(items)
	return pick(env, element, a, items, shapeOf(a).Lower[0])
}

func shuffled(items []item) []item {
	rand.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

// Shuffle is array_shuffle.
func Shuffle[T any](env *eval.Env, element *codec.Type[T], a string) string {
	return pick(env, element, a, shuffled(itemsOf(env, a)), shapeOf(a).Lower[0])
}

// Sample is array_sample.
func Sample[T any](env *eval.Env, element *codec.Type[T], a string, n int32) string {
	items := itemsOf(env, a)
	if n < 0 || int(n) > len(items) {
		panic(fault.Newf(fault.InvalidParameter, "sample size must be between 0 and %d", len(items)))
	}
	return pick(env, element, a, shuffled(items)[:n], 1)
}

// Trim is trim_array.
func Trim[T any](env *eval.Env, element *codec.Type[T], a string, n int32) string {
	shape := shapeOf(a)
	if n < 0 || n > shape.Lengths[0] {
		panic(fault.Newf(subscriptError, "number of elements to trim must be between 0 and %d", shape.Lengths[0]))
	}
	if n == shape.Lengths[0] {
		return FromPacked(env, element, "")
	}
	return Slice(env, element, a, shape.Lower[0], shape.Lower[0]+shape.Lengths[0]-1-n)
}

// Order returns, for Permute, the offsets of an array's items as array_sort would arrange them.
func Order[T any](env *eval.Env, element *codec.Type[T], a string, descending, nullsFirst bool) string {
	items, t, b := itemsOf(env, a), tabulate(env, element, a), NewBuilder(env, arith.Int4Type)
	if len(items) > 1 && element.Compare == nil {
		panic(fault.Newf("42883", "could not identify a comparison function for type %s", element.Name))
	}
	direction, nulls := sign(descending), 1
	if shapeOf(a).Dims == 1 { // within a subarray, NULLs are always the greatest
		nulls = sign(nullsFirst != descending)
	}
	slices.SortStableFunc(items, func(x, y item) (order int) {
		for i, j := x.start, y.start; i < x.end && order == 0; i, j = i+1, j+1 {
			if t.nulls[i] != t.nulls[j] {
				order = nulls * sign(t.nulls[j])
			} else if !t.nulls[i] {
				order = element.Compare(t.values[i], t.values[j])
			}
		}
		return direction * order
	})
	for _, one := range items {
		b.Add(int32(one.start/(one.end-one.start)), false)
	}
	return b.Finish()
}

func sign(negative bool) int {
	if negative {
		return -1
	}
	return 1
}

// Permute arranges an array's items by the Order of it, or of its sort keys.
func Permute[T any](env *eval.Env, element *codec.Type[T], a, order string) string {
	items, arranged := itemsOf(env, a), []item(nil)
	for it := Elements(arith.Int4Type, order); it.Next(); {
		offset, _ := it.Value()
		arranged = append(arranged, items[offset])
	}
	return pick(env, element, a, arranged, shapeOf(a).Lower[0])
}
