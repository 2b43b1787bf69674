package jsonb

import (
	"math"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/numtext"
	"github.com/pgspecialize/specialize/runtime/v1/array"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/internal/jsontree"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

// Field is v -> key.
func Field(env *eval.Env, v, key string) (_ string, null bool) {
	n, found := jsontree.Outer(v).Field(env.Encode(key))
	return asValue(env, n, found)
}

// FieldText is v ->> key.
func FieldText(env *eval.Env, v, key string) (_ string, null bool) {
	n, found := jsontree.Outer(v).Field(env.Encode(key))
	return asText(env, n, found)
}

// Element is v -> index. A scalar passes for an array of itself.
func Element(env *eval.Env, v string, index int32) (_ string, null bool) {
	n, found := jsontree.Outer(v).Element(int(index))
	return asValue(env, n, found)
}

// ElementText is v ->> index.
func ElementText(env *eval.Env, v string, index int32) (_ string, null bool) {
	n, found := jsontree.Outer(v).Element(int(index))
	return asText(env, n, found)
}

// Path is v #> path.
func Path(env *eval.Env, v, path string) (_ string, null bool) {
	n, found := follow(env, v, path)
	return asValue(env, n, found)
}

// PathText is v #>> path.
func PathText(env *eval.Env, v, path string) (_ string, null bool) {
	n, found := follow(env, v, path)
	return asText(env, n, found)
}

func follow(env *eval.Env, v, path string) (n jsontree.Node, found bool) {
	n, found = jsontree.Root(v), true
	steps := array.Elements(text.Type, path)
	for found && steps.Next() {
		step, null := steps.Value()
		switch {
		case null:
			return n, false
		case n.Kind == jsontree.Array:
			n, found = n.Element(indexOf(step))
		default:
			n, found = n.Field(env.Encode(step))
		}
	}
	return n, found
}

// indexOf reads a path step as an array index, which is out of range if the step is not a number.
func indexOf(step string) int {
	index, err := strconv.ParseInt(strings.TrimLeft(step, numtext.Spaces), 10, 32)
	if err != nil {
		return math.MaxInt32
	}
	return int(index)
}

func asValue(env *eval.Env, n jsontree.Node, found bool) (_ string, null bool) {
	if !found {
		return "", true
	}
	return n.Value(env), false
}

func asText(env *eval.Env, n jsontree.Node, found bool) (_ string, null bool) {
	switch {
	case !found || n.Kind == jsontree.Null:
		return "", true
	case n.Kind == jsontree.String:
		return env.Decode(n.Data), false
	}
	return env.Keep(n.Append(env, env.Buffer())), false
}

// Exists is v ? key.
func Exists(env *eval.Env, v, key string) bool {
	n, key := jsontree.Outer(v), env.Encode(key)
	if n.Kind == jsontree.Array {
		return hasElement(n, jsontree.Node{Kind: jsontree.String, Data: key}, 0)
	}
	_, found := n.Field(key)
	return found
}

// ExistsAny is v ?| keys.
func ExistsAny(env *eval.Env, v, keys string) bool { return anyKey(env, v, keys, true) }

// ExistsAll is v ?& keys.
func ExistsAll(env *eval.Env, v, keys string) bool { return !anyKey(env, v, keys, false) }

// anyKey reports whether some key exists, or if !exists, is missing. NULLs do neither.
func anyKey(env *eval.Env, v, keys string, exists bool) bool {
	it := array.Elements(text.Type, keys)
	for it.Next() {
		if key, null := it.Value(); !null && Exists(env, v, key) == exists {
			return true
		}
	}
	return false
}

// TypeOf is jsonb_typeof.
func TypeOf(v string) string { return jsontree.Root(v).Kind.String() }

// ArrayLength is jsonb_array_length.
func ArrayLength(v string) int32 {
	n := jsontree.Root(v)
	requireArray(n.Kind)
	return int32(n.Open().Count)
}

func requireArray(k jsontree.Kind) {
	switch k {
	case jsontree.Array:
	case jsontree.Object:
		panic(fault.Newf(fault.InvalidParameter, "cannot get array length of a non-array"))
	default:
		panic(fault.Newf(fault.InvalidParameter, "cannot get array length of a scalar"))
	}
}

func cannotCast(k jsontree.Kind, target string) *fault.Error {
	name := k.String()
	if k == jsontree.Number {
		name = "numeric"
	}
	return fault.Newf(fault.InvalidParameter, "cannot cast jsonb %s to type %s", name, target)
}

// ToBool is the cast to boolean. In every cast, JSON's null becomes SQL's.
func ToBool(v string) (_, null bool) {
	k := jsontree.Root(v).Kind
	if k != jsontree.True && k != jsontree.False && k != jsontree.Null {
		panic(cannotCast(k, "boolean"))
	}
	return k == jsontree.True, k == jsontree.Null
}

func toNumber[T any](v, target string, convert func(numeric.Value) T) (result T, null bool) {
	switch n := jsontree.Root(v); n.Kind {
	case jsontree.Null:
		return result, true
	case jsontree.Number:
		return convert(n.Number()), false
	default:
		panic(cannotCast(n.Kind, target))
	}
}

// ToNumeric is the cast to numeric.
func ToNumeric(v string) (_ numeric.Value, null bool) {
	return toNumber(v, "numeric", func(n numeric.Value) numeric.Value { return n })
}

// ToInt2 is the cast to smallint.
func ToInt2(v string) (_ int16, null bool) { return toNumber(v, "smallint", numeric.ToInt2) }

// ToInt4 is the cast to integer.
func ToInt4(v string) (_ int32, null bool) { return toNumber(v, "integer", numeric.ToInt4) }

// ToInt8 is the cast to bigint.
func ToInt8(v string) (_ int64, null bool) { return toNumber(v, "bigint", numeric.ToInt8) }

// ToFloat4 is the cast to real.
func ToFloat4(v string) (_ float32, null bool) { return toNumber(v, "real", numeric.ToFloat4) }

// ToFloat8 is the cast to double precision.
func ToFloat8(v string) (_ float64, null bool) {
	return toNumber(v, "double precision", numeric.ToFloat8)
}
