package jsontree

import (
	"errors"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
)

// Attempt returns the error that f raises if its input is at fault, or nil. An error
// that is a limit of ours, or damage, says nothing of the input, and is raised again.
func Attempt(f func()) *fault.Error {
	err := fault.Catch(f)
	switch problem, ok := errors.AsType[*fault.Error](err); {
	case !ok:
		fault.Check(err)
		return nil
	case problem == errTooDeep, problem.Code == fault.FeatureNotSupported, problem.Code == fault.LimitExceeded, problem.Code == fault.DataCorrupted:
		panic(problem)
	default:
		return problem
	}
}
