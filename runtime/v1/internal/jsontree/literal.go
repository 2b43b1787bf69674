package jsontree

import (
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/rowio"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// A shape is a jsonb that describes a SQL type: true for json and jsonb, [element] for an
// array, [name, field, name, field, ...] for a row, and false for any other.

var errNoArray = &fault.Error{Code: fault.InvalidText, Message: "expected JSON array"}

// literal returns the text from which the input function of a type reads token i.
// Where an object lacks a field, it comes from base, which is a printed row or empty.
func (d *Document) literal(i int, shape Node, base string) (_ string, null bool) {
	switch t := &d.Tokens[i]; {
	case t.Kind == Null:
		return "", true
	case t.Kind == String && shape.Kind != True:
		return t.Text, false
	case t.Kind == String:
		return d.env.Keep(chars.AppendJSON(d.env.Buffer(), t.Text)), false
	case shape.Kind != Array:
		return t.Raw, false
	}
	return d.Structure(i, shape, base), false
}

// Structure returns the text from which an array or a row reads token i, which may not be a string.
func (d *Document) Structure(i int, shape Node, base string) string {
	parts := shape.Open()
	if parts.Count != 1 {
		return d.env.Keep(d.appendRow(d.env.Buffer(), i, parts, base))
	}
	// The first element says how many dimensions there are.
	lengths := []int{-1}
	for at := i; d.Tokens[at].Kind == Array && d.Tokens[at].After > at+1 && d.Tokens[at+1].Kind == Array; at++ {
		lengths = append(lengths, -1)
	}
	return d.env.Keep(d.appendArray(d.env.Buffer(), i, parts.child(0), lengths))
}

func (d *Document) appendArray(dst []byte, at int, element Node, lengths []int) []byte {
	if len(lengths) == 0 {
		text, null := d.literal(at, element, "")
		if null {
			return append(dst, "NULL"...)
		}
		return appendQuoted(dst, text)
	}
	if d.Tokens[at].Kind != Array {
		panic(errNoArray)
	}
	length := 0
	dst = append(dst, '{')
	for i := at + 1; i < d.Tokens[at].After; i, length = d.Tokens[i].After, length+1 {
		if length > 0 {
			dst = append(dst, ',')
		}
		dst = d.appendArray(dst, i, element, lengths[1:])
	}
	if lengths[0] >= 0 && lengths[0] != length {
		panic(fault.Newf(fault.InvalidText, "malformed JSON array"))
	}
	lengths[0] = length
	return append(dst, '}')
}

// requireObject raises an error unless a row can be made of a value of this kind.
func requireObject(k Kind) {
	if k == Array {
		panic(fault.Newf(fault.InvalidParameter, "cannot call populate_composite on an array"))
	} else if k != Object {
		panic(fault.Newf(fault.InvalidParameter, "cannot call populate_composite on a scalar"))
	}
}

// member returns the last value that the object at a token has for a key, or zero.
func (d *Document) member(object int, key string) (found int) {
	for i := object + 1; i < d.Tokens[object].After; i = d.Tokens[i+1].After {
		if d.Tokens[i].Text == key {
			found = i + 1
		}
	}
	return found
}

func (d *Document) appendRow(dst []byte, at int, fields Container, base string) []byte {
	requireObject(d.Tokens[at].Kind)
	dst = append(dst, '(')
	for i := 0; i < fields.Count; i += 2 {
		if i > 0 {
			dst = append(dst, ',')
		}
		field := eval.Argument{Null: true}
		if base != "" {
			text, present, rest := rowio.Cut(d.env, base[1:], rowio.FieldEnds)
			field, base = eval.Argument{Text: text, Null: !present}, rest
		}
		if member := d.member(at, d.env.Decode(fields.child(i).Data)); member != 0 {
			field.Text, field.Null = d.literal(member, fields.child(i+1), field.Text)
		}
		if !field.Null {
			dst = appendQuoted(dst, field.Text)
		}
	}
	return append(dst, ')')
}

func appendQuoted(dst []byte, text string) []byte {
	dst = append(dst, '"')
	for _, c := range []byte(text) {
		if c == '"' || c == '\\' {
			dst = append(dst, '\\')
		}
		dst = append(dst, c)
	}
	return append(dst, '"')
}
