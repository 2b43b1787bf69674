package jsonb

import (
	"cmp"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

// rank orders values of different kinds.
var rank = [...]uint8{nullKind: 0, stringKind: 1, numberKind: 2, falseKind: 3, trueKind: 4, arrayKind: 5, objectKind: 6}

// CompareCollated orders values as the server does: with their strings in the
// database's default collation, which c must be.
func CompareCollated(env *eval.Env, c *text.Collator, a, b string) int {
	return compare(func(x, y string) int { return c.Compare(env.Decode(x), env.Decode(y)) }, outer(a), outer(b), 0)
}

// RequireBytewise raises an error unless the default collation, which c must
// be, lets Type.Compare stand for CompareCollated. Sorts have no collator.
func RequireBytewise(c *text.Collator) {
	if c.Compare("B", "a") > 0 {
		panic(fault.Newf(fault.FeatureNotSupported, "sorting jsonb under a language collation is not supported: sort by a field's text"))
	}
}

func compare(order func(x, y string) int, a, b node, depth int) int {
	switch {
	case a.kind != b.kind:
		return cmp.Compare(rank[a.kind], rank[b.kind])
	case a.kind == stringKind:
		return order(a.data, b.data)
	case a.kind == numberKind:
		return numeric.Type.Compare(a.number(), b.number())
	case !a.isContainer():
		return 0
	}
	checkDepth(depth)
	x, y := a.open(), b.open()
	switch {
	case x.count != y.count: // even for a wrapper, so [] sorts before every scalar
		return cmp.Compare(x.count, y.count)
	case x.wrapper && !y.wrapper:
		return -1
	case y.wrapper && !x.wrapper:
		return 1
	}
	xFirst, yFirst := x.from(0), y.from(0)
	var xValues, yValues walker
	if a.kind == objectKind {
		xValues, yValues = x.from(x.count), y.from(y.count)
	}
	for range x.count {
		result := compare(order, xFirst.next(), yFirst.next(), depth+1)
		if result == 0 && a.kind == objectKind {
			result = compare(order, xValues.next(), yValues.next(), depth+1)
		}
		if result != 0 {
			return result
		}
	}
	return 0
}

func (n node) hash(depth int) uint64 {
	switch {
	case n.kind == numberKind:
		return numeric.Type.Hash(n.number())
	case !n.isContainer():
		return hashing.Combine(hashing.String(n.data), uint64(n.kind))
	}
	checkDepth(depth)
	c := n.open()
	h, children := hashing.Word(uint64(n.kind)), c.from(0)
	for range len(c.entries) / wordSize {
		h = hashing.Combine(h, children.next().hash(depth+1))
	}
	return h
}

// Contains is a @> b. At the top level only, an array contains its own scalars.
func Contains(a, b string) bool {
	x, y := outer(a), outer(b)
	return (!x.open().wrapper || y.open().wrapper) && x.contains(y, 0)
}

// ContainedBy is a <@ b.
func ContainedBy(a, b string) bool { return Contains(b, a) }

func (n node) contains(part node, depth int) bool {
	if n.kind != part.kind || !n.isContainer() {
		return compare(strings.Compare, n, part, depth) == 0
	}
	checkDepth(depth)
	c := part.open()
	first := c.from(0)
	if n.kind == arrayKind {
		for range c.count {
			if !n.hasElement(first.next(), depth) {
				return false
			}
		}
		return true
	}
	values := c.from(c.count)
	for range c.count {
		if value, found := n.field(first.next().data); !found || !value.contains(values.next(), depth+1) {
			return false
		}
	}
	return true
}

// hasElement reports whether some element of an array contains part.
func (n node) hasElement(part node, depth int) bool {
	c := n.open()
	elements := c.from(0)
	for range c.count {
		if elements.next().contains(part, depth+1) {
			return true
		}
	}
	return false
}
