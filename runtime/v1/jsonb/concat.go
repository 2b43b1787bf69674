package jsonb

import "github.com/pgspecialize/specialize/runtime/v1/eval"

// Concat is a || b: two objects are merged, and anything else joins into an array.
func Concat(env *eval.Env, a, b string) string {
	var room [32]node
	children, header := room[:0], uint32(arrayFlag)
	if x, y := outer(a), outer(b); x.kind == objectKind && y.kind == objectKind {
		children = appendMerged(children, x.open(), y.open())
		header = objectFlag | uint32(len(children)/2)
	} else {
		children = appendElements(appendElements(children, x), y)
		header |= uint32(len(children))
	}
	return env.Keep(appendChildren(env, env.Buffer(), header, len(children), func(dst []byte, i int) ([]byte, kind) {
		return children[i].appendData(dst), children[i].kind
	}))
}

// appendElements appends an array's elements, or else the object.
func appendElements(elements []node, n node) []node {
	if n.kind == objectKind {
		return append(elements, n)
	}
	c := n.open()
	for w := c.from(0); w.index < c.count; {
		elements = append(elements, w.next())
	}
	return elements
}

// appendMerged appends the keys of two objects in order, and then their values. Of equal keys, b's is kept.
func appendMerged(keys []node, a, b container) []node {
	var room [16]node
	values := room[:0]
	for i, j := 0, 0; i < a.count || j < b.count; {
		order := -1
		if i == a.count {
			order = 1
		} else if j < b.count {
			order = compareKeys(a.child(i).data, b.child(j).data)
		}
		if order < 0 {
			keys, values = append(keys, a.child(i)), append(values, a.child(a.count+i))
		} else {
			keys, values = append(keys, b.child(j)), append(values, b.child(b.count+j))
			j++
		}
		if order <= 0 {
			i++
		}
	}
	return append(keys, values...)
}
