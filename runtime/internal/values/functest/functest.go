// Package functest compares a runtime function with the server's on every
// combination of some arguments.
package functest

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/values/codectest"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Arg is the values to try for one parameter, or the type of a result.
type Arg struct {
	sqlType  string // empty if only the Go function has the parameter
	literals []string
	parse    func(env *eval.Env, literal string) reflect.Value
	print    func(env *eval.Env, v reflect.Value) string
}

// Of returns values of a type, as literals.
func Of[T any](typ *codec.Type[T], literals ...string) Arg {
	a := Prepared(func(env *eval.Env, literal string) T { return typ.Parse(env, literal, codec.NoModifier) }, literals...)
	a.sqlType = typ.Name
	a.print = func(env *eval.Env, v reflect.Value) string { return typ.Text(env, v.Interface().(T)) }
	return a
}

// Prepared returns texts that the Go function takes in compiled form.
func Prepared[T any](compile func(*eval.Env, string) T, literals ...string) Arg {
	return Arg{sqlType: "text", literals: literals, parse: func(env *eval.Env, literal string) reflect.Value {
		return reflect.ValueOf(compile(env, literal))
	}}
}

// Fixed returns an argument that SQL does not have, such as a collator.
func Fixed[T any](v T) Arg {
	return Arg{literals: []string{""}, parse: func(*eval.Env, string) reflect.Value { return reflect.ValueOf(v) }}
}

// Check compares function f with an expression, which has a %s for each SQL
// argument. f may take an *eval.Env first, and may return a NULL flag second.
func Check(t *testing.T, o *codectest.Oracle, expression string, f any, result Arg, args ...Arg) {
	t.Helper()
	var cases []codectest.Case
	for _, literals := range combinations(args) {
		var operands []any
		for i, a := range args {
			if a.sqlType != "" {
				operands = append(operands, codectest.Quote(literals[i])+"::"+a.sqlType)
			}
		}
		cases = append(cases, codectest.Case{SQL: fmt.Sprintf(expression, operands...), Go: func(env *eval.Env) string {
			results := call(env, reflect.ValueOf(f), args, literals)
			if len(results) > 1 && results[1].Bool() {
				return codectest.Null
			}
			return result.print(env, results[0])
		}})
	}
	t.Run(expression, func(t *testing.T) { o.Compare(t, cases) })
}

func call(env *eval.Env, f reflect.Value, args []Arg, literals []string) []reflect.Value {
	var in []reflect.Value
	if f.Type().NumIn() > len(args) {
		in = append(in, reflect.ValueOf(env))
	}
	for i, a := range args {
		in = append(in, a.parse(env, literals[i]))
	}
	return f.Call(in)
}

func combinations(args []Arg) (all [][]string) {
	if len(args) == 0 {
		return [][]string{nil}
	}
	for _, rest := range combinations(args[1:]) {
		for _, literal := range args[0].literals {
			all = append(all, slices.Concat([]string{literal}, rest))
		}
	}
	return all
}

// EachEncoding runs a subtest against a server in each supported encoding.
func EachEncoding(t *testing.T, test func(*testing.T, *codectest.Oracle)) {
	t.Helper()
	for _, encoding := range []eval.Encoding{eval.UTF8, eval.SQLASCII, eval.Latin1, eval.Win1252} {
		t.Run(encoding.String(), func(t *testing.T) {
			o := codectest.Start(t, "-E"+encoding.String())
			o.Env.Encoding = encoding
			if encoding == eval.SQLASCII {
				o.Exec(t, "SET client_encoding = SQL_ASCII")
			}
			test(t, o)
		})
	}
}
