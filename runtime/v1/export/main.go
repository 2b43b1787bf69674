// Package export writes the tables of a source to a folder, a file for each.
//
// It is for the specialize command, and the program that it builds when a format or a source needs more than it links.
package export

import (
	"cmp"
	"context"
	"os"
	"runtime"

	"github.com/spf13/pflag"

	"github.com/pgspecialize/specialize/internal/exit"
	"github.com/pgspecialize/specialize/internal/runflags"
	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/options"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/program"
)

// Main exports the source that the environment names, and exits.
func Main(connect program.Connector) {
	exit.Run("specialize", func(ctx context.Context) error {
		var request runflags.Export
		flags, set := program.NewFlags(connect), pflag.NewFlagSet("", pflag.ContinueOnError)
		request.Define(set, flags)
		if err := set.Parse(os.Args[1:]); err != nil {
			return err
		}
		request.Tables = set.Args()
		return Run(ctx, flags, os.Getenv(runflags.SourceVariable), request)
	})
}

// opener is the side of package program's flags that speaks in the runtime's own types.
type opener interface {
	WithSource(ctx context.Context, location string, work func(table.Source, options.Set) error) error
}

// Run writes every table that it can, and fails if there is any that it cannot.
func Run(ctx context.Context, flags runflags.Flags, location string, request runflags.Export) error {
	return flags.(opener).WithSource(ctx, location, func(source table.Source, set options.Set) error {
		// With a heap of next to nothing, collections would take a third of the time for small tables. This is never touched.
		defer runtime.KeepAlive(make([]byte, min(cmp.Or(set.Memory, memory.DefaultLimit())/8, 32<<20)))
		e := &exporter{Export: request, set: set}
		return e.run(ctx, source, func(paths []string) error { return flags.CheckPaths(location, paths) })
	})
}
