// Package verify is the way from the specialize command to the reader behind `specialize verify`, and is
// for the command only. It is apart from package program, so that a query's program need not link every type.
package verify

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/pgspecialize/specialize/internal/audit"
	"github.com/pgspecialize/specialize/internal/runflags"
	"github.com/pgspecialize/specialize/runtime/internal/options"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/whole/examine"
	"github.com/pgspecialize/specialize/runtime/source"
)

// opener is what the flags of package program do besides runflags.Flags.
type opener interface {
	Open(ctx context.Context, location string) (*source.DB, error)
	OpenAsStream(ctx context.Context, name string, stream io.Reader) (*source.DB, error)
	Watch(stderr io.Writer) (set options.Set, messages io.Writer, stop func())
}

// Source reads all of a SOURCE argument, and prints each damage on standard error.
func Source(ctx context.Context, flags runflags.Flags, location string) (*audit.Report, error) {
	f := flags.(opener)
	set, messages, stop := f.Watch(os.Stderr)
	defer stop()
	found := func(damage error) { fmt.Fprintln(messages, "specialize:", damage) }
	read := func(db *source.DB) (*audit.Report, error) {
		report, err := examine.Source(ctx, table.SourceOf(db), set, found)
		return report, cmp.Or(err, db.Close())
	}
	db, refusal := f.Open(ctx, location)
	if refusal == nil {
		return read(db)
	}

	// A dump file that has lost its end does not open, but as a stream it shows which tables it still has.
	if info, err := os.Stat(location); err != nil || !info.Mode().IsRegular() || !examine.IsCutShort(refusal) {
		return nil, refusal
	}
	file, err := os.Open(location)
	if err != nil {
		return nil, refusal
	}
	defer file.Close()
	if db, err = f.OpenAsStream(ctx, location, file); err != nil {
		return nil, refusal
	}
	report, err := read(db)
	if err == nil && report.Problem() == "" {
		return nil, refusal
	}
	return report, err
}
