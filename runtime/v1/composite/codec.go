package composite

import (
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/rowio"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// anonymous is the name of every type of row that has no definition.
const anonymous = "record"

var errAnonymous = &fault.Error{Code: fault.FeatureNotSupported, Message: "input of anonymous composite types is not implemented"}

// rowType has the codec functions of one type of row.
type rowType struct {
	name   string
	fields []Field
}

// New returns the codec of a type of row, given its qualified name or else "record".
func New(name string, fields []Field) *codec.Type[string] {
	c := &rowType{name, fields}
	t := &codec.Type[string]{
		Info:       codec.Info{Name: name, Length: codec.Varlena, Align: 8},
		Parse:      c.parse,
		Append:     c.append,
		AppendJSON: c.appendJSON,
		Receive:    c.receive,
		Load:       c.load,
		Store:      func(dst []byte, r string) []byte { return append(dst, r...) },
		Compare:    c.compare,
		Hash:       c.hash,
	}
	for _, field := range fields {
		t.Labels = append(t.Labels, field.label)
		if !field.ordered {
			t.Compare, t.Hash = nil, nil
		}
	}
	return t
}

// parse reads an anonymous row only if there is a modifier, which as on the server says that the query has defined it.
func (c *rowType) parse(env *eval.Env, literal string, modifier int32) string {
	if c.name == anonymous && modifier == codec.NoModifier {
		panic(errAnonymous)
	}
	rest := rowio.TrimSpace(literal)
	require := func(ok bool) {
		if !ok {
			panic(fault.Newf(fault.InvalidText, `malformed record literal: "%s"`, literal))
		}
	}
	expect := func(mark string) {
		require(strings.HasPrefix(rest, mark))
		rest = rest[1:]
	}
	expect("(")
	r := env.Buffer()
	for i, field := range c.fields {
		if i > 0 {
			expect(",")
		}
		text, present, after := rowio.Cut(env, rest, rowio.FieldEnds)
		require(after != "")
		rest = after
		if present {
			r = field.typ.parse(env, r, text)
		} else {
			r = append(r, stored.NullField)
		}
	}
	expect(")")
	require(rowio.TrimSpace(rest) == "")
	return env.Keep(r)
}

func (c *rowType) append(env *eval.Env, dst []byte, r string) []byte {
	begin := len(dst)
	dst = append(dst, '(')
	for i, field := range c.fields {
		if i > 0 {
			dst = append(dst, ',')
		}
		datum, null, rest := stored.CutField(r)
		r = rest
		if !null {
			dst = rowio.QuoteField(field.typ.appendText(env, dst, datum), len(dst))
			env.CheckSize(len(dst) - begin) // each level of nesting doubles the quotes
		}
	}
	return append(dst, ')')
}

func (c *rowType) appendJSON(env *eval.Env, dst []byte, r string) []byte {
	dst = append(dst, '{')
	for i, field := range c.fields {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = append(chars.AppendJSON(dst, field.name), ':')
		datum, null, rest := stored.CutField(r)
		r = rest
		if null {
			dst = append(dst, "null"...)
		} else {
			dst = field.typ.appendJSON(env, dst, datum)
		}
	}
	return append(dst, '}')
}

func (c *rowType) receive(env *eval.Env, data string, _ int32) string {
	in, r := stored.Wire(data), env.Buffer()
	if count := in.Int32(); int(count) != len(c.fields) {
		panic(fault.Newf("42804", "wrong number of columns: %d, expected %d", count, len(c.fields)))
	}
	for _, field := range c.fields {
		in.Int32() // the field's type, which the source was checked for
		if value, null := in.Field(); null {
			r = append(r, stored.NullField)
		} else {
			r = field.typ.receive(env, r, value)
		}
	}
	in.End()
	return env.Keep(r)
}

func (c *rowType) load(env *eval.Env, datum string) string {
	if env.StoredRow == nil {
		return datum
	}
	r, left := env.Buffer(), c.fields
	env.StoredRow(env, datum, func(value string, null bool) {
		switch {
		case len(left) == 0:
			panic(errDamaged)
		case null:
			r = append(r, stored.NullField)
		default:
			r = left[0].typ.load(env, r, value)
		}
		left = left[1:]
	})
	if len(left) > 0 {
		panic(errDamaged)
	}
	return env.Keep(r)
}

// compare orders by fields. NULLs are equal, and come last.
func (c *rowType) compare(a, b string) int {
	for _, field := range c.fields {
		x, xNull, xRest := stored.CutField(a)
		y, yNull, yRest := stored.CutField(b)
		a, b = xRest, yRest
		switch {
		case xNull && yNull:
		case xNull:
			return 1
		case yNull:
			return -1
		default:
			if order := field.typ.compare(x, y); order != 0 {
				return order
			}
		}
	}
	return 0
}

func (c *rowType) hash(r string) (h uint64) {
	for _, field := range c.fields {
		var next uint64
		datum, null, rest := stored.CutField(r)
		r = rest
		if !null {
			next = field.typ.hash(datum)
		}
		h = hashing.Combine(h, next)
	}
	return h
}
