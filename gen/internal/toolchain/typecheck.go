package toolchain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pgspecialize/specialize/gen/internal/gocode"
)

// TypeCheck checks generated files against the runtime that the module around
// dir requires. Of the user's own files in dir it checks only the names: they may
// well use what is about to be generated, or what is about to go.
func TypeCheck(ctx context.Context, dir string, files map[string][]byte) error {
	if _, err := find(); err != nil {
		return err
	}
	names, err := namesIn(files)
	if err != nil {
		return fmt.Errorf("internal error: generated code does not parse: %w", err)
	}
	list := []string{"list", "-deps", gocode.Module + "/runtime/source"}
	imports := slices.Collect(maps.Values(names.imports))
	if err := goIn(ctx, dir, append(list, imports...)); err != nil {
		if slices.Contains(imports, gocode.BeamPackage) && goIn(ctx, dir, list) == nil {
			return cmp.Or(explainSetup(err.Error()), fmt.Errorf("with `beam: true`, %s must be in a Go module that requires %s too. "+
				"With CHECKOUT as the folder of specialize's source, run:\n%sGo said: %w", dir, beamModule, requireBeamSteps, err))
		}
		return cmp.Or(explainSetup(err.Error()), fmt.Errorf("%s must be in a Go module that requires %s. With CHECKOUT as the folder of its source, run:\n%sGo said: %w",
			dir, gocode.Module, RequireSteps, err))
	}
	if err := vet(ctx, dir, files); err != nil {
		return cmp.Or(ctx.Err(), explainSetup(err.Error()), fmt.Errorf("nothing was written, because the generated code does not compile; "+
			"check that go.mod requires the same version of %s as this command:\n%w", gocode.Module, err))
	}
	return names.clashes(ctx, dir)
}

// vet borrows the type checker of go vet. Importing one would add a tenth to the first build of this command.
func vet(ctx context.Context, dir string, files map[string][]byte) error {
	scratch, err := os.MkdirTemp("", "specialize-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	args := []string{"vet", "-buildtag"} // naming one analyzer turns the others off
	for name, text := range files {
		path := filepath.Join(scratch, name)
		if err := os.WriteFile(path, text, 0o600); err != nil {
			return err
		}
		args = append(args, path)
	}
	return goIn(ctx, dir, args)
}

// goIn runs the go command in the module around dir. Its error is what the command said.
func goIn(ctx context.Context, dir string, args []string) error {
	for _, err := os.Stat(dir); err != nil && dir != filepath.Dir(dir); _, err = os.Stat(dir) {
		dir = filepath.Dir(dir) // it has yet to be made
	}
	var messages strings.Builder
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = dir, &messages, time.Second
	err := cmd.Run()
	if err != nil && messages.Len() > 0 {
		return errors.New(strings.TrimSpace(messages.String()))
	}
	return err
}
