package driver

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/buildcache"
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/launch"
	"github.com/pgspecialize/specialize/gen/internal/toolchain"
	"github.com/pgspecialize/specialize/internal/focus"
	"github.com/pgspecialize/specialize/internal/runflags"
)

const inspectorPackage = gocode.Module + "/runtime/internal/inspector"

// runInspector reads a live server's schema in a program of its own.
func (s Source) runInspector(ctx context.Context, statement *focus.Statement) (*runflags.Inspection, error) {
	request, err := json.Marshal(statement)
	if err != nil {
		return nil, err
	}
	cache, err := buildcache.Open()
	if err != nil {
		return nil, err
	}
	program, err := cache.Program([]string{inspectorPackage}, func() (buildcache.Recipe, error) {
		return recipeFor(ctx, toolchain.Program{Package: inspectorPackage}), nil
	})
	if err != nil {
		return nil, err
	}
	defer program.Close()
	open, end := io.Pipe()
	defer end.Close()
	var printed strings.Builder
	command := launch.Command{
		Path: program.Name(), Args: append([]string{"specialize"}, s.Flags.Args()...), Env: environmentWith(s.Location),
		Input: io.MultiReader(bytes.NewReader(append(request, '\n')), open), Output: &printed,
	}
	if err := command.Run(ctx); err != nil {
		return nil, err
	}
	return runflags.ParseInspection(printed.String())
}
