package program

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/pgspecialize/specialize/internal/printable"
	"github.com/pgspecialize/specialize/internal/progress"
	"github.com/pgspecialize/specialize/runtime/internal/options"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/source"
)

// Options returns those that the flags set.
func (f *flags) Options() options.Set {
	set := options.Set{TempDir: f.settings.TempDir, TimeZone: f.timeZone}
	for _, option := range f.options {
		option(&set)
	}
	return set
}

// Watch returns the options for a reading of whole tables, whose warnings and progress bar go to stderr until
// stop is called. Lines that are written to messages keep clear of the bar.
func (f *flags) Watch(stderr io.Writer) (set options.Set, messages io.Writer, stop func()) {
	set, stop = f.Options(), func() {}
	if progress.Shows(stderr) {
		bar := newScanProgress(stderr, time.Now())
		set.Progress = func(done, total int64) { bar.update(time.Now(), done, total) }
		stderr, stop = bar.Around(stderr), bar.Erase
	}
	messages = printable.Lines(stderr)
	set.Warn = func(message string) { fmt.Fprintln(messages, "specialize: warning:", message) }
	return set, messages, stop
}

// OpenAsStream is Open for a dump that is to be read from its start, with no look at its end.
func (f *flags) OpenAsStream(ctx context.Context, name string, stream io.Reader) (*source.DB, error) {
	return f.open(ctx, name, func(first located) (table.Source, error) { return first.read(ctx, name, stream) })
}
