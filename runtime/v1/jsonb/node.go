// Package jsonb implements jsonb and json.
//
// A json value is its text. A jsonb value is a string in PostgreSQL's on-disk
// layout, read in place. Its strings stay in the database's encoding, as the
// order of an object's keys depends on their stored length.
//
// Like everything under runtime/v1, it is for generated code only.
package jsonb

import (
	"cmp"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
)

// A container is a header word, an entry word for each child, and the
// children's data. An object's children are its keys, and then its values.
const (
	sizeMask = 1<<28 - 1 // a header's count, or an entry's length

	scalarFlag = 1 << 28 // an array that only wraps a top-level scalar
	objectFlag = 1 << 29
	arrayFlag  = 1 << 30

	typeShift    = 28
	offsetFlag   = 1 << 31 // the entry has its end offset in place of its length
	offsetStride = 32

	wordSize = 4
	maxDepth = 10000
)

// kind is a JSON type. The scalars are numbered as their entries are.
type kind uint8

const (
	stringKind kind = iota
	numberKind
	falseKind
	trueKind
	nullKind
	arrayKind // in an entry, any container
	objectKind
)

var (
	kindNames = [...]string{"string", "number", "boolean", "boolean", "null", "array", "object"}
	literals  = [...]string{falseKind: "false", trueKind: "true", nullKind: "null"}

	errDamaged = &fault.Error{Code: fault.DataCorrupted, Message: "stored jsonb is damaged"}
	errTooDeep = &fault.Error{Code: "54001", Message: "stack depth limit exceeded"}
)

func checkDepth(depth int) {
	if depth > maxDepth {
		panic(errTooDeep)
	}
}

// node is one JSON value: a string's bytes, a numeric's payload or a container.
type node struct {
	kind kind
	data string
}

func (n node) isContainer() bool { return n.kind >= arrayKind }

func (n node) number() numeric.Value { return numeric.Type.Load(stored.Env, n.data) }

// outer returns a whole value as a container, which for a scalar is its wrapper.
func outer(v string) node {
	if len(v) >= wordSize {
		switch header := stored.Word(v, 0); {
		case header&^sizeMask == objectFlag:
			return node{objectKind, v}
		case header&^sizeMask == arrayFlag, header == arrayFlag|scalarFlag|1:
			return node{arrayKind, v}
		}
	}
	panic(errDamaged)
}

// root returns a whole value, unwrapped.
func root(v string) node {
	n := outer(v)
	if c := n.open(); c.wrapper {
		return c.child(0)
	}
	return n
}

type container struct {
	entries, data string
	count         int // of elements or pairs
	wrapper       bool
}

func (n node) open() container {
	header := stored.Word(n.data, 0)
	count := int(header & sizeMask)
	end := wordSize + wordSize*count
	if n.kind == objectKind {
		end += wordSize * count
	}
	if end > len(n.data) {
		panic(errDamaged)
	}
	return container{n.data[wordSize:end], n.data[end:], count, header&scalarFlag != 0}
}

// bounds returns where the data of child i lies.
func (c *container) bounds(i int) (start, end int) {
	for j := i - 1; j >= 0; j-- {
		entry := stored.Word(c.entries, wordSize*j)
		start += int(entry & sizeMask)
		if entry&offsetFlag != 0 {
			break
		}
	}
	return start, c.end(i, start)
}

func (c *container) end(i, start int) int {
	entry := stored.Word(c.entries, wordSize*i)
	end := int(entry & sizeMask)
	if entry&offsetFlag == 0 {
		end += start
	}
	if end < start || end > len(c.data) {
		panic(errDamaged)
	}
	return end
}

func (c *container) child(i int) node {
	start, end := c.bounds(i)
	return c.decode(i, start, end)
}

func (c *container) decode(i, start, end int) node {
	k := kind(stored.Word(c.entries, wordSize*i) >> typeShift & 7)
	aligned := c.data[min(stored.Align(start, wordSize), end):end]
	switch k {
	case stringKind:
		return node{k, c.data[start:end]}
	case falseKind, trueKind, nullKind:
		return node{kind: k}
	case numberKind:
		if payload, size := stored.Varlena(aligned); size > 0 {
			return node{k, payload}
		}
	case arrayKind:
		return outer(aligned)
	}
	panic(errDamaged)
}

// walker reads consecutive children. They cannot overlap, so a walk of
// damaged bytes is still linear.
type walker struct {
	container
	index, offset int
}

func (c *container) from(i int) walker {
	w := walker{container: *c, index: i}
	for j := range i {
		w.offset = c.end(j, w.offset)
	}
	return w
}

func (w *walker) next() node {
	i, start := w.index, w.offset
	w.index, w.offset = i+1, w.end(i, start)
	return w.decode(i, start, w.offset)
}

// compareKeys is the order of an object's keys: shorter first.
func compareKeys(a, b string) int {
	if len(a) != len(b) {
		return cmp.Compare(len(a), len(b))
	}
	return strings.Compare(a, b)
}

func (n node) field(key string) (_ node, found bool) {
	if n.kind != objectKind {
		return node{}, false
	}
	c := n.open()
	for low, high := 0, c.count; low < high; {
		middle := (low + high) / 2
		start, end := c.bounds(middle)
		switch order := compareKeys(c.data[start:end], key); {
		case order == 0:
			return c.child(c.count + middle), true
		case order < 0:
			low = middle + 1
		default:
			high = middle
		}
	}
	return node{}, false
}

// element counts from the end if i is negative.
func (n node) element(i int) (_ node, found bool) {
	if n.kind != arrayKind {
		return node{}, false
	}
	c := n.open()
	if i < 0 {
		i += c.count
	}
	if i < 0 || i >= c.count {
		return node{}, false
	}
	return c.child(i), true
}
