package codectest

import (
	"fmt"

	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Args are literals of one type, to call functions with.
type Args[T any] struct {
	Type     *codec.Type[T]
	Literals []string
}

// ArgsOf returns Args of a type.
func ArgsOf[T any](typ *codec.Type[T], literals ...string) Args[T] { return Args[T]{typ, literals} }

// SQL returns one argument as an expression.
func (a Args[T]) SQL(i int) string { return "(" + Quote(a.Literals[i]) + "::" + a.Type.Name + ")" }

// Value returns one argument as the runtime holds it.
func (a Args[T]) Value(env *eval.Env, i int) T {
	return a.Type.Parse(env, a.Literals[i], codec.NoModifier)
}

// Unary returns a case for each argument. The format has a %s for it.
func Unary[A, R any](format string, a Args[A], result *codec.Type[R], f func(A) R) []Case {
	cases := make([]Case, len(a.Literals))
	for i := range cases {
		cases[i] = Case{fmt.Sprintf(format, a.SQL(i)), func(env *eval.Env) string { return result.Text(env, f(a.Value(env, i))) }}
	}
	return cases
}

// Binary returns a case for each pair of arguments. The format has a %s for each.
func Binary[A, B, R any](format string, a Args[A], b Args[B], result *codec.Type[R], f func(A, B) R) []Case {
	var cases []Case
	for i := range a.Literals {
		for j := range b.Literals {
			cases = append(cases, Case{fmt.Sprintf(format, a.SQL(i), b.SQL(j)), func(env *eval.Env) string {
				return result.Text(env, f(a.Value(env, i), b.Value(env, j)))
			}})
		}
	}
	return cases
}
