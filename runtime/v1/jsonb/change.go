package jsonb

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/numtext"
	"github.com/pgspecialize/specialize/runtime/v1/array"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/internal/jsontree"
)

var errSubscripts = &fault.Error{Code: "2202E", Message: "wrong number of array subscripts"}

// Concat is a || b: two objects are merged, and anything else joins into an array.
func Concat(env *eval.Env, a, b string) string { return jsontree.Concat(env, a, b) }

// addChildren copies a container's elements or members. drops sees each element or key, with its position.
func addChildren(b jsontree.Builder, n jsontree.Node, drops func(int, jsontree.Node) bool) {
	if n.Kind == jsontree.Object {
		for key, value := range n.Members {
			if !drops(0, key) {
				b.Add(key, value)
			}
		}
		return
	}
	i := 0
	for element := range n.Elements {
		if !drops(i, element) {
			b.Add(element)
		}
		i++
	}
}

func without(env *eval.Env, n jsontree.Node, drops func(int, jsontree.Node) bool) string {
	if !n.IsContainer() {
		panic(fault.Newf(fault.InvalidParameter, "cannot delete from scalar"))
	}
	b := jsontree.NewBuilder(env)
	at := b.Open(n.Kind)
	addChildren(b, n, drops)
	b.Close(at)
	return b.Finish()
}

// DeleteKey is v - key.
func DeleteKey(env *eval.Env, v, key string) string {
	unwanted := jsontree.StringOf(env, key)
	return without(env, jsontree.Root(v), func(_ int, n jsontree.Node) bool { return n == unwanted })
}

// DeleteKeys is v - keys.
func DeleteKeys(env *eval.Env, v, keys string) string {
	unwanted := list(keys)
	return without(env, jsontree.Root(v), func(_ int, n jsontree.Node) bool {
		return slices.ContainsFunc(unwanted, func(key eval.Argument) bool { return !key.Null && n == jsontree.StringOf(env, key.Text) })
	})
}

// DeleteElement is v - index.
func DeleteElement(env *eval.Env, v string, index int32) string {
	n := jsontree.Root(v)
	if n.Kind == jsontree.Object {
		panic(fault.Newf(fault.InvalidParameter, "cannot delete from object using integer index"))
	}
	if index < 0 && n.IsContainer() {
		index += int32(n.Open().Count)
	}
	return without(env, n, func(i int, _ jsontree.Node) bool { return i == int(index) })
}

// list returns the elements of a text array of at most one dimension.
func list(a string) []eval.Argument {
	if dims, _ := array.NDims(a); dims > 1 {
		panic(errSubscripts)
	}
	return array.Arguments(a)
}

// action is what a change does at the end of its path. Those from create on add what is missing.
type action uint8

const (
	remove action = iota
	replace
	create
	insertBefore
	insertAfter
)

// DeletePath is v #- path.
func DeletePath(env *eval.Env, v, path string) string {
	return apply(env, v, path, remove, jsontree.Node{})
}

// Set is jsonb_set.
func Set(env *eval.Env, v, path, value string, createMissing bool) string {
	if createMissing {
		return apply(env, v, path, create, jsontree.Root(value))
	}
	return apply(env, v, path, replace, jsontree.Root(value))
}

// SetLax is jsonb_set_lax.
func SetLax(env *eval.Env, v, path, value string, noValue, createMissing bool, treatment string, noTreatment bool) string {
	switch {
	case noTreatment:
	case !noValue:
		return Set(env, v, path, value, createMissing)
	case treatment == "use_json_null":
		return Set(env, v, path, jsontree.Node{Kind: jsontree.Null}.Value(env), createMissing)
	case treatment == "delete_key":
		return DeletePath(env, v, path)
	case treatment == "return_target":
		return v
	case treatment == "raise_exception":
		panic(fault.Newf(nullNotAllowed, "JSON value must not be null"))
	}
	panic(fault.Newf(fault.InvalidParameter, `null_value_treatment must be "delete_key", "return_target", "use_json_null", or "raise_exception"`))
}

// Insert is jsonb_insert.
func Insert(env *eval.Env, v, path, value string, after bool) string {
	if after {
		return apply(env, v, path, insertAfter, jsontree.Root(value))
	}
	return apply(env, v, path, insertBefore, jsontree.Root(value))
}

// change copies a value, and acts on the part that a path leads to.
type change struct {
	jsontree.Builder
	env    *eval.Env
	path   []eval.Argument
	action action
	value  jsontree.Node
}

func apply(env *eval.Env, v, path string, a action, value jsontree.Node) string {
	n, steps := jsontree.Root(v), list(path)
	switch {
	case !n.IsContainer() && a == remove:
		panic(fault.Newf(fault.InvalidParameter, "cannot delete path in scalar"))
	case !n.IsContainer():
		panic(fault.Newf(fault.InvalidParameter, "cannot set path in scalar"))
	case len(steps) == 0, n.Open().Count == 0 && a < create:
		return v
	}
	c := change{jsontree.NewBuilder(env), env, steps, a, value}
	c.visit(n, 0)
	return c.Finish()
}

func (c *change) visit(n jsontree.Node, level int) {
	jsontree.CheckDepth(level)
	if c.path[level].Null {
		panic(fault.Newf(nullNotAllowed, "path element at position %d is null", level+1))
	}
	if !n.IsContainer() {
		c.Add(n)
		return
	}
	at := c.Open(n.Kind)
	if n.Kind == jsontree.Object {
		c.visitObject(n, level)
	} else {
		c.visitArray(n, level)
	}
	c.Close(at)
}

func (c *change) visitObject(n jsontree.Node, level int) {
	key, last := jsontree.StringOf(c.env, c.path[level].Text), level == len(c.path)-1
	addChildren(c.Builder, n, func(_ int, other jsontree.Node) bool { return other == key })
	switch old, found := n.Field(key.Data); {
	case found && !last:
		c.Add(key)
		c.visit(old, level+1)
	case found && c.action >= insertBefore:
		panic(fault.Newf(fault.InvalidParameter, "cannot replace existing key"))
	case found && c.action == replace, last && c.action >= create:
		c.Add(key, c.value)
	}
}

func (c *change) visitArray(n jsontree.Node, level int) {
	step, last, count := c.path[level].Text, level == len(c.path)-1, n.Open().Count
	parsed, err := strconv.ParseInt(strings.TrimLeft(step, numtext.Spaces), 10, 32)
	if err != nil {
		panic(fault.Newf(fault.InvalidText, `path element at position %d is not an integer: "%s"`, level+1, step))
	}
	index, adds := int(parsed), last && c.action >= create
	if index < 0 {
		index += count
	}
	if index < 0 && adds {
		c.Add(c.value)
	}
	i := 0
	for element := range n.Elements {
		switch {
		case i != index:
			c.Add(element)
		case !last:
			c.visit(element, level+1)
		case c.action == insertBefore:
			c.Add(c.value, element)
		case c.action == insertAfter:
			c.Add(element, c.value)
		case c.action != remove:
			c.Add(c.value)
		}
		i++
	}
	if index >= count && adds {
		c.Add(c.value)
	}
}

// StripNulls is jsonb_strip_nulls.
func StripNulls(env *eval.Env, v string, inArrays bool) string {
	b := jsontree.NewBuilder(env)
	addStripped(b, jsontree.Root(v), inArrays, 0)
	return b.Finish()
}

func addStripped(b jsontree.Builder, n jsontree.Node, inArrays bool, depth int) {
	if !n.IsContainer() {
		b.Add(n)
		return
	}
	jsontree.CheckDepth(depth)
	defer b.Close(b.Open(n.Kind))
	if n.Kind == jsontree.Object {
		for key, value := range n.Members {
			if value.Kind != jsontree.Null {
				b.Add(key)
				addStripped(b, value, inArrays, depth+1)
			}
		}
		return
	}
	for element := range n.Elements {
		if element.Kind != jsontree.Null || !inArrays {
			addStripped(b, element, inArrays, depth+1)
		}
	}
}
