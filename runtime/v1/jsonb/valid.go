package jsonb

import (
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/internal/jsontree"
)

func isOfKind(k jsontree.Kind, kind string) bool {
	return kind == "any" || kind == k.String() || kind == "scalar" && k < jsontree.Array
}

// Is is v IS JSON, for a kind that is any, scalar, array or object. The keys of jsonb are always unique.
func Is(v, kind string, _ bool) bool { return isOfKind(jsontree.Root(v).Kind, kind) }

// TextIs is Is for text or json.
func TextIs(env *eval.Env, text, kind string, uniqueKeys bool) (is bool) {
	var unescaping *eval.Env
	if uniqueKeys { // only keys that are compared need be unescaped
		unescaping = env
	}
	_ = jsontree.Attempt(func() { // if it fails, the text is not JSON
		d := parse(unescaping, text)
		defer d.Release()
		is = isOfKind(d.Tokens[0].Kind, kind) && (!uniqueKeys || d.hasUniqueKeys())
	})
	return is
}

// WithUniqueKeys is JSON(text WITH UNIQUE KEYS).
func WithUniqueKeys(env *eval.Env, text string) string {
	d := parse(env, text)
	defer d.Release()
	if !d.hasUniqueKeys() {
		panic(errDuplicateKey)
	}
	return text
}

func (d document) hasUniqueKeys() bool {
	type key struct {
		object int
		text   string
	}
	seen := map[key]bool{}
	for object, t := range d.Tokens {
		for i := object + 1; t.Kind == jsontree.Object && i < t.After; i = d.Tokens[i+1].After {
			k := key{object, d.Tokens[i].Text}
			if seen[k] {
				return false
			}
			seen[k] = true
		}
	}
	return true
}
