package driver

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/buildcache"
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/launch"
	"github.com/pgspecialize/specialize/gen/internal/toolchain"
	"github.com/pgspecialize/specialize/internal/runflags"
	"github.com/pgspecialize/specialize/internal/sourceurl"
)

// clients are the heavy packages that a program links.
type clients struct{ live, s3, arrow bool }

func (s Source) clients() clients {
	isRemote := func(arg string) bool {
		flag, value, _ := strings.Cut(arg, "=")
		return (flag == "--wal" || flag == "--parent") && sourceurl.IsObject(value)
	}
	needs := clients{s3: slices.ContainsFunc(s.Flags.Args(), isRemote), arrow: s.Flags.Columnar()}
	for _, text := range append(s.shards(), s.Location) {
		_, own, _ := splitFlags(text) // opening it says what is wrong
		needs.live = needs.live || sourceurl.IsServer(text)
		needs.s3 = needs.s3 || sourceurl.IsObject(text) || slices.ContainsFunc(own, isRemote)
	}
	return needs
}

// inspector returns the package of the program that can read the source, or nothing if this one can.
func (s Source) inspector() string {
	const folder = gocode.Module + "/runtime/internal/inspector/"
	switch needs := s.clients(); {
	case connect != nil:
	case sourceurl.IsServer(s.Location) && needs.s3:
		return folder + "both"
	case sourceurl.IsServer(s.Location): // a later shard that is live is not opened for the schema
		return folder + "live"
	case needs.s3:
		return folder + "s3"
	}
	return ""
}

// runInspector writes the answer to output, or if that is nil, to standard output.
func (s Source) runInspector(ctx context.Context, request runflags.Request, output io.Writer) error {
	encoded, err := json.Marshal(request)
	if err != nil {
		return err
	}
	cache, err := buildcache.Open()
	if err != nil {
		return err
	}
	program, err := cache.Program([]string{s.inspector()}, func() (buildcache.Recipe, error) {
		return recipeFor(ctx, toolchain.Program{Package: s.inspector()}), nil
	})
	if err != nil {
		return err
	}
	defer program.Close()
	open, end := io.Pipe()
	defer end.Close()
	args, environment := s.launching(s.Location)
	command := launch.Command{
		Path: program.Name(), Args: append([]string{"specialize"}, args...), Env: environment,
		Input: io.MultiReader(bytes.NewReader(append(encoded, '\n')), open), Output: output,
	}
	return command.Run(ctx)
}
