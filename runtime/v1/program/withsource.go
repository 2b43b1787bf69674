package program

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/pgspecialize/specialize/internal/printable"
	"github.com/pgspecialize/specialize/internal/progress"
	"github.com/pgspecialize/specialize/runtime/internal/options"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// WithSource opens a SOURCE argument for work that is no query. Its warnings and progress go to standard error.
func (f *flags) WithSource(ctx context.Context, location string, work func(table.Source, options.Set) error) error {
	var stderr io.Writer = os.Stderr
	set := options.Set{TempDir: f.settings.TempDir, TimeZone: f.timeZone}
	for _, option := range f.options {
		option(&set)
	}
	if progress.Shows(stderr) {
		bar := newScanProgress(stderr, time.Now())
		defer bar.Erase()
		stderr, set.Progress = bar.Around(stderr), func(done, total int64) { bar.update(time.Now(), done, total) }
	}
	set.Warn = func(message string) { fmt.Fprintln(printable.Lines(stderr), "specialize: warning:", message) }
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
