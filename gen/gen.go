// Package gen is the compiler. Its only entrance is the specialize command's
// own command line, which docs/command.md describes.
package gen

import (
	"context"

	"github.com/pgspecialize/specialize/gen/internal/cli"
)

// Run does what the specialize command does with these arguments, on this
// process's standard streams. The subcommand query may replace the process
// with the query's program, and then Run does not return.
func Run(ctx context.Context, args ...string) error { return cli.Run(ctx, args) }
