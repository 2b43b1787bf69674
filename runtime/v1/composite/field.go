package composite

import (
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Field is one attribute of a type of row.
type Field struct {
	name    string
	label   string // as sqltype.Type.Labels has it
	ordered bool
	typ     fieldType
}

// fieldType is a codec that works on a field's bytes. Its readers append a field to a row.
type fieldType interface {
	parse(env *eval.Env, row []byte, text string) []byte
	receive(env *eval.Env, row []byte, field string) []byte
	load(env *eval.Env, row []byte, datum string) []byte
	appendText(env *eval.Env, dst []byte, datum string) []byte
	appendJSON(env *eval.Env, dst []byte, datum string) []byte
	compare(a, b string) int
	hash(datum string) uint64
}

// FieldOf describes a field.
func FieldOf[T any](name string, t *codec.Type[T], modifier int32) Field {
	return Field{name, sqltype.PartLabel(name, t.Name, modifier, t.Labels), t.Compare != nil, typed[T]{t, modifier}}
}

type typed[T any] struct {
	codec    *codec.Type[T]
	modifier int32
}

func (t typed[T]) value(datum string) T { return t.codec.Load(stored.Env, datum) }

func (t typed[T]) parse(env *eval.Env, row []byte, text string) []byte {
	return Append(row, t.codec, t.codec.Parse(env, text, t.modifier), false)
}

func (t typed[T]) receive(env *eval.Env, row []byte, field string) []byte {
	return Append(row, t.codec, t.codec.Receive(env, field, t.modifier), false)
}

func (t typed[T]) load(env *eval.Env, row []byte, datum string) []byte {
	if t.codec.Length != codec.Varlena && len(datum) != int(t.codec.Length) {
		panic(errDamaged)
	}
	return Append(row, t.codec, t.codec.Load(env, datum), false)
}

func (t typed[T]) appendText(env *eval.Env, dst []byte, datum string) []byte {
	return t.codec.Append(env, dst, t.value(datum))
}

func (t typed[T]) appendJSON(env *eval.Env, dst []byte, datum string) []byte {
	if t.codec.AppendJSON == nil {
		return chars.AppendJSON(dst, t.codec.Text(env, t.value(datum)))
	}
	return t.codec.AppendJSON(env, dst, t.value(datum))
}

func (t typed[T]) compare(a, b string) int { return t.codec.Compare(t.value(a), t.value(b)) }

func (t typed[T]) hash(datum string) uint64 { return t.codec.Hash(t.value(datum)) }
