package jsonb

import (
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/v1/array"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/internal/jsontree"
)

// Builders write json. Those of jsonb read that back, which puts numbers and keys in their normal form.

const nullNotAllowed = "22004"

var errNullKey = &fault.Error{Code: nullNotAllowed, Message: "null value not allowed for object key"}

func appendJSON[T any](env *eval.Env, dst []byte, t *codec.Type[T], v T) []byte {
	if t.AppendJSON == nil {
		return chars.AppendJSON(dst, t.Text(env, v))
	}
	return t.AppendJSON(env, dst, v)
}

// JSONOf is to_json.
func JSONOf[T any](env *eval.Env, t *codec.Type[T], v T) string {
	return env.Keep(appendJSON(env, env.Buffer(), t, v))
}

// Of is to_jsonb.
func Of[T any](env *eval.Env, t *codec.Type[T], v T) string { return FromText(env, JSONOf(env, t, v)) }

// JSONOfArray is array_to_json.
func JSONOfArray[T any](env *eval.Env, element *codec.Type[T], a string, lineFeeds bool) string {
	return JSONOfRow(env, array.Of(element), a, lineFeeds)
}

// JSONOfRow is row_to_json.
func JSONOfRow[T any](env *eval.Env, t *codec.Type[T], v T, lineFeeds bool) string {
	if lineFeeds {
		return withLineFeeds(env, JSONOf(env, t, v))
	}
	return JSONOf(env, t, v)
}

func isJSON(t *codec.Info) bool { return t.OID == Type.OID || t.OID == TextType.OID }

// KeyOf is JSONOf for a value that may be the key of an object.
func KeyOf[T any](env *eval.Env, t *codec.Type[T], v T) string {
	text := JSONOf(env, t, v)
	if isJSON(&t.Info) || text[0] == '[' || text[0] == '{' {
		panic(fault.Newf(fault.InvalidParameter, "key value must be scalar, not array, composite, or json"))
	}
	return text
}

// writer writes the elements or members of one container.
type writer struct {
	text        []byte
	started     bool
	absentNulls bool
	binary      bool            // whether the text is to become jsonb
	keys        map[string]bool // nil unless they must be unique
}

func newWriter(env *eval.Env, opener string, binary, absentNulls, uniqueKeys bool) writer {
	w := writer{text: append(env.Buffer(), opener...), absentNulls: absentNulls, binary: binary}
	if uniqueKeys {
		w.keys = map[string]bool{}
	}
	return w
}

// add writes a value after what comes before it.
func (w *writer) add(value eval.Argument, before ...string) {
	if value.Null {
		value.Text = "null"
		if w.absentNulls {
			return
		}
	}
	if w.started {
		w.text = append(w.text, ", "...)
	}
	for _, s := range before {
		w.text = append(w.text, s...)
	}
	w.text, w.started = append(w.text, value.Text...), true
}

// addMember takes a key as KeyOf gives it.
func (w *writer) addMember(key string, value eval.Argument) {
	if key[0] == '"' {
		key = key[1 : len(key)-1]
	}
	if w.keys != nil {
		switch {
		case w.keys[key] && w.binary:
			panic(errDuplicateKey)
		case w.keys[key]:
			panic(fault.Newf(errDuplicateKey.Code, `%s: "%s"`, errDuplicateKey.Message, key))
		}
		w.keys[key] = true
	}
	w.add(value, `"`, key, `" : `)
}

var errDuplicateKey = &fault.Error{Code: "22030", Message: "duplicate JSON object key value"}

func (w *writer) finish(env *eval.Env, closer string) string {
	text := env.Keep(append(w.text, closer...))
	if w.binary {
		return jsontree.FromText(env, text)
	}
	return text
}

func constructArray(env *eval.Env, binary, absentNulls bool, elements []eval.Argument) string {
	w := newWriter(env, "[", binary, absentNulls, false)
	for _, element := range elements {
		w.add(element)
	}
	return w.finish(env, "]")
}

// constructObject takes keys and values in turn.
func constructObject(env *eval.Env, binary, absentNulls, uniqueKeys bool, args []eval.Argument) string {
	if len(args)%2 != 0 {
		panic(fault.Newf(fault.InvalidParameter, "argument list must have even number of elements"))
	}
	w := newWriter(env, "{", binary, absentNulls, uniqueKeys)
	for i := 0; i < len(args); i += 2 {
		switch {
		case args[i].Null && binary:
			panic(fault.Newf(fault.InvalidParameter, "argument %d: key must not be null", i+1))
		case args[i].Null:
			panic(errNullKey)
		}
		w.addMember(args[i].Text, args[i+1])
	}
	return w.finish(env, "}")
}

// ConstructArray is JSON_ARRAY for jsonb.
func ConstructArray(env *eval.Env, absentNulls bool, args ...eval.Argument) string {
	return constructArray(env, true, absentNulls, args)
}

// JSONConstructArray is JSON_ARRAY for json.
func JSONConstructArray(env *eval.Env, absentNulls bool, args ...eval.Argument) string {
	return constructArray(env, false, absentNulls, args)
}

// ConstructObject is JSON_OBJECT for jsonb.
func ConstructObject(env *eval.Env, absentNulls, uniqueKeys bool, args ...eval.Argument) string {
	return constructObject(env, true, absentNulls, uniqueKeys, args)
}

// JSONConstructObject is JSON_OBJECT for json.
func JSONConstructObject(env *eval.Env, absentNulls, uniqueKeys bool, args ...eval.Argument) string {
	return constructObject(env, false, absentNulls, uniqueKeys, args)
}

// BuildArray is jsonb_build_array.
func BuildArray(env *eval.Env, args ...eval.Argument) string {
	return constructArray(env, true, false, args)
}

// JSONBuildArray is json_build_array.
func JSONBuildArray(env *eval.Env, args ...eval.Argument) string {
	return constructArray(env, false, false, args)
}

// BuildObject is jsonb_build_object.
func BuildObject(env *eval.Env, args ...eval.Argument) string {
	return constructObject(env, true, false, false, args)
}

// JSONBuildObject is json_build_object.
func JSONBuildObject(env *eval.Env, args ...eval.Argument) string {
	return constructObject(env, false, false, false, args)
}

// JSONFromPairs is json_object of one array.
func JSONFromPairs(env *eval.Env, pairs string) string {
	dims, _ := array.NDims(pairs)
	switch columns, _ := array.Length(pairs, dims); {
	case dims > 2:
		panic(errSubscripts)
	case dims == 2 && columns != 2:
		panic(fault.Newf(errSubscripts.Code, "array must have two columns"))
	case columns%2 != 0:
		panic(fault.Newf(errSubscripts.Code, "array must have even number of elements"))
	}
	return objectOfTexts(env, array.Arguments(pairs))
}

// JSONFromLists is json_object of keys and values.
func JSONFromLists(env *eval.Env, keyArray, valueArray string) string {
	keys, values := list(keyArray), list(valueArray)
	switch {
	case (len(keys) == 0) != (len(values) == 0):
		panic(errSubscripts)
	case len(keys) != len(values):
		panic(fault.Newf(errSubscripts.Code, "mismatched array dimensions"))
	}
	pairs := make([]eval.Argument, 0, 2*len(keys))
	for i, key := range keys {
		pairs = append(pairs, key, values[i])
	}
	return objectOfTexts(env, pairs)
}

func objectOfTexts(env *eval.Env, pairs []eval.Argument) string {
	for i := range pairs {
		pairs[i].Text = env.Keep(chars.AppendJSON(env.Buffer(), pairs[i].Text))
	}
	return JSONBuildObject(env, pairs...)
}

// FromPairs is jsonb_object of one array.
func FromPairs(env *eval.Env, pairs string) string { return FromText(env, JSONFromPairs(env, pairs)) }

// FromLists is jsonb_object of keys and values.
func FromLists(env *eval.Env, keys, values string) string {
	return FromText(env, JSONFromLists(env, keys, values))
}
