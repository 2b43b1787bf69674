// Package nodetree reads pg_node_tree, the text in which PostgreSQL's catalogs
// keep views, expressions and partition bounds.
package nodetree

import "strconv"

// Node is a structure, a list or a single token. Its methods take nil, and a
// field that is absent, as empty: fields come and go between versions.
type Node struct {
	kind   string
	text   string
	fields []field // of a structure
	items  []*Node // of a list
}

type field struct {
	name  string
	value *Node
}

// Kind returns the name of a structure, such as OPEXPR.
func (n *Node) Kind() string {
	if n == nil {
		return ""
	}
	return n.kind
}

// Value returns the text of a token, or the bytes of a constant's datum.
func (n *Node) Value() string {
	if n == nil {
		return ""
	}
	return n.text
}

// Number returns the value of a token that is an integer.
func (n *Node) Number() int64 {
	number, _ := strconv.ParseInt(n.Value(), 10, 64) // zero if absent
	return number
}

// Items returns the members of a list.
func (n *Node) Items() []*Node {
	if n == nil {
		return nil
	}
	return n.items
}

// Get returns a field of a structure.
func (n *Node) Get(name string) *Node {
	if n == nil {
		return nil
	}
	for _, f := range n.fields {
		if f.name == name {
			return f.value
		}
	}
	return nil
}

// List returns a field that is a list.
func (n *Node) List(field string) []*Node { return n.Get(field).Items() }

// Text returns a field that is a name or a letter.
func (n *Node) Text(field string) string { return n.Get(field).Value() }

// Int returns a field that is an integer.
func (n *Node) Int(field string) int { return int(n.Get(field).Number()) }

// OID returns a field that is an OID.
func (n *Node) OID(field string) uint32 { return uint32(n.Get(field).Number()) }

// Bool returns a field that is a boolean.
func (n *Node) Bool(field string) bool { return n.Text(field) == "true" }
