package jsontree

import "github.com/pgspecialize/specialize/runtime/v1/eval"

// Concat is a || b: two objects are merged, and anything else joins into an array.
func Concat(env *eval.Env, a, b string) string {
	var room [32]Node
	children, header := room[:0], uint32(arrayFlag)
	if x, y := Outer(a), Outer(b); x.Kind == Object && y.Kind == Object {
		children = appendMerged(children, x.Open(), y.Open())
		header = objectFlag | uint32(len(children)/2)
	} else {
		children = appendElements(appendElements(children, x), y)
		header |= uint32(len(children))
	}
	return env.Keep(appendChildren(env, env.Buffer(), header, len(children), func(dst []byte, i int) ([]byte, Kind) {
		return children[i].appendData(dst), children[i].Kind
	}))
}

// appendElements appends an array's elements, or else the object.
func appendElements(elements []Node, n Node) []Node {
	if n.Kind == Object {
		return append(elements, n)
	}
	for element := range n.Elements {
		elements = append(elements, element)
	}
	return elements
}

// appendMerged appends the keys of two objects in order, and then their values. Of equal keys, b's is kept.
func appendMerged(keys []Node, a, b Container) []Node {
	var room [16]Node
	values := room[:0]
	for i, j := 0, 0; i < a.Count || j < b.Count; {
		order := -1
		if i == a.Count {
			order = 1
		} else if j < b.Count {
			order = compareKeys(a.child(i).Data, b.child(j).Data)
		}
		if order < 0 {
			keys, values = append(keys, a.child(i)), append(values, a.child(a.Count+i))
		} else {
			keys, values = append(keys, b.child(j)), append(values, b.child(b.Count+j))
			j++
		}
		if order <= 0 {
			i++
		}
	}
	return append(keys, values...)
}
