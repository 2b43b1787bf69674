package text

import (
	"errors"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// IsValidInput is pg_input_is_valid. The last two arguments are a NULL that only carries the type.
func IsValidInput[T any](env *eval.Env, t *codec.Type[T], input string, modifier int32, _ T, _ bool) bool {
	err := fault.Catch(func() { t.Parse(env, input, modifier) })
	// Input that is merely not supported here may well be valid.
	if problem, ok := errors.AsType[*fault.Error](err); !ok || problem.Code == fault.FeatureNotSupported || problem.Code == "54001" {
		fault.Check(err)
	}
	return err == nil
}

// Known returns a value unless it is the mark of one that is not known, for which it raises an error.
func Known(value, mark, problem string) string {
	if value == mark {
		panic(fault.Newf(fault.FeatureNotSupported, "%s", problem))
	}
	return value
}
