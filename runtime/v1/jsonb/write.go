package jsonb

import (
	"encoding/binary"
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
)

// FromText is the cast from json, and the input function.
func FromText(env *eval.Env, text string) string {
	d := parse(env, text)
	defer d.release()
	if env.Encoding.Converted() {
		for i := range d.tokens {
			d.tokens[i].text = env.Encode(d.tokens[i].text)
		}
	}
	if d.tokens[0].kind >= arrayKind {
		return env.Keep(d.appendData(env.Buffer(), 0))
	}
	return env.Keep(d.appendContainer(env.Buffer(), arrayFlag|scalarFlag|1, []int{0}))
}

// appendData appends a token's data. The whole value starts at dst[0].
func (d *document) appendData(dst []byte, i int) []byte {
	t := &d.tokens[i]
	switch t.kind {
	case stringKind:
		return append(dst, t.text...)
	case falseKind, trueKind, nullKind:
		return dst
	}
	dst = stored.Zeros(dst, stored.Align(len(dst), wordSize)-len(dst))
	if t.kind == numberKind {
		return stored.AppendVarlena(dst, numeric.Type.Store, numeric.Type.Parse(d.env, t.raw, codec.NoModifier))
	}
	base := len(d.order)
	header := d.pushChildren(i)
	dst = d.appendContainer(dst, header, d.order[base:])
	d.order = d.order[:base]
	return dst
}

// pushChildren adds a container's children to d.order, as they are to be
// stored, and returns its header.
func (d *document) pushChildren(parent int) (header uint32) {
	base, t := len(d.order), &d.tokens[parent]
	if t.kind == arrayKind {
		for i := parent + 1; i < t.after; i = d.tokens[i].after {
			d.order = append(d.order, i)
		}
		return arrayFlag | uint32(len(d.order)-base)
	}
	for key := parent + 1; key < t.after; key = d.tokens[key+1].after {
		d.order = append(d.order, key)
	}
	keys := d.order[base:]
	slices.SortFunc(keys, func(a, b int) int {
		if order := compareKeys(d.tokens[a].text, d.tokens[b].text); order != 0 {
			return order
		}
		return b - a // of equal keys, the last written is kept
	})
	keys = slices.CompactFunc(keys, func(a, b int) bool { return d.tokens[a].text == d.tokens[b].text })
	d.order = d.order[:base+len(keys)]
	for _, key := range keys {
		d.order = append(d.order, key+1)
	}
	return objectFlag | uint32(len(keys))
}

func (d *document) appendContainer(dst []byte, header uint32, children []int) []byte {
	return appendChildren(d.env, dst, header, len(children), func(dst []byte, n int) ([]byte, kind) {
		return d.appendData(dst, children[n]), d.tokens[children[n]].kind
	})
}

// appendChildren appends a container, given a function that appends each child's data.
func appendChildren(env *eval.Env, dst []byte, header uint32, count int, appendChild func(dst []byte, n int) ([]byte, kind)) []byte {
	dst = binary.LittleEndian.AppendUint32(dst, header)
	entries := len(dst)
	dst = stored.Zeros(dst, wordSize*count)
	data := len(dst)
	for n := range count {
		var childKind kind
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
		entry |= uint32(min(childKind, arrayKind)) << typeShift
		binary.LittleEndian.PutUint32(dst[entries+wordSize*n:], entry)
	}
	return dst
}

// appendData appends n as a container's child. The whole value starts at dst[0].
func (n node) appendData(dst []byte) []byte {
	if n.kind == numberKind || n.isContainer() {
		dst = stored.Zeros(dst, stored.Align(len(dst), wordSize)-len(dst))
	}
	if n.kind == numberKind {
		dst = binary.LittleEndian.AppendUint32(dst, uint32(stored.HeaderSize+len(n.data))<<2)
	}
	return append(dst, n.data...)
}

// value returns n as a jsonb of its own. A container already is one.
func (n node) value(env *eval.Env) string {
	if n.isContainer() {
		return n.data
	}
	b := binary.LittleEndian.AppendUint32(env.Sized(3*wordSize+len(n.data)), arrayFlag|scalarFlag|1)
	b = n.appendData(stored.Zeros(b, wordSize))
	binary.LittleEndian.PutUint32(b[wordSize:], offsetFlag|uint32(n.kind)<<typeShift|uint32(len(b)-2*wordSize))
	return env.Keep(b)
}
