package jsonb

import (
	"github.com/pgspecialize/specialize/runtime/v1/array"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/internal/jsontree"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

// The operators of json give a part exactly as it was written. Like the
// server's, they read the whole text, and so fail on a bad escape anywhere.

// missing stands for the token that was not found.
const missing = -1

// document adds the ways of finding a part to parsed text.
type document struct{ *jsontree.Document }

func parse(env *eval.Env, text string) document { return document{jsontree.Parse(env, text)} }

// JSONField is v -> key for json.
func JSONField(env *eval.Env, v, key string) (_ string, null bool) {
	d := parse(env, v)
	return d.takeRaw(d.field(0, key, nil))
}

// JSONFieldText is v ->> key for json.
func JSONFieldText(env *eval.Env, v, key string) (_ string, null bool) {
	d := parse(env, v)
	return d.takeText(d.field(0, key, nil))
}

// JSONElement is v -> index for json.
func JSONElement(env *eval.Env, v string, index int32) (_ string, null bool) {
	d := parse(env, v)
	return d.takeRaw(d.element(0, int(index)))
}

// JSONElementText is v ->> index for json.
func JSONElementText(env *eval.Env, v string, index int32) (_ string, null bool) {
	d := parse(env, v)
	return d.takeText(d.element(0, int(index)))
}

// JSONPath is v #> path for json.
func JSONPath(env *eval.Env, v, path string) (_ string, null bool) {
	return followText(env, v, path, document.takeRaw)
}

// JSONPathText is v #>> path for json.
func JSONPathText(env *eval.Env, v, path string) (_ string, null bool) {
	return followText(env, v, path, document.takeText)
}

// JSONTypeOf is json_typeof.
func JSONTypeOf(v string) string {
	d := parse(nil, v)
	defer d.Release()
	return d.Tokens[0].Kind.String()
}

// JSONArrayLength is json_array_length.
func JSONArrayLength(v string) int32 {
	d := parse(nil, v)
	defer d.Release()
	requireArray(d.Tokens[0].Kind)
	return int32(d.length(0))
}

func followText(env *eval.Env, v, path string, take func(document, int) (string, bool)) (_ string, null bool) {
	steps, it := make([]string, 0, 8), array.Elements(text.Type, path)
	for it.Next() {
		step, null := it.Value()
		if null {
			return "", true
		}
		steps = append(steps, step)
	}
	d := parse(env, v)
	return take(d, d.follow(0, steps))
}

func (d document) follow(at int, steps []string) int {
	switch {
	case at == missing || len(steps) == 0:
		return at
	case d.Tokens[at].Kind == jsontree.Array:
		return d.follow(d.element(at, indexOf(steps[0])), steps[1:])
	}
	return d.field(at, steps[0], steps[1:])
}

// field follows key and then steps. Of repeated keys, the last that leads somewhere counts.
func (d document) field(parent int, key string, steps []string) int {
	found, t := missing, &d.Tokens[parent]
	for i := parent + 1; t.Kind == jsontree.Object && i < t.After; i = d.Tokens[i+1].After {
		if d.Tokens[i].Text == key {
			found = max(found, d.follow(i+1, steps))
		}
	}
	return found
}

func (d document) element(parent, index int) int {
	t := &d.Tokens[parent]
	if index < 0 {
		index += d.length(parent)
	}
	for i := parent + 1; t.Kind == jsontree.Array && i < t.After; i, index = d.Tokens[i].After, index-1 {
		if index == 0 {
			return i
		}
	}
	return missing
}

func (d document) length(parent int) (n int) {
	for i := parent + 1; i < d.Tokens[parent].After; i = d.Tokens[i].After {
		n++
	}
	return n
}

// takeRaw releases d, and returns one of its tokens as json.
func (d document) takeRaw(i int) (_ string, null bool) {
	defer d.Release()
	if i == missing {
		return "", true
	}
	return d.Tokens[i].Raw, false
}

// takeText releases d, and returns one of its tokens as text.
func (d document) takeText(i int) (_ string, null bool) {
	defer d.Release()
	switch {
	case i == missing || d.Tokens[i].Kind == jsontree.Null:
		return "", true
	case d.Tokens[i].Kind == jsontree.String:
		return d.Tokens[i].Text, false
	}
	return d.Tokens[i].Raw, false
}
