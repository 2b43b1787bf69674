// Package jsontree reads and builds JSON values: jsonb in its stored layout, and json as tokens.
package jsontree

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

// Kind is a JSON type. The scalars are numbered as their entries are.
type Kind uint8

// The kinds.
const (
	String Kind = iota
	Number
	False
	True
	Null
	Array // in an entry, any container
	Object
)

var (
	kindNames = [...]string{"string", "number", "boolean", "boolean", "null", "array", "object"}
	literals  = [...]string{False: "false", True: "true", Null: "null"}

	errDamaged = &fault.Error{Code: fault.DataCorrupted, Message: "stored jsonb is damaged"}
	errTooDeep = &fault.Error{Code: "54001", Message: "stack depth limit exceeded"}
)

// String is what jsonb_typeof gives.
func (k Kind) String() string { return kindNames[k] }

// CheckDepth raises an error if values are nested too deep.
func CheckDepth(depth int) {
	if depth > maxDepth {
		panic(errTooDeep)
	}
}

// Node is one JSON value: a string's bytes, a numeric's payload or a container.
type Node struct {
	Kind Kind
	Data string
}

// IsContainer reports whether n is an array or an object.
func (n Node) IsContainer() bool { return n.Kind >= Array }

// Number returns the value of a number.
func (n Node) Number() numeric.Value { return numeric.Type.Load(stored.Env, n.Data) }

// Outer returns a whole value as a container, which for a scalar is its wrapper.
func Outer(v string) Node {
	if len(v) >= wordSize {
		switch header := stored.Word(v, 0); {
		case header&^sizeMask == objectFlag:
			return Node{Object, v}
		case header&^sizeMask == arrayFlag, header == arrayFlag|scalarFlag|1:
			return Node{Array, v}
		}
	}
	panic(errDamaged)
}

// Root returns a whole value, unwrapped.
func Root(v string) Node {
	n := Outer(v)
	if c := n.Open(); c.Wrapper {
		return c.child(0)
	}
	return n
}

// Container is an array or an object, with its header read.
type Container struct {
	entries, data string
	Count         int  // of elements or pairs
	Wrapper       bool // an array that stands for a scalar
}

// Open reads the header of a container.
func (n Node) Open() Container {
	header := stored.Word(n.Data, 0)
	count := int(header & sizeMask)
	end := wordSize + wordSize*count
	if n.Kind == Object {
		end += wordSize * count
	}
	if end > len(n.Data) {
		panic(errDamaged)
	}
	return Container{n.Data[wordSize:end], n.Data[end:], count, header&scalarFlag != 0}
}

// bounds returns where the data of child i lies.
func (c *Container) bounds(i int) (start, end int) {
	for j := i - 1; j >= 0; j-- {
		entry := stored.Word(c.entries, wordSize*j)
		start += int(entry & sizeMask)
		if entry&offsetFlag != 0 {
			break
		}
	}
	return start, c.end(i, start)
}

func (c *Container) end(i, start int) int {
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

func (c *Container) child(i int) Node {
	start, end := c.bounds(i)
	return c.decode(i, start, end)
}

func (c *Container) decode(i, start, end int) Node {
	k := Kind(stored.Word(c.entries, wordSize*i) >> typeShift & 7)
	aligned := c.data[min(stored.Align(start, wordSize), end):end]
	switch k {
	case String:
		return Node{k, c.data[start:end]}
	case False, True, Null:
		return Node{Kind: k}
	case Number:
		if payload, size := stored.Varlena(aligned); size > 0 {
			return Node{k, payload}
		}
	case Array:
		return Outer(aligned)
	}
	panic(errDamaged)
}

// Walker reads consecutive children. They cannot overlap, so a walk of
// damaged bytes is still linear.
type Walker struct {
	Container
	index, offset int
}

// From returns a Walker that starts at child i.
func (c *Container) From(i int) Walker {
	w := Walker{Container: *c, index: i}
	for j := range i {
		w.offset = c.end(j, w.offset)
	}
	return w
}

// Next returns the next child.
func (w *Walker) Next() Node {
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

// Elements yields those of an array.
func (n Node) Elements(yield func(Node) bool) {
	c := n.Open()
	for w := c.From(0); w.index < c.Count; {
		if !yield(w.Next()) {
			return
		}
	}
}

// Members yields the keys and values of an object.
func (n Node) Members(yield func(key, value Node) bool) {
	c := n.Open()
	for keys, values := c.From(0), c.From(c.Count); keys.index < c.Count; {
		if !yield(keys.Next(), values.Next()) {
			return
		}
	}
}

// Field returns the value that an object has for a key, which is in the database's encoding.
func (n Node) Field(key string) (_ Node, found bool) {
	if n.Kind != Object {
		return Node{}, false
	}
	c := n.Open()
	for low, high := 0, c.Count; low < high; {
		middle := (low + high) / 2
		start, end := c.bounds(middle)
		switch order := compareKeys(c.data[start:end], key); {
		case order == 0:
			return c.child(c.Count + middle), true
		case order < 0:
			low = middle + 1
		default:
			high = middle
		}
	}
	return Node{}, false
}

// Element returns an element of an array. It counts from the end if i is negative.
func (n Node) Element(i int) (_ Node, found bool) {
	if n.Kind != Array {
		return Node{}, false
	}
	c := n.Open()
	if i < 0 {
		i += c.Count
	}
	if i < 0 || i >= c.Count {
		return Node{}, false
	}
	return c.child(i), true
}
