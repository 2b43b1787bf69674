package jsonpath

import (
	"fmt"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/array"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/datetime"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/internal/jsontree"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

// This file has the functions of the SQL standard. Each takes its PASSING clause as a
// text array that has, for each variable, its name, the name of a type, and its value as that prints it.

func startPassing(env *eval.Env, v string, p *Path, passing string) *run {
	r := newRun(env, v, p, true)
	for it := array.Elements(text.Type, passing); it.Next(); r.lastOrigin++ {
		name, _ := it.Value()
		it.Next()
		typeName, _ := it.Value()
		it.Next()
		v := value{Node: jsontree.Node{Kind: jsontree.Null}}
		if input, null := it.Value(); !null {
			v = passedValue(env, typeName, input)
		}
		r.passed = append(r.passed, variable{name, v})
	}
	return r
}

func passedValue(env *eval.Env, typeName, input string) value {
	t, _ := sqltype.Builtin(typeName)
	m := moment{kind: t.Kind}
	switch t.Kind { // the others are dates and times without a zone
	case sqltype.Text:
		return value{Node: jsontree.StringOf(env, input)}
	case sqltype.Numeric:
		return value{Node: jsontree.NumberOf(env, numeric.Type.Parse(env, input, codec.NoModifier))}
	case sqltype.JSON:
		return value{Node: jsontree.Root(jsontree.FromText(env, input))}
	case sqltype.TimeTZ:
		clock := datetime.TimeTZType.Parse(env, input, codec.NoModifier)
		m.count, m.offset = int64(clock.Time), clock.Offset
	case sqltype.TimestampTZ:
		m.count = int64(datetime.TimestampTZType.Parse(env, input, codec.NoModifier))
	default:
		m = parseMoment(env, t.Kind, input, "")
	}
	return value{moment: new(m)}
}

// JSONExists is JSON_EXISTS.
func JSONExists(env *eval.Env, v string, p *Path, passing string, raises, ifFailed, nullIfFailed bool) (_, null bool) {
	if exists, failed := startPassing(env, v, p, passing).hasResult(p, !raises); !failed {
		return exists, false
	}
	return ifFailed, nullIfFailed
}

// JSONQuery is JSON_VALUE if the form is "value". Otherwise it is JSON_QUERY, and the form is
// "plain", "unquoted", "wrapped" or "wrapped if many". The column, if any, is for messages.
// The type of the result has a shape, as jsontree describes.
func JSONQuery[T any](
	env *eval.Env, t *codec.Type[T], v string, p *Path, passing, form, column, shape string, modifier int32,
	raisesIfEmpty bool, ifEmpty T, nullIfEmpty, raises bool, ifFailed T, nullIfFailed bool,
) (result T, null bool) {
	r := startPassing(env, v, p, passing)
	defer r.release()
	values := r.results(p, !raises)
	switch {
	case r.failure != nil:
		return ifFailed, nullIfFailed
	case len(values) == 0 && raisesIfEmpty:
		panic(fault.Newf("22035", "no SQL/JSON item found for specified path%s", naming(" of column %s", column, "")))
	case len(values) == 0:
		return ifEmpty, nullIfEmpty
	}
	problem := jsontree.Attempt(func() {
		var input string
		if form == "value" {
			input, null = r.scalarInput(values, jsontree.Root(shape), column)
		} else {
			input = r.queryInput(values, jsontree.Root(shape), form, column)
		}
		if !null {
			result = t.Parse(env, input, modifier)
		}
	})
	switch {
	case problem == nil:
		return result, null
	case raises:
		panic(problem)
	}
	return ifFailed, nullIfFailed
}

func naming(format, column, otherwise string) string {
	if column == "" {
		return otherwise
	}
	return fmt.Sprintf(format, `"`+column+`"`)
}

func (r *run) json(v value) string { return r.env.Keep(r.node(v).Append(r.env, r.env.Buffer())) }

// scalarInput returns the text that JSON_VALUE's result is read from.
func (r *run) scalarInput(values []value, shape jsontree.Node, column string) (_ string, null bool) {
	switch v := values[0]; {
	case len(values) > 1 || v.IsContainer():
		panic(fault.Newf("2203F", "JSON path expression %s must return single scalar item", naming("for column %s", column, "in JSON_VALUE")))
	case v.is(jsontree.Null):
		return "", true
	case shape.Kind == jsontree.True:
		return r.json(v), false
	case v.isBool():
		return r.text(v)[:1], false
	case v.moment != nil:
		return v.moment.output(r.env), false
	}
	return r.text(values[0]), false
}

// queryInput returns the text that JSON_QUERY's result is read from.
func (r *run) queryInput(values []value, shape jsontree.Node, form, column string) string {
	v := values[0]
	switch {
	case form == "wrapped", form == "wrapped if many" && len(values) > 1:
		v = value{Node: jsontree.Outer(r.array(values))}
	case len(values) > 1:
		panic(fault.Newf("22034", "JSON path expression %s must return single item when no wrapper is requested",
			naming("for column %s", column, "in JSON_QUERY")))
	case form == "unquoted":
		return r.text(v)
	}
	if shape.Kind != jsontree.Array {
		return r.json(v)
	}
	d := jsontree.Parse(r.env, r.json(v))
	defer d.Release()
	return d.Structure(0, shape, "")
}

// TableItems returns, as an array, those that one path of JSON_TABLE makes rows of.
func TableItems(env *eval.Env, v string, p *Path, passing string, raises bool) string {
	r := startPassing(env, v, p, passing)
	defer r.release()
	if values := r.results(p, !raises); r.failure == nil {
		return r.array(values)
	}
	return r.array(nil)
}

// TableRows is the rows that sibling paths of JSON_TABLE give, one path after another.
type TableRows struct {
	env     *eval.Env
	paths   []eval.Argument
	items   Items
	path    int32
	ordinal int32
	pads    bool // whether a row of NULLs is due if there is no other
}

// Siblings takes an array of the results of TableItems.
func Siblings(env *eval.Env, paths string, pads bool) TableRows {
	return TableRows{env: env, paths: array.Arguments(paths), pads: pads}
}

// Next moves to the next row, and reports whether there is one.
func (t *TableRows) Next() bool {
	for !t.items.Next() {
		if len(t.paths) == 0 {
			pads := t.pads
			t.path, t.pads = 0, false
			return pads
		}
		if !t.paths[0].Null {
			t.items = itemsOf(t.env, t.paths[0].Text)
		}
		t.paths, t.path, t.ordinal = t.paths[1:], t.path+1, 0
	}
	t.ordinal, t.pads = t.ordinal+1, false
	return true
}

// Value returns the number of the row's path, or zero for padding, and the number and value of its item.
func (t *TableRows) Value() (path, ordinal int32, item string) {
	return t.path, t.ordinal, t.items.item
}
