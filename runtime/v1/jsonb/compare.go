package jsonb

import (
	"cmp"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/internal/jsontree"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

// rank orders values of different kinds.
var rank = [...]uint8{jsontree.Null: 0, jsontree.String: 1, jsontree.Number: 2, jsontree.False: 3, jsontree.True: 4, jsontree.Array: 5, jsontree.Object: 6}

// CompareCollated orders values as the server does: with their strings in the
// database's default collation, which c must be.
func CompareCollated(env *eval.Env, c *text.Collator, a, b string) int {
	return compare(func(x, y string) int { return c.Compare(env.Decode(x), env.Decode(y)) }, jsontree.Outer(a), jsontree.Outer(b), 0)
}

// RequireBytewise raises an error unless the default collation, which c must
// be, lets Type.Compare stand for CompareCollated. Sorts have no collator.
func RequireBytewise(c *text.Collator) {
	if c.Compare("B", "a") > 0 {
		panic(fault.Newf(fault.FeatureNotSupported, "sorting jsonb under a language collation is not supported: sort by a field's text"))
	}
}

func compare(order func(x, y string) int, a, b jsontree.Node, depth int) int {
	switch {
	case a.Kind != b.Kind:
		return cmp.Compare(rank[a.Kind], rank[b.Kind])
	case a.Kind == jsontree.String:
		return order(a.Data, b.Data)
	case a.Kind == jsontree.Number:
		return numeric.Type.Compare(a.Number(), b.Number())
	case !a.IsContainer():
		return 0
	}
	jsontree.CheckDepth(depth)
	x, y := a.Open(), b.Open()
	switch {
	case x.Count != y.Count: // even for a wrapper, so [] sorts before every scalar
		return cmp.Compare(x.Count, y.Count)
	case x.Wrapper && !y.Wrapper:
		return -1
	case y.Wrapper && !x.Wrapper:
		return 1
	}
	xFirst, yFirst := x.From(0), y.From(0)
	var xValues, yValues jsontree.Walker
	if a.Kind == jsontree.Object {
		xValues, yValues = x.From(x.Count), y.From(y.Count)
	}
	for range x.Count {
		result := compare(order, xFirst.Next(), yFirst.Next(), depth+1)
		if result == 0 && a.Kind == jsontree.Object {
			result = compare(order, xValues.Next(), yValues.Next(), depth+1)
		}
		if result != 0 {
			return result
		}
	}
	return 0
}

func hash(n jsontree.Node, depth int) uint64 {
	switch {
	case n.Kind == jsontree.Number:
		return numeric.Type.Hash(n.Number())
	case !n.IsContainer():
		return hashing.Combine(hashing.String(n.Data), uint64(n.Kind))
	}
	jsontree.CheckDepth(depth)
	c := n.Open()
	h, children := hashing.Word(uint64(n.Kind)), c.From(0)
	count := c.Count
	if n.Kind == jsontree.Object {
		count *= 2
	}
	for range count {
		h = hashing.Combine(h, hash(children.Next(), depth+1))
	}
	return h
}

// Contains is a @> b. At the top level only, an array contains its own scalars.
func Contains(a, b string) bool {
	x, y := jsontree.Outer(a), jsontree.Outer(b)
	return (!x.Open().Wrapper || y.Open().Wrapper) && contains(x, y, 0)
}

// ContainedBy is a <@ b.
func ContainedBy(a, b string) bool { return Contains(b, a) }

func contains(n, part jsontree.Node, depth int) bool {
	if n.Kind != part.Kind || !n.IsContainer() {
		return compare(strings.Compare, n, part, depth) == 0
	}
	jsontree.CheckDepth(depth)
	c := part.Open()
	first := c.From(0)
	if n.Kind == jsontree.Array {
		for range c.Count {
			if !hasElement(n, first.Next(), depth) {
				return false
			}
		}
		return true
	}
	values := c.From(c.Count)
	for range c.Count {
		if value, found := n.Field(first.Next().Data); !found || !contains(value, values.Next(), depth+1) {
			return false
		}
	}
	return true
}

// hasElement reports whether some element of an array contains part.
func hasElement(n, part jsontree.Node, depth int) bool {
	c := n.Open()
	elements := c.From(0)
	for range c.Count {
		if contains(elements.Next(), part, depth+1) {
			return true
		}
	}
	return false
}
