package program

import (
	"cmp"
	"context"
	"os"

	"github.com/pgspecialize/specialize/runtime/internal/options"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// WithSource opens a SOURCE argument for work that is no query. Its warnings and progress go to standard error.
func (f *flags) WithSource(ctx context.Context, location string, work func(table.Source, options.Set) error) error {
	set, _, stop := f.Watch(os.Stderr)
	defer stop()
	return profiled(f.cpuProfile, func() error {
		db, err := f.Open(ctx, location)
		if err != nil {
			return err
		}
		if err = work(table.SourceOf(db), set); err != nil {
			err = f.explainOptions(err)
		}
		return cmp.Or(err, db.Close())
	})
}
