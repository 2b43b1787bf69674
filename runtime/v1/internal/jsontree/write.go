package jsontree

import (
	"encoding/binary"
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
)

// FromText turns JSON text into jsonb.
func FromText(env *eval.Env, text string) string {
	d := Parse(env, text)
	defer d.Release()
	if env.Encoding.Converted() {
		for i := range d.Tokens {
			d.Tokens[i].Text = env.Encode(d.Tokens[i].Text)
		}
	}
	return d.stored()
}

func (d *Document) stored() string {
	if d.Tokens[0].Kind >= Array {
		return d.env.Keep(d.appendData(d.env.Buffer(), 0))
	}
	return d.env.Keep(d.appendContainer(d.env.Buffer(), arrayFlag|scalarFlag|1, []int{0}))
}

// appendData appends a token's data. The whole value starts at dst[0].
func (d *Document) appendData(dst []byte, i int) []byte {
	t := &d.Tokens[i]
	switch {
	case t.Kind == Number && t.Raw != "":
		return stored.AppendVarlena(aligned(dst), numeric.Type.Store, numeric.Type.Parse(d.env, t.Raw, codec.NoModifier))
	case t.Kind < Array || t.Text != "":
		return Node{t.Kind, t.Text}.appendData(dst)
	}
	dst = aligned(dst)
	base := len(d.order)
	header := d.pushChildren(i)
	dst = d.appendContainer(dst, header, d.order[base:])
	d.order = d.order[:base]
	return dst
}

// pushChildren adds a container's children to d.order, as they are to be
// stored, and returns its header.
func (d *Document) pushChildren(parent int) (header uint32) {
	base, t := len(d.order), &d.Tokens[parent]
	if t.Kind == Array {
		for i := parent + 1; i < t.After; i = d.Tokens[i].After {
			d.order = append(d.order, i)
		}
		return arrayFlag | uint32(len(d.order)-base)
	}
	for key := parent + 1; key < t.After; key = d.Tokens[key+1].After {
		d.order = append(d.order, key)
	}
	keys := d.order[base:]
	slices.SortFunc(keys, func(a, b int) int {
		if order := compareKeys(d.Tokens[a].Text, d.Tokens[b].Text); order != 0 {
			return order
		}
		return b - a // of equal keys, the last written is kept
	})
	keys = slices.CompactFunc(keys, func(a, b int) bool { return d.Tokens[a].Text == d.Tokens[b].Text })
	d.order = d.order[:base+len(keys)]
	for _, key := range keys {
		d.order = append(d.order, key+1)
	}
	return objectFlag | uint32(len(keys))
}

func (d *Document) appendContainer(dst []byte, header uint32, children []int) []byte {
	return appendChildren(d.env, dst, header, len(children), func(dst []byte, n int) ([]byte, Kind) {
		return d.appendData(dst, children[n]), d.Tokens[children[n]].Kind
	})
}

// appendChildren appends a container, given a function that appends each child's data.
func appendChildren(env *eval.Env, dst []byte, header uint32, count int, appendChild func(dst []byte, n int) ([]byte, Kind)) []byte {
	dst = binary.LittleEndian.AppendUint32(dst, header)
	entries := len(dst)
	dst = stored.Zeros(dst, wordSize*count)
	data := len(dst)
	for n := range count {
		var childKind Kind
		start := len(dst)
		dst, childKind = appendChild(dst, n)
		if len(dst) > sizeMask {
			panic(fault.Newf(fault.LimitExceeded, "total size of jsonb elements exceeds the maximum of %d bytes", sizeMask))
		}
		env.CheckSize(len(dst))
		entry := uint32(len(dst) - start)
		if n%offsetStride == 0 {
			entry = offsetFlag | uint32(len(dst)-data)
		}
		entry |= uint32(min(childKind, Array)) << typeShift
		binary.LittleEndian.PutUint32(dst[entries+wordSize*n:], entry)
	}
	return dst
}

func aligned(dst []byte) []byte { return stored.Zeros(dst, stored.Align(len(dst), wordSize)-len(dst)) }

// appendData appends n as a container's child. The whole value starts at dst[0].
func (n Node) appendData(dst []byte) []byte {
	if n.Kind == Number || n.IsContainer() {
		dst = aligned(dst)
	}
	if n.Kind == Number {
		dst = binary.LittleEndian.AppendUint32(dst, uint32(stored.HeaderSize+len(n.Data))<<2)
	}
	return append(dst, n.Data...)
}

// Value returns n as a jsonb of its own. A container already is one.
func (n Node) Value(env *eval.Env) string {
	if n.IsContainer() {
		return n.Data
	}
	b := binary.LittleEndian.AppendUint32(env.Sized(3*wordSize+len(n.Data)), arrayFlag|scalarFlag|1)
	b = n.appendData(stored.Zeros(b, wordSize))
	binary.LittleEndian.PutUint32(b[wordSize:], offsetFlag|uint32(n.Kind)<<typeShift|uint32(len(b)-2*wordSize))
	return env.Keep(b)
}
