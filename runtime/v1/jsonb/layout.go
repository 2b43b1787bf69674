package jsonb

import (
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/internal/jsontree"
)

// This file has the functions that lay out JSON text anew.

// relaid copies JSON text, and has lay write each byte that is outside strings.
// Brackets count as outside the container that they enclose.
func relaid(env *eval.Env, text string, lay func(dst []byte, c byte, depth int) []byte) string {
	b, depth, quoted, escaped := env.Buffer(), 0, false, false
	for _, c := range []byte(text) {
		if quoted {
			b, quoted, escaped = append(b, c), escaped || c != '"', !escaped && c == '\\'
			continue
		}
		if c == ']' || c == '}' {
			depth--
		}
		b, quoted = lay(b, c, depth), c == '"'
		if c == '[' || c == '{' {
			depth++
		}
	}
	return env.Keep(b)
}

// Pretty is jsonb_pretty.
func Pretty(env *eval.Env, v string) string {
	breaks := false
	return relaid(env, ToText(env, v), func(dst []byte, c byte, depth int) []byte {
		if breaks && c == ' ' {
			return dst
		}
		if breaks || c == ']' || c == '}' {
			env.CheckSize(len(dst))
			dst = append(dst, '\n')
			for range depth {
				dst = append(dst, "    "...)
			}
		}
		breaks = c == '[' || c == '{' || c == ','
		return append(dst, c)
	})
}

func withLineFeeds(env *eval.Env, text string) string {
	return relaid(env, text, func(dst []byte, c byte, depth int) []byte {
		if c == ',' && depth == 1 {
			return append(dst, ",\n "...)
		}
		return append(dst, c)
	})
}

// JSONStripNulls is json_strip_nulls.
func JSONStripNulls(env *eval.Env, v string, inArrays bool) string {
	d := parse(env, v)
	defer d.Release()
	return env.Keep(d.appendStripped(env.Buffer(), 0, inArrays))
}

func (d document) appendStripped(dst []byte, at int, inArrays bool) []byte {
	t := &d.Tokens[at]
	switch {
	case t.Kind == jsontree.String:
		return chars.AppendJSON(dst, t.Text)
	case t.Kind < jsontree.Array:
		return append(dst, t.Raw...)
	}
	dst = append(dst, t.Raw[0])
	isObject, start := t.Kind == jsontree.Object, len(dst)
	for i := at + 1; i < t.After; i = d.Tokens[i].After {
		key := i
		if isObject {
			i++
		}
		if d.Tokens[i].Kind == jsontree.Null && (isObject || inArrays) {
			continue
		}
		if len(dst) > start {
			dst = append(dst, ',')
		}
		if isObject {
			dst = append(d.appendStripped(dst, key, inArrays), ':')
		}
		dst = d.appendStripped(dst, i, inArrays)
	}
	return append(dst, t.Raw[len(t.Raw)-1])
}
