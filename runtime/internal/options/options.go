// Package options holds what the options of package run set.
package options

import (
	"fmt"
	"strings"
	"time"

	"github.com/pgspecialize/specialize/internal/seen"
	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
)

// SourceZone is the TimeZone that stands for the source's own.
const SourceZone = "source"

// Set is the options of one run. Zero values mean the defaults.
type Set struct {
	Memory    int64
	Workers   int
	TempDir   string
	TimeZone  string
	Collation string
	Warn      func(message string)
	Progress  func(done, total int64)
	Stats     *Stats
	Seen      *seen.Data // for what a query that was generated to watch its data sees
	Now       time.Time  // so that the tasks of a fleet agree on it
	Post      Post       // for a task of a fleet
}

// Post is what one task of a stage gets and sends. Its methods raise their errors, and may be called on any goroutine.
type Post interface {
	// Scans reports whether the task reads the scan with this step.
	Scans(step string) bool
	// Batches returns how many the task has from a stage.
	Batches(stage int) int
	// Batch returns the records of one, which it may put in buffer. They are aligned, and in order of sending.
	Batch(stage, i int, buffer *[]byte) []byte
	// Partitions returns how many there are to send to.
	Partitions() int
	// Send passes on a copy of some records. With the partition AnyPartition, it chooses one.
	Send(partition int, records []byte)
}

// AnyPartition is for Post.Send.
const AnyPartition = -1

// Stats describes a finished run.
type Stats struct {
	RowsRead     int64 // visible rows that scans read
	RowsReturned int64
	Groups       int64 // over all aggregations
	// Batches is 1, plus one for each time that a worker filled its share of
	// the memory and wrote it to disk.
	Batches      int64
	PeakMemory   int64 // the most bytes of the budget that were held at once
	MemoryBudget int64
	BytesSpilled int64
	Workers      int
	Elapsed      time.Duration
	// Generic names the relations that were read by the slower generic
	// deformer, because their layout or encoding is not the generated one.
	Generic []string
	// LostBets names the steps whose data was not as their code expected. That costs time only.
	LostBets []string
	// Moment says in words how far the log of a backup was replayed. It is empty for other sources.
	Moment string
	// Indexes says in words which indexes chose the blocks that scans read.
	Indexes []string
	// Tasks is how many ran the stages of a job over a fleet, and BytesShuffled what those sent.
	Tasks, BytesShuffled int64
}

// String returns the figures as lines of text.
func (s Stats) String() string {
	text := fmt.Sprintf("rows: %d read, %d returned\ngroups: %d\nbatches: %d\npeak memory: %s of %s\nspilled: %s\nworkers: %d\ntime: %s",
		s.RowsRead, s.RowsReturned, s.Groups, s.Batches, memory.Size(s.PeakMemory), memory.Size(s.MemoryBudget),
		memory.Size(s.BytesSpilled), s.Workers, s.Elapsed.Round(10*time.Microsecond))
	if s.Tasks > 0 {
		text += fmt.Sprintf("\ntasks: %d\nshuffled: %d bytes", s.Tasks, s.BytesShuffled)
	}
	if len(s.Generic) > 0 {
		text += "\ngeneric deformer (the layout is not the generated one): " + strings.Join(s.Generic, ", ")
	}
	for _, note := range s.Indexes {
		text += "\nindex: " + note
	}
	if len(s.LostBets) > 0 {
		text += "\nlost bets: " + strings.Join(s.LostBets, ", ")
	}
	if s.Moment != "" {
		text += "\nas of: " + s.Moment
	}
	return text
}
