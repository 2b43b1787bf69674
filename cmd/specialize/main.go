// Specialize compiles PostgreSQL tables and queries into Go that reads dumps,
// data directories and COPY data without a server.
package main

import (
	"context"
	"os"

	"github.com/pgspecialize/specialize/gen"
	"github.com/pgspecialize/specialize/internal/exit"
)

func main() {
	exit.Run("specialize", func(ctx context.Context) error { return gen.Run(ctx, os.Args[1:]...) })
}
