// Package run has the options that every generated query and scanner takes.
package run

import (
	"errors"

	"github.com/pgspecialize/specialize/runtime/internal/options"
)

// ErrNoRows is what a :one query returns if its result is empty.
var ErrNoRows = errors.New("no rows in result set")

// Option changes how one query runs.
type Option func(*options.Set)

// Stats describes a finished run. It has a String method, and these fields:
//
//	RowsRead     int64 // visible rows that scans read
//	RowsReturned int64
//	Groups       int64 // over all aggregations
//	Batches      int64 // 1, plus one for each time that a worker spilled its share
//	PeakMemory   int64 // the most bytes of the budget that were held at once
//	MemoryBudget int64
//	BytesSpilled int64
//	Workers      int
//	Elapsed      time.Duration
//	Generic      []string // the relations whose layout was not the generated one
//	Moment       string   // in words, how far the log of a backup was replayed
//	Indexes      []string // in words, which indexes chose the blocks to read
type Stats = options.Stats

// Memory sets the bytes that the query may hold; past them it spills to disk.
// The default is a quarter of the machine's or the container's memory.
func Memory(bytes int64) Option { return func(s *options.Set) { s.Memory = bytes } }

// Workers sets the most goroutines that work at once. The default is
// GOMAXPROCS. A small table or a small budget gets fewer.
func Workers(n int) Option { return func(s *options.Set) { s.Workers = n } }

// TempDir sets the folder for spill files. The default is the system's.
func TempDir(dir string) Option { return func(s *options.Set) { s.TempDir = dir } }

// TimeZone is PostgreSQL's setting of that name, or "source" for the one that the
// source records. The default is UTC, with a warning if the answer depends on
// it and the source has another or none.
func TimeZone(name string) Option { return func(s *options.Set) { s.TimeZone = name } }

// Collation sets the database's default collation, such as "en_US.UTF-8", for
// a source that does not say. The default is C, with a warning if the answer depends on it.
func Collation(locale string) Option { return func(s *options.Set) { s.Collation = locale } }

// Warnings has each warning passed to report, once. The default logs them with log/slog.
func Warnings(report func(message string)) Option { return func(s *options.Set) { s.Warn = report } }

// Progress has report called as a scan advances, by one goroutine at a time.
// The counts are bytes of the current scan; total is -1 if it is unknown.
func Progress(report func(done, total int64)) Option {
	return func(s *options.Set) { s.Progress = report }
}

// Record has stats filled in when the query ends, however it ends.
func Record(stats *Stats) Option { return func(s *options.Set) { s.Stats = stats } }
