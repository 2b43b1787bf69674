// Package recent keeps what was lately compiled from short texts, such as a pattern that a query computes for each row.
package recent

import (
	"hash/maphash"
	"strings"
	"sync/atomic"
)

// These bound a cache's memory, which no budget counts.
const (
	sets    = 64
	maxText = 160
)

var seed = maphash.MakeSeed()

type entry[V any] struct {
	text  string
	value V
}

// Cache is shared by all goroutines, and a hit writes nothing. Its zero value is empty.
type Cache[V any] struct {
	sets [sets][4]atomic.Pointer[entry[V]] // the newest of each set is first
}

// Get returns compile(text), which must depend on nothing else and never change.
func (c *Cache[V]) Get(text string, compile func(string) V) *V {
	if len(text) > maxText {
		return new(compile(text))
	}
	set := &c.sets[maphash.String(seed, text)%sets]
	for i := range set {
		if e := set[i].Load(); e != nil && e.text == text {
			return &e.value
		}
	}
	text = strings.Clone(text) // it may point into a buffer that is about to be reused
	newest := &entry[V]{text, compile(text)}
	for i, e := 0, newest; i < len(set) && e != nil; i++ {
		e = set[i].Swap(e)
	}
	return &newest.value
}
