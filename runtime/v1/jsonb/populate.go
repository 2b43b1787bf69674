package jsonb

import (
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/internal/jsontree"
)

// The functions here take json, and serve jsonb too. Each takes a type of row with its
// shape, as jsontree describes, and a base that supplies the fields which an object lacks.

// definedRow is the modifier that lets the input function read an anonymous row.
const definedRow = 0

func printedBase(env *eval.Env, t *codec.Type[string], base string, noBase bool) string {
	if noBase {
		return ""
	}
	return t.Text(env, base)
}

// Populate is json_populate_record and json_to_record.
func Populate(env *eval.Env, t *codec.Type[string], shape, base string, noBase bool, object string, noObject bool) (_ string, null bool) {
	if noObject {
		return base, noBase
	}
	d := parse(env, object)
	defer d.Release()
	return t.Parse(env, d.Structure(0, jsontree.Root(shape), printedBase(env, t, base, noBase)), definedRow), false
}

// Populates is jsonb_populate_record_valid.
func Populates(env *eval.Env, t *codec.Type[string], shape, base string, noBase bool, object string, noObject bool) bool {
	return jsontree.Attempt(func() { Populate(env, t, shape, base, noBase, object, noObject) }) == nil
}

// Records is the rows of json_populate_recordset and json_to_recordset.
type Records struct {
	cursor
	typ            *codec.Type[string]
	shape          jsontree.Node
	base, function string
}

// PopulateEach makes a row of each object in an array. Its messages name the function.
func PopulateEach(env *eval.Env, t *codec.Type[string], shape, base string, noBase bool, objects, function string) Records {
	d, container, scalar := parse(env, objects), "an object", "a scalar"
	if strings.HasPrefix(function, "jsonb") {
		container, scalar = "a non-array", "a non-array"
	}
	if d.Tokens[0].Kind != jsontree.Array {
		requireKind(d.Tokens[0].Kind, jsontree.Array, "cannot call "+function+" on ", container, scalar)
	}
	r := Records{overText(d, false), t, jsontree.Root(shape), printedBase(env, t, base, noBase), function}
	r.env = env
	return r
}

// Next moves to the next row, and reports whether there is one.
func (r *Records) Next() bool {
	at := r.next
	if !r.cursor.Next() {
		return false
	}
	if r.text.Tokens[at].Kind != jsontree.Object {
		panic(fault.Newf(fault.InvalidParameter, "argument of %s must be an array of objects", r.function))
	}
	r.value = r.typ.Parse(r.env, r.text.Structure(at, r.shape, r.base), definedRow)
	return true
}

// Value returns the current row.
func (r *Records) Value() string { return r.value }
