package fleet

import (
	"context"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/run"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/engine"
	"github.com/pgspecialize/specialize/runtime/v1/program"
)

// Params returns a function that gives a caller's values as Request.Params, or what is wrong with one.
func Params(asText func(*engine.Run) []string) func() ([]string, error) {
	return func() (texts []string, _ error) {
		err := engine.Execute(context.Background(), table.NewDB(settled{}), &engine.Needs{}, []run.Option{run.TimeZone("UTC")}, nil, func(r *engine.Run) {
			texts = asText(r)
		})
		return texts, err
	}
}

// Param returns one of those.
func Param[T any](r *engine.Run, t *codec.Type[T], value T, null bool) string {
	if null {
		return program.NullParam
	}
	return strings.Clone(t.Text(r.NewWorker(0).Env, value))
}
