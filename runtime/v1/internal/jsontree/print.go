package jsontree

import (
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
)

// Append writes a value as jsonb is printed.
func (n Node) Append(env *eval.Env, dst []byte) []byte { return n.print(env, dst, 0) }

func (n Node) print(env *eval.Env, dst []byte, depth int) []byte {
	switch n.Kind {
	case String:
		return chars.AppendJSON(dst, env.Decode(n.Data))
	case Number:
		dst = numeric.Type.Append(env, dst, n.Number())
		env.CheckSize(len(dst)) // a few stored bytes can print as thousands of zeros
		return dst
	case False, True, Null:
		return append(dst, literals[n.Kind]...)
	}
	CheckDepth(depth)
	c, brackets := n.Open(), "[]"
	keys, values := c.From(0), c.From(0)
	if n.Kind == Object {
		values, brackets = c.From(c.Count), "{}"
	}
	dst = append(dst, brackets[0])
	for i := range c.Count {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		if n.Kind == Object {
			dst = append(chars.AppendJSON(dst, env.Decode(keys.Next().Data)), ": "...)
		}
		dst = values.Next().print(env, dst, depth+1)
	}
	return append(dst, brackets[1])
}
