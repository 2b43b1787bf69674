// Package enum implements enum types. A value is the position of its label.
//
// Like everything under runtime/v1, it is for generated code only.
package enum

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Up to this many labels, looking at each is quicker than a map.
const fewLabels = 8

type enum struct {
	name      string // as messages give it
	labels    []string
	positions map[string]int // nil if there are few labels
}

// New returns the codec of an enum, given its qualified name and its labels in order.
func New(name string, labels ...string) *codec.Type[int32] {
	e := &enum{name: strings.TrimPrefix(name, "public."), labels: labels}
	if len(labels) > fewLabels {
		e.positions = make(map[string]int, len(labels))
		for i, label := range labels {
			e.positions[label] = i
		}
	}
	return &codec.Type[int32]{
		Info:    codec.Info{Name: name, Length: 4, Align: 4, Labels: labels},
		Parse:   e.parse,
		Append:  e.append,
		Receive: e.receive,
		Load:    e.load,
		Store:   func(dst []byte, v int32) []byte { return binary.LittleEndian.AppendUint32(dst, uint32(v)) },
		Compare: cmp.Compare[int32],
		Hash:    func(v int32) uint64 { return hashing.Word(uint64(v)) },
	}
}

func (e *enum) find(label string) (position int, ok bool) {
	if e.positions != nil {
		position, ok = e.positions[label]
		return position, ok
	}
	position = slices.Index(e.labels, label)
	return position, position >= 0
}

func (e *enum) parse(_ *eval.Env, label string, _ int32) int32 {
	position, ok := e.find(label)
	if !ok {
		panic(fault.Newf(fault.InvalidText, `invalid input value for enum %s: "%s"`, e.name, label))
	}
	return int32(position)
}

func (e *enum) append(_ *eval.Env, dst []byte, v int32) []byte { return append(dst, e.labels[v]...) }

func (e *enum) receive(env *eval.Env, field string, modifier int32) int32 {
	return e.parse(env, chars.Receive(env, field), modifier)
}

func (e *enum) load(env *eval.Env, datum string) int32 {
	if len(datum) != 4 {
		panic(fault.Newf(fault.DataCorrupted, "stored value of enum %s has %d bytes", e.name, len(datum)))
	}
	id := stored.Word(datum, 0)
	if env.EnumLabels == nil && id < uint32(len(e.labels)) {
		return int32(id)
	}
	label, ok := env.EnumLabels[id]
	if !ok {
		panic(fault.Newf(fault.DataCorrupted, "invalid internal value for enum: %d", id))
	}
	return e.parse(env, label, codec.NoModifier)
}
