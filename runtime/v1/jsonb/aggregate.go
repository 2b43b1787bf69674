package jsonb

import (
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// The state of an aggregate is a run of items, so that two merge by concatenation.
// An item is JSON text, or nothing for NULL. Neither of these bytes can be in it.
const (
	itemEnd   = "\x00"
	onNewLine = "\x01" // follows an array or a row
)

// AppendElement appends a row of json_agg or its kin to their state.
func AppendElement[T any](env *eval.Env, dst []byte, t *codec.Type[T], v T, null bool) []byte {
	if null {
		return append(dst, itemEnd...)
	}
	start := len(dst)
	dst = appendJSON(env, dst, t, v)
	if !isJSON(&t.Info) && (dst[start] == '[' || dst[start] == '{') {
		dst = append(dst, onNewLine...)
	}
	return append(dst, itemEnd...)
}

// AppendMember appends a row of json_object_agg or its kin to their state.
func AppendMember[K, V any](env *eval.Env, dst []byte, keyType *codec.Type[K], key K, noKey bool, t *codec.Type[V], v V, null bool) []byte {
	if !noKey {
		dst = append(dst, KeyOf(env, keyType, key)...)
	}
	return AppendElement(env, append(dst, itemEnd...), t, v, null)
}

func nextItem(state string) (item eval.Argument, startsLine bool, rest string) {
	text, rest, _ := strings.Cut(state, itemEnd)
	text, startsLine = strings.CutSuffix(text, onNewLine)
	return eval.Argument{Text: text, Null: text == ""}, startsLine, rest
}

// FinishArray gives the result of json_agg or its kin: jsonb if binary, and otherwise json.
func FinishArray(env *eval.Env, state string, binary, absentNulls bool) string {
	w := newWriter(env, "[", binary, absentNulls, false)
	for state != "" {
		element, startsLine, rest := nextItem(state)
		state = rest
		if startsLine && w.started {
			w.add(element, "\n ")
		} else {
			w.add(element)
		}
	}
	return w.finish(env, "]")
}

// FinishObject gives the result of json_object_agg or its kin, likewise.
func FinishObject(env *eval.Env, state string, binary, absentNulls, uniqueKeys bool) string {
	w := newWriter(env, "{ ", binary, absentNulls, uniqueKeys)
	for state != "" {
		key, _, rest := nextItem(state)
		switch {
		case key.Null && binary:
			panic(fault.Newf(fault.InvalidParameter, "field name must not be null"))
		case key.Null:
			panic(errNullKey)
		}
		var value eval.Argument
		value, _, state = nextItem(rest)
		w.addMember(key.Text, value)
	}
	return w.finish(env, " }")
}
