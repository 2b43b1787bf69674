// Package jsonb implements jsonb and json.
//
// A json value is its text. A jsonb value is a string in PostgreSQL's on-disk
// layout, read in place. Its strings stay in the database's encoding, as the
// order of an object's keys depends on their stored length.
//
// Like everything under runtime/v1, it is for generated code only.
package jsonb

import (
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/typeinfo"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/internal/jsontree"
)

// Type is jsonb.
var Type = &codec.Type[string]{
	Info:       typeinfo.Of(sqltype.JSONB),
	Parse:      func(env *eval.Env, text string, _ int32) string { return FromText(env, text) },
	Append:     appendValue,
	AppendJSON: appendValue,
	Receive:    receive,
	Load:       func(_ *eval.Env, datum string) string { return jsontree.Outer(datum).Data },
	Store:      store,
	Compare:    func(a, b string) int { return compare(strings.Compare, jsontree.Outer(a), jsontree.Outer(b), 0) },
	Hash:       func(v string) uint64 { return hash(jsontree.Root(v), 0) },
}

// TextType is json.
var TextType = &codec.Type[string]{
	Info:       typeinfo.Of(sqltype.JSON),
	Parse:      func(_ *eval.Env, text string, _ int32) string { return validated(text) },
	Append:     appendVerbatim,
	AppendJSON: appendVerbatim,
	Receive:    func(env *eval.Env, field string, _ int32) string { return validated(chars.Receive(env, field)) },
	Load:       (*eval.Env).Decode,
	Store:      store,
}

func store(dst []byte, v string) []byte                       { return append(dst, v...) }
func appendVerbatim(_ *eval.Env, dst []byte, v string) []byte { return append(dst, v...) }
func appendValue(env *eval.Env, dst []byte, v string) []byte {
	return jsontree.Root(v).Append(env, dst)
}

func validated(text string) string {
	jsontree.Parse(nil, text).Release()
	return text
}

func receive(env *eval.Env, field string, _ int32) string {
	const version = 1
	if field == "" {
		panic(fault.ErrShortField)
	}
	if field[0] != version {
		panic(fault.Newf(fault.InvalidBinary, "unsupported jsonb version number %d", field[0]))
	}
	return FromText(env, chars.Receive(env, field[1:]))
}

// FromText is the cast from json, and the input function.
func FromText(env *eval.Env, text string) string { return jsontree.FromText(env, text) }

// ToText is the cast to json.
func ToText(env *eval.Env, v string) string { return env.Keep(appendValue(env, env.Buffer(), v)) }
