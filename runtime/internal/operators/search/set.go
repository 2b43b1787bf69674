// Package search finds values in a fixed set: an IN list, or the values that
// partitions are pruned by. One lookup hides the three ways of searching.
package search

import (
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
)

// Method is a way of searching. It affects speed only.
type Method uint8

// The methods.
const (
	Linear Method = iota
	Binary
	Hashed
)

// equality says what makes two values equal.
type equality uint8

const (
	byCompare equality = iota
	byInteger
	byBytes
)

// Set is a set of values. After Seal any goroutine may search it.
type Set[T any] struct {
	typ      *codec.Type[T]
	method   Method
	equality equality
	hasNull  bool
	values   []T

	// Values that are equal only if their bits are need no call to compare.
	integers []int64
	strings  []string
	slots    slots
}

// NewSet returns an empty set of a type that has equality.
func NewSet[T any](typ *codec.Type[T], method Method) *Set[T] {
	s := &Set[T]{typ: typ, method: method}
	switch reflect.TypeFor[T]().Kind() {
	case reflect.Int16, reflect.Int32, reflect.Int64, reflect.Uint32:
		s.equality = byInteger
	case reflect.String:
		if slices.Contains([]string{"text", "varchar", "name", "bytea"}, typ.Name) {
			s.equality = byBytes
		}
	}
	return s
}

// SetOf returns a sealed set that takes over some values.
func SetOf[T any](typ *codec.Type[T], values []T) *Set[T] {
	s := NewSet(typ, Binary)
	s.values = values
	s.Seal()
	return s
}

// Add adds a copy of v, or NULL.
func (s *Set[T]) Add(v T, null bool) {
	if null {
		s.hasNull = true
		return
	}
	if text, ok := any(&v).(*string); ok {
		*text = strings.Clone(*text)
	}
	s.values = append(s.values, v)
}

// Seal ends the adding.
func (s *Set[T]) Seal() {
	slices.SortFunc(s.values, s.typ.Compare)
	s.values = slices.CompactFunc(s.values, func(a, b T) bool { return s.typ.Compare(a, b) == 0 })
	hash := func(i int) uint64 { return s.typ.Hash(s.values[i]) }
	switch s.equality {
	case byInteger:
		s.integers = sortedKeys(s.values, asInteger)
		hash = func(i int) uint64 { return hashing.Word(uint64(s.integers[i])) }
	case byBytes:
		s.strings = sortedKeys(s.values, asString)
		hash = func(i int) uint64 { return hashing.String(s.strings[i]) }
	}
	if s.method == Hashed {
		s.slots = newSlots(len(s.values), hash)
	}
}

// Contains reports whether v is in the set.
func (s *Set[T]) Contains(v T) bool {
	switch s.equality {
	case byInteger:
		return find(s.method, s.integers, s.slots, asInteger(v), func(key int64) uint64 { return hashing.Word(uint64(key)) })
	case byBytes:
		return find(s.method, s.strings, s.slots, asString(v), hashing.String)
	}
	equal := func(member T) bool { return s.typ.Compare(member, v) == 0 }
	switch s.method {
	case Linear:
		return slices.ContainsFunc(s.values, equal)
	case Binary:
		_, found := slices.BinarySearchFunc(s.values, v, s.typ.Compare)
		return found
	}
	return s.slots.any(s.typ.Hash(v), func(i uint32) bool { return equal(s.values[i]) })
}

// HasNull reports whether NULL was added.
func (s *Set[T]) HasNull() bool { return s.hasNull }

// Members returns the type of a sealed set, and its values in order.
func Members[T any](s *Set[T]) (*codec.Type[T], []T) { return s.typ, s.values }

func asInteger[T any](v T) int64 {
	switch unsafe.Sizeof(v) {
	case 2:
		return int64(*(*int16)(unsafe.Pointer(&v)))
	case 4:
		return int64(*(*int32)(unsafe.Pointer(&v)))
	}
	return *(*int64)(unsafe.Pointer(&v))
}

func asString[T any](v T) string { return *(*string)(unsafe.Pointer(&v)) }
