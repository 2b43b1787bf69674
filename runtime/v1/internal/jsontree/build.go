package jsontree

import (
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
)

// Builder makes a jsonb of nodes. An object's keys and values are added in turn, in any order.
type Builder struct{ d *Document }

// NewBuilder starts a value.
func NewBuilder(env *eval.Env) Builder {
	d := documents.Get().(*Document)
	d.env = env
	return Builder{d}
}

// Add adds a whole value or a key. Its token has no Raw, and its stored bytes for Text.
func (b Builder) Add(nodes ...Node) {
	for _, n := range nodes {
		b.d.Tokens = append(b.d.Tokens, Token{Kind: n.Kind, Text: n.Data, After: len(b.d.Tokens) + 1})
	}
}

// Open starts a container, and returns what Close takes.
func (b Builder) Open(k Kind) int {
	b.d.Tokens = append(b.d.Tokens, Token{Kind: k})
	return len(b.d.Tokens) - 1
}

// Close ends a container.
func (b Builder) Close(container int) { b.d.Tokens[container].After = len(b.d.Tokens) }

// Finish returns the value. The builder is then of no more use.
func (b Builder) Finish() string {
	defer b.d.Release()
	return b.d.stored()
}

// StringOf returns the node of a text.
func StringOf(env *eval.Env, s string) Node { return Node{String, env.Encode(s)} }

// NumberOf returns the node of a finite number.
func NumberOf(env *eval.Env, v numeric.Value) Node {
	return Node{Number, env.Keep(numeric.Type.Store(env.Buffer(), v))}
}

// BoolOf returns the node of a boolean.
func BoolOf(b bool) Node {
	if b {
		return Node{Kind: True}
	}
	return Node{Kind: False}
}
