package array

import (
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/arrayio"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Types made by users, such as domains, have OIDs from here up.
const firstUserOID = 10000

// of has the codec functions for arrays of one element type.
type of[T any] struct {
	element   *codec.Type[T]
	delimiter byte
}

// Of returns the codec of arrays of a type. A modifier applies to the elements.
func Of[T any](element *codec.Type[T]) *codec.Type[string] {
	builtin, isBuiltin := sqltype.Builtin(element.Name)
	o := of[T]{element, builtin.Delimiter()}
	t := &codec.Type[string]{
		Info:       codec.Info{Name: element.Name + "[]", Length: codec.Varlena, Align: max(element.Align, 4), Labels: element.Labels},
		Parse:      o.parse,
		Append:     o.append,
		AppendJSON: o.appendJSON,
		Receive:    o.receive,
		Load:       o.load,
		Store:      func(dst []byte, a string) []byte { return append(dst, a...) },
	}
	if isBuiltin {
		t.OID = builtin.Kind.Describe().ArrayOID
	}
	if element.Fit != nil {
		t.Fit = o.fit
	}
	if element.Compare != nil {
		t.Compare = func(a, b string) int { return compare(element, element.Compare, a, b) }
		t.Hash = o.hash
	}
	return t
}

func (o of[T]) parse(env *eval.Env, literal string, modifier int32) string {
	b := NewBuilder(env, o.element)
	shape := arrayio.Parse(env, literal, o.delimiter, func(text string, null bool) {
		var v T
		if !null {
			v = o.element.Parse(env, text, modifier)
		}
		b.Add(v, null)
	})
	return b.finish(&shape)
}

func (o of[T]) append(env *eval.Env, dst []byte, a string) []byte {
	shape, it, start := shapeOf(a), Elements(o.element, a), len(dst)
	return shape.AppendLiteral(dst, o.delimiter, func(dst []byte) ([]byte, bool) {
		checkPrinted(env, a, len(dst)-start)
		it.Next()
		v, null := it.Value()
		if null {
			return dst, true
		}
		return o.element.Append(env, dst, v), false
	})
}

func (o of[T]) appendJSON(env *eval.Env, dst []byte, a string) []byte {
	shape, it, start := shapeOf(a), Elements(o.element, a), len(dst)
	return shape.AppendJSON(dst, func(dst []byte) []byte {
		checkPrinted(env, a, len(dst)-start)
		it.Next()
		switch v, null := it.Value(); {
		case null:
			return append(dst, "null"...)
		case o.element.AppendJSON != nil:
			return o.element.AppendJSON(env, dst, v)
		default:
			return chars.AppendJSON(dst, o.element.Text(env, v))
		}
	})
}

// checkPrinted limits text that is out of all proportion to its array. A few
// bytes of numeric can print as thousands of zeros.
func checkPrinted(env *eval.Env, a string, size int) {
	const ordinaryGrowth = 64 // one bit prints as "NULL,"
	if size > ordinaryGrowth*len(a) {
		env.CheckSize(size)
	}
}

func (o of[T]) receive(env *eval.Env, field string, modifier int32) string {
	b := NewBuilder(env, o.element)
	shape := arrayio.Receive(field, func(oid uint32, field string, null bool) {
		if expected := o.element.OID; oid != expected && oid < firstUserOID && expected != 0 {
			panic(fault.Newf("42804", "binary data has array element type %d instead of expected %d", oid, expected))
		}
		var v T
		if !null {
			v = o.element.Receive(env, field, modifier)
		}
		b.Add(v, null)
	})
	return b.finish(&shape)
}

func (o of[T]) load(env *eval.Env, datum string) string {
	info, rewritten := &o.element.Info, o.element.InHeap != nil && env.Objects != nil
	if rewritten {
		info = new(codec.Info)
		info.Length, info.Align = o.element.InHeap(env)
	}
	c := newCursor(info, datum)
	if datum == "" || c.count == 0 && shapeOf(datum).Dims != 0 {
		panic(errDamaged)
	}
	mayHoldEnums := o.element.OID == 0
	if !rewritten && (mayHoldEnums && env.EnumLabels == nil || !mayHoldEnums && !env.Encoding.Converted()) {
		c.skip(c.count)
		return datum
	}
	b := NewBuilder(env, o.element)
	for c.next() {
		var v T
		if !c.null {
			v = o.element.Load(env, c.datum)
		}
		b.Add(v, c.null)
	}
	return b.FinishLike(datum)
}

func (o of[T]) fit(env *eval.Env, a string, modifier int32, explicit bool) string {
	b := NewBuilder(env, o.element)
	it := Elements(o.element, a)
	for it.Next() {
		v, null := it.Value()
		if !null {
			v = o.element.Fit(env, v, modifier, explicit)
		}
		b.Add(v, null)
	}
	return b.FinishLike(a)
}

func (o of[T]) hash(a string) (h uint64) {
	it := Elements(o.element, a)
	for it.Next() {
		var next uint64
		if v, null := it.Value(); !null {
			next = o.element.Hash(v)
		}
		h = hashing.Combine(h, next)
	}
	return h
}
