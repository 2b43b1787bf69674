package jsonb

import (
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/internal/jsontree"
)

// cursor steps through the elements or members of a container of json or jsonb.
type cursor struct {
	env              *eval.Env
	isObject, asText bool

	keys, values jsontree.Walker // of jsonb
	left         int

	text document // of json
	next int

	key, value string
	null       bool
}

func overStored(env *eval.Env, n jsontree.Node, asText bool) cursor {
	container := n.Open()
	c := cursor{env: env, isObject: n.Kind == jsontree.Object, asText: asText, values: container.From(0), left: container.Count}
	if c.isObject {
		c.keys, c.values = c.values, container.From(container.Count)
	}
	return c
}

func overText(d document, asText bool) cursor {
	return cursor{text: d, next: 1, isObject: d.Tokens[0].Kind == jsontree.Object, asText: asText}
}

// Next moves to the next row, and reports whether there is one.
func (c *cursor) Next() bool {
	if c.text.Document != nil {
		return c.nextToken()
	}
	c.left--
	if c.left < 0 {
		return false
	}
	if c.isObject {
		c.key = c.env.Decode(c.keys.Next().Data)
	}
	if c.asText {
		c.value, c.null = asText(c.env, c.values.Next(), true)
	} else {
		c.value = c.values.Next().Value(c.env)
	}
	return true
}

func (c *cursor) nextToken() bool {
	if c.next == len(c.text.Tokens) {
		c.text.Release()
		c.text.Document = nil
		return false
	}
	if c.isObject {
		c.key = c.text.Tokens[c.next].Text
		c.next++
	}
	t := &c.text.Tokens[c.next]
	c.value, c.null, c.next = t.Raw, c.asText && t.Kind == jsontree.Null, t.After
	if c.asText && t.Kind == jsontree.String {
		c.value = t.Text
	}
	return true
}

// Elements is the rows of json_array_elements and its kin.
type Elements struct{ cursor }

// Value returns the current element.
func (e *Elements) Value() (_ string, null bool) { return e.value, e.null }

// Keys is the rows of json_object_keys and jsonb_object_keys.
type Keys struct{ cursor }

// Value returns the current key.
func (k *Keys) Value() string { return k.key }

// Members is the rows of json_each and its kin.
type Members struct{ cursor }

// Value returns the current member.
func (m *Members) Value() (key string, noKey bool, value string, null bool) {
	return m.key, false, m.value, m.null
}

// requireKind raises one message for the other kind of container, and another for a scalar.
func requireKind(got, want jsontree.Kind, prefix, container, scalar string) {
	switch {
	case got < jsontree.Array:
		panic(fault.Newf(fault.InvalidParameter, "%s%s", prefix, scalar))
	case got != want:
		panic(fault.Newf(fault.InvalidParameter, "%s%s", prefix, container))
	}
}

// ArrayElements is jsonb_array_elements.
func ArrayElements(env *eval.Env, v string) Elements {
	n := jsontree.Root(v)
	requireKind(n.Kind, jsontree.Array, "cannot extract elements from ", "an object", "a scalar")
	return Elements{overStored(env, n, false)}
}

// ArrayTexts is jsonb_array_elements_text.
func ArrayTexts(env *eval.Env, v string) Elements {
	e := ArrayElements(env, v)
	e.asText = true
	return e
}

// JSONArrayElements is json_array_elements.
func JSONArrayElements(v string) Elements {
	d := parse(nil, v)
	requireKind(d.Tokens[0].Kind, jsontree.Array, "cannot call json_array_elements on ", "a non-array", "a scalar")
	return Elements{overText(d, false)}
}

// JSONArrayTexts is json_array_elements_text.
func JSONArrayTexts(env *eval.Env, v string) Elements {
	d := parse(env, v)
	requireKind(d.Tokens[0].Kind, jsontree.Array, "cannot call json_array_elements_text on ", "a non-array", "a scalar")
	return Elements{overText(d, true)}
}

// ObjectKeys is jsonb_object_keys.
func ObjectKeys(env *eval.Env, v string) Keys {
	n := jsontree.Root(v)
	requireKind(n.Kind, jsontree.Object, "cannot call jsonb_object_keys on ", "an array", "a scalar")
	return Keys{overStored(env, n, false)}
}

// JSONObjectKeys is json_object_keys.
func JSONObjectKeys(env *eval.Env, v string) Keys {
	d := parse(env, v)
	requireKind(d.Tokens[0].Kind, jsontree.Object, "cannot call json_object_keys on ", "an array", "a scalar")
	return Keys{overText(d, false)}
}

// Each is jsonb_each.
func Each(env *eval.Env, v string) Members {
	n := jsontree.Root(v)
	requireKind(n.Kind, jsontree.Object, "cannot call jsonb_each on ", "a non-object", "a non-object")
	return Members{overStored(env, n, false)}
}

// EachText is jsonb_each_text.
func EachText(env *eval.Env, v string) Members {
	n := jsontree.Root(v)
	requireKind(n.Kind, jsontree.Object, "cannot call jsonb_each_text on ", "a non-object", "a non-object")
	return Members{overStored(env, n, true)}
}

// JSONEach is json_each.
func JSONEach(env *eval.Env, v string) Members {
	d := parse(env, v)
	requireKind(d.Tokens[0].Kind, jsontree.Object, "cannot deconstruct ", "an array as an object", "a scalar")
	return Members{overText(d, false)}
}

// JSONEachText is json_each_text.
func JSONEachText(env *eval.Env, v string) Members {
	m := JSONEach(env, v)
	m.asText = true
	return m
}
