// Package printed has the types whose values a query only passes along, as the text that the
// server printed: xml, aclitem, the names of objects such as regclass, and any unknown type.
//
// A source may hold a value in a form that cannot be turned into text. The query can still
// count it or test it for NULL, so the value is then the reason, raised only if it is looked at.
//
// Like everything under runtime/v1, it is for generated code only.
package printed

import (
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/held"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// unreadable starts a value that is a reason. No text has it.
const unreadable = "\x00"

// Text returns the text of a value.
func Text(v string) string {
	if reason, found := strings.CutPrefix(v, unreadable); found {
		panic(&fault.Error{Code: fault.FeatureNotSupported, Message: reason})
	}
	return v
}

func appendText(_ *eval.Env, dst []byte, v string) []byte { return append(dst, Text(v)...) }

func cannotRead(typeName, source string) string {
	return unreadable + "a value of type " + typeName + " cannot be read from " + source + ": use a dump, text COPY data or a live server"
}

func notReceived(typeName string) func(*eval.Env, string, int32) string {
	reason := cannotRead(typeName, "binary COPY data")
	return func(*eval.Env, string, int32) string { return reason }
}

// Unknown returns the codec of a type of which nothing is known but its name.
func Unknown(name string) *codec.Type[string] {
	notLoaded := cannotRead(name, "a data directory")
	// Nothing reads the elements of a stored array, and each has at least one byte.
	return held.AsText(codec.Info{Name: name, Length: 1, Align: 1}, codec.Type[string]{
		Append:  appendText,
		Receive: notReceived(name),
		Load:    func(*eval.Env, string) string { return notLoaded },
		AppendJSON: func(*eval.Env, []byte, string) []byte {
			panic(fault.Newf(fault.FeatureNotSupported, "converting type %s to JSON is not supported: cast it to text", name))
		},
	})
}
