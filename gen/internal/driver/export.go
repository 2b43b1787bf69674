package driver

import (
	"context"
	"fmt"
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/buildcache"
	"github.com/pgspecialize/specialize/gen/internal/launch"
	"github.com/pgspecialize/specialize/gen/internal/templates"
	"github.com/pgspecialize/specialize/gen/internal/toolchain"
	"github.com/pgspecialize/specialize/internal/runflags"
	"github.com/pgspecialize/specialize/runtime/v1/export"
)

// Export writes a source's tables to a folder. Where this command lacks the format or the
// client, one program that serves every schema does it, and on success it may not return.
func Export(ctx context.Context, source Source, request runflags.Export) error {
	if err := request.Check(); err != nil {
		return err
	}
	if err := source.Flags.CheckPaths(source.Location, []string{request.Folder}); err != nil {
		return err
	}
	linked := source.clients()
	if linked.arrow = request.Format != "csv"; !linked.arrow && source.inspector() == "" {
		return export.Run(ctx, source.Flags, source.Location, request)
	}
	cache, err := buildcache.Open()
	if err != nil {
		return err
	}
	program, err := cache.Program([]string{fmt.Sprint("export", linked), toolchain.Tags()}, func() (buildcache.Recipe, error) {
		main, err := templates.Render("export.go", templates.Data{Live: linked.live, S3: linked.s3, Arrow: linked.arrow})
		return recipeFor(ctx, toolchain.Program{Files: map[string][]byte{"main.go": main}}), err
	})
	if err != nil {
		return err
	}
	defer program.Close()
	args := slices.Concat([]string{"specialize"}, source.Flags.Args(), request.Args())
	return launch.Command{Path: program.Name(), Args: args, Env: environmentWith(source.Location)}.Run(ctx)
}
