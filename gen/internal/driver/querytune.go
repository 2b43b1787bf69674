package driver

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/pgspecialize/specialize/gen/internal/compile"
	"github.com/pgspecialize/specialize/gen/internal/outdir"
	"github.com/pgspecialize/specialize/gen/internal/tune"
	"github.com/pgspecialize/specialize/gen/internal/tuning"
	"github.com/pgspecialize/specialize/internal/cachedir"
	"github.com/pgspecialize/specialize/internal/exit"
	"github.com/pgspecialize/specialize/internal/printable"
	"github.com/pgspecialize/specialize/internal/runflags"
)

// TuneQuery tunes one statement for a source, and keeps the result in the cache, where Query finds it.
func TuneQuery(ctx context.Context, source Source, sql string, allowed time.Duration) error {
	if source.Attached != nil {
		return exit.Usagef("--tune measures a query on one source, so it does not go with --attach")
	}
	if err := refuseStreams(source); err != nil {
		return err
	}
	found, err := source.Inspect(ctx, source.focusOn(sql))
	if err != nil {
		return err
	}
	path, err := tuningPath(found, sql)
	if err != nil {
		return err
	}
	input, err := checkStatement(source.measured(ctx, found, sql), sql)
	if err != nil {
		return err
	}
	plans, err := compile.Plans(input)
	if err != nil {
		return err
	}
	outcome, err := search(ctx, input, source, TuneOptions{Time: allowed}, plans)
	if err != nil {
		return err
	}
	record := tuning.Record{Version: tuning.Version, Queries: []tuning.Query{outcome.Results[0].Query}}
	text, err := record.Encode()
	if err != nil {
		return err
	}
	fmt.Fprint(printable.Lines(os.Stderr), tune.Table(record.Queries))
	return outdir.Apply([]outdir.Change{{Path: path, New: text}})
}

// tuningPath leaves the schema out of the name, so that tuning outlasts a change in the tables' sizes.
func tuningPath(found *runflags.Inspection, sql string) (string, error) {
	dir, err := cachedir.Make("tuned")
	if err != nil {
		return "", fmt.Errorf("cannot use the cache (choose another folder with SPECIALIZE_CACHE): %w", err)
	}
	return filepath.Join(dir, fmt.Sprintf("%x.json", sha256.Sum256(fmt.Append(nil, found.Heap, sql)))), nil
}

// cachedTuning returns the record that TuneQuery left for a statement, or nothing.
func cachedTuning(found *runflags.Inspection, sql string) []byte {
	path, err := tuningPath(found, sql)
	if err != nil {
		return nil
	}
	text, _ := os.ReadFile(path) // without it the query is only slower
	return text
}

// tunedStatement checks a statement, and applies a record from the cache if that still fits it.
func tunedStatement(found *runflags.Inspection, sql string, recorded []byte) (compile.Input, error) {
	input, err := checkStatement(found, sql)
	if record, unusable := tuning.Parse(tuning.FileName, recorded); err == nil && unusable == nil {
		input.Options, _ = record.Options(input.Catalog, input.Queries, input.NoHeap)
	}
	return input, err
}
