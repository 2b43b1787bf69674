package ranges

import (
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// This file reads ranges from binary COPY data and from heap files.

var errDamaged = &fault.Error{Code: fault.DataCorrupted, Message: "stored range is damaged"}

func (t *Type[T]) receive(env *eval.Env, field string, _ int32) string {
	return env.Keep(t.addReceived(env, env.Buffer(), stored.Wire(field)))
}

func (t *Type[T]) addReceived(env *eval.Env, dst []byte, in stored.Wire) []byte {
	flags := in.Take(1)[0]
	if flags&emptyFlag != 0 {
		in.End()
		return dst
	}
	s := spanOf[T](flags)
	if !s.lower.infinite {
		s.lower.value = t.subtype.Receive(env, in.Take(int(in.Int32())), codec.NoModifier)
	}
	if !s.upper.infinite {
		s.upper.value = t.subtype.Receive(env, in.Take(int(in.Int32())), codec.NoModifier)
	}
	in.End()
	return t.addChecked(dst, s)
}

func (t *Type[T]) receiveMulti(env *eval.Env, field string, _ int32) string {
	in, spans := stored.Wire(field), env.Buffer()
	for range uint32(in.Int32()) {
		spans = t.addReceived(env, spans, stored.Wire(in.Take(int(in.Int32()))))
	}
	in.End()
	return t.normalize(env, env.Keep(spans))
}

// fromHeap reports whether Load is given PostgreSQL's layout, and not what Store writes.
func fromHeap(env *eval.Env) bool { return env.StoredRow != nil }

// load reads the type's OID, the bounds, and a byte of flags.
func (t *Type[T]) load(env *eval.Env, datum string) string {
	const boundsStart = 4
	if !fromHeap(env) {
		return datum
	}
	last := len(datum) - 1
	if last < boundsStart {
		panic(errDamaged)
	}
	if datum[last]&emptyFlag != 0 {
		return ""
	}
	s, _ := t.loadSpan(env, datum[:last], boundsStart, datum[last])
	return env.Keep(t.put(env.Buffer(), s))
}

// loadMulti reads the type's OID, a count, an offset for each later range, each one's flags, and their bounds.
func (t *Type[T]) loadMulti(env *eval.Env, datum string) string {
	const countStart, offsetsStart = 4, 8
	if !fromHeap(env) {
		return datum
	}
	if len(datum) < offsetsStart {
		panic(errDamaged)
	}
	count := int(stored.Word(datum, countStart))
	flagsStart := offsetsStart + 4*max(count-1, 0)
	if flagsStart+count > len(datum) {
		panic(errDamaged)
	}
	spans, at := env.Buffer(), flagsStart+count
	for i := range count {
		var s span[T]
		s, at = t.loadSpan(env, datum, t.aligned(at), datum[flagsStart+i])
		spans = t.put(spans, s)
	}
	return env.Keep(spans)
}

func (t *Type[T]) aligned(at int) int {
	return stored.Align(at+stored.HeaderSize, int(t.subtype.Align)) - stored.HeaderSize
}

func (t *Type[T]) loadSpan(env *eval.Env, datum string, at int, flags byte) (s span[T], end int) {
	s = spanOf[T](flags)
	if !s.lower.infinite {
		s.lower.value, at = t.loadBound(env, datum, at)
	}
	if !s.upper.infinite {
		s.upper.value, at = t.loadBound(env, datum, at)
	}
	return s, at
}

func (t *Type[T]) loadBound(env *eval.Env, datum string, at int) (_ T, end int) {
	size := int(t.subtype.Length)
	if size != codec.Varlena || at < len(datum) && datum[at] == 0 { // a short varlena is not aligned
		at = t.aligned(at)
	}
	field := datum[min(at, len(datum)):]
	if size == codec.Varlena {
		field, size = stored.Varlena(field)
	} else {
		field = field[:min(size, len(field))]
	}
	if size == 0 || at+size > len(datum) {
		panic(errDamaged)
	}
	return t.subtype.Load(env, field), at + size
}
