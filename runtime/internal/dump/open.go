// Package dump reads the output of pg_dump and pg_dumpall as a table.Source.
package dump

import (
	"context"
	"errors"
	"io"

	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// Open opens a dump file, folder or named pipe.
func Open(_ context.Context, _, _ string) (table.Source, error) {
	return nil, errors.ErrUnsupported
}

// Read opens a dump that can be read only once.
func Read(_ context.Context, _ string, _ io.Reader, _ string) (table.Source, error) {
	return nil, errors.ErrUnsupported
}
