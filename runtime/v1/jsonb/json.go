package jsonb

import (
	"github.com/pgspecialize/specialize/runtime/v1/array"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

// The operators of json give a part exactly as it was written. Like the
// server's, they read the whole text, and so fail on a bad escape anywhere.

// missing stands for the token that was not found.
const missing = -1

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
	return followText(env, v, path, (*document).takeRaw)
}

// JSONPathText is v #>> path for json.
func JSONPathText(env *eval.Env, v, path string) (_ string, null bool) {
	return followText(env, v, path, (*document).takeText)
}

// JSONTypeOf is json_typeof.
func JSONTypeOf(v string) string {
	d := parse(nil, v)
	defer d.release()
	return kindNames[d.tokens[0].kind]
}

// JSONArrayLength is json_array_length.
func JSONArrayLength(v string) int32 {
	d := parse(nil, v)
	defer d.release()
	requireArray(d.tokens[0].kind)
	return int32(d.length(0))
}

func followText(env *eval.Env, v, path string, take func(*document, int) (string, bool)) (_ string, null bool) {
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

func (d *document) follow(at int, steps []string) int {
	switch {
	case at == missing || len(steps) == 0:
		return at
	case d.tokens[at].kind == arrayKind:
		return d.follow(d.element(at, indexOf(steps[0])), steps[1:])
	}
	return d.field(at, steps[0], steps[1:])
}

// field follows key and then steps. Of repeated keys, the last that leads somewhere counts.
func (d *document) field(parent int, key string, steps []string) int {
	found, t := missing, &d.tokens[parent]
	for i := parent + 1; t.kind == objectKind && i < t.after; i = d.tokens[i+1].after {
		if d.tokens[i].text == key {
			found = max(found, d.follow(i+1, steps))
		}
	}
	return found
}

func (d *document) element(parent, index int) int {
	t := &d.tokens[parent]
	if index < 0 {
		index += d.length(parent)
	}
	for i := parent + 1; t.kind == arrayKind && i < t.after; i, index = d.tokens[i].after, index-1 {
		if index == 0 {
			return i
		}
	}
	return missing
}

func (d *document) length(parent int) (n int) {
	for i := parent + 1; i < d.tokens[parent].after; i = d.tokens[i].after {
		n++
	}
	return n
}

// takeRaw releases d, and returns one of its tokens as json.
func (d *document) takeRaw(i int) (_ string, null bool) {
	defer d.release()
	if i == missing {
		return "", true
	}
	return d.tokens[i].raw, false
}

// takeText releases d, and returns one of its tokens as text.
func (d *document) takeText(i int) (_ string, null bool) {
	defer d.release()
	switch {
	case i == missing || d.tokens[i].kind == nullKind:
		return "", true
	case d.tokens[i].kind == stringKind:
		return d.tokens[i].text, false
	}
	return d.tokens[i].raw, false
}
