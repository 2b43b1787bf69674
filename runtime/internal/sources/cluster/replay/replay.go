// Package replay shows a crashed cluster or a backup as a server would after recovery, and writes nothing to it.
//
// It reads the log once. Of that it keeps the events that are not about one page, such as commits,
// and an index of the changes to pages. A page is brought up to date only when it is read.
package replay

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cache"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/control"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/redo"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/relfile"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/syscat"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/wal"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
)

// Recovery is a cluster's files, and what to make of them.
type Recovery struct {
	Dir files.Path
	// Name is that of the backup, in a repository.
	Name string
	// Archives are read before the directory's own pg_wal.
	Archives []wal.Place
	Target   Target
	// Horizon, if set, is a position after which the target is known not to come.
	Horizon wal.LSN
	Cache   *cache.Cache
	Memory  int64
}

// Run replays the log up to the target. A cluster that was cleanly shut down needs none, unless more of it is given.
func (r Recovery) Run(ctx context.Context) (syscat.Cluster, error) {
	file, label, err := r.readState()
	if err != nil {
		return syscat.Cluster{}, err
	} else if label == nil && file.State == control.ShutDown && len(r.Archives) == 0 && r.Target == (Target{}) {
		return syscat.Stopped(r.Dir)
	}
	return fault.Try(func() syscat.Cluster {
		from := r.findStart(ctx, file, label)
		x := r.follow(ctx, file, from)
		r.checkReached(ctx, x)
		return r.cluster(file, x)
	})
}

func (r Recovery) openLog(file control.File, from start) *wal.Log {
	timeline := r.Target.Timeline
	if from.crashed || timeline == OwnTimeline {
		timeline = max(from.timeline, from.untilTimeline)
	}
	places := slices.Concat(r.Archives, []wal.Place{{Folder: r.Dir.Join("pg_wal")}})
	log, err := wal.Open(file.Format, places, from.redo, from.timeline, timeline)
	fault.Check(err)
	if log.History.At(from.checkpoint) != from.timeline || from.untilTimeline != 0 && log.History.At(from.until-1) != from.untilTimeline {
		own := max(from.timeline, from.untilTimeline)
		fault.Check(unsuitable("%s is on timeline %d at %s, and timeline %d does not lead through there: pass --target-timeline %[2]d",
			r, own, max(from.checkpoint, from.until), log.History.Last()))
	}
	return log
}

func (r Recovery) String() string {
	if r.Name != "" {
		return "backup " + r.Name
	}
	return r.Dir.String()
}

func (r Recovery) follow(ctx context.Context, file control.File, from start) *index {
	s := newState(from, file.Major, r.Target)
	s.horizon, s.prepared = cmp.Or(r.Horizon, wal.Never), r.readPrepared()
	x := &index{log: r.openLog(file, from), cache: r.Cache, memory: r.Memory, state: s}
	x.follow(ctx, from.redo)
	if x.last < s.through {
		s.stop = x.end
	}
	return x
}

func (r Recovery) readPrepared() map[uint32]bool {
	prepared := map[uint32]bool{}
	names, _ := r.Dir.Join("pg_twophase").List() // copies may omit it
	for _, name := range names {
		if xid, err := strconv.ParseUint(name, 16, 64); err == nil {
			prepared[uint32(xid)] = true
		}
	}
	return prepared
}

// consistentAt returns the position from which the files agree with each other, or zero if that was not reached.
func (s *state) consistentAt() wal.LSN {
	if s.checkpoint == nil || s.start.backup != 0 && s.backupEnd == 0 || s.stop < s.start.until {
		return 0
	}
	return max(s.checkpointed, s.backupEnd, s.start.until)
}

func (r Recovery) checkReached(ctx context.Context, x *index) {
	s := x.state
	found := x.last >= s.through && x.last != 0
	switch consistent := s.consistentAt() != 0; {
	case found && (!consistent || r.precedesStart(ctx, x)):
		fault.Check(unsuitable("the target, %s, is before %s is consistent: choose a later target, or an earlier backup", r.Target, r))
	case found:
	case !consistent && x.ended:
		fault.Check(r.lacksLog(x))
	case r.Target.Kind != EndOfLog:
		fault.Check(&Unsuitable{Searched: true, Reason: fmt.Sprintf("the target, %s, is not in the log of %s, which runs from %s to %s%s",
			r.Target, r, s.start.redo, x.end, s.lastWords())})
	}
	if s.checkpoint.Redo != s.start.redo {
		fault.Check(fmt.Errorf("%s starts at %s, but its checkpoint at %s says %s", r, s.start.redo, s.start.checkpoint, s.checkpoint.Redo))
	}
}

// precedesStart finds a time before the backup's start. The next commit alone does not show
// that, if nothing was committed while the backup ran. A checkpoint's time has whole seconds only.
func (r Recovery) precedesStart(ctx context.Context, x *index) bool {
	s := x.state
	if r.Target.Kind != AtTime || !s.lastOutcome.IsZero() {
		return false
	}
	began := time.Unix(s.checkpoint.Began, 0)
	return r.Target.Time.Before(began) ||
		r.Target.Time.Before(began.Add(2*time.Second)) && x.log.LastOutcomeBefore(ctx, s.start.redo).After(r.Target.Time)
}

func (r Recovery) lacksLog(x *index) error {
	if own := x.state.start.timeline; x.log.History.At(x.end) != own && x.state.start.backup != 0 {
		return unsuitable("timeline %d branches off before %s is consistent: pass --target-timeline %d", x.log.History.Last(), r, own)
	}
	cause := ""
	if x.log.Has(x.end) {
		cause = x.log.NameAt(x.end) + " holds no more, and "
	}
	return fmt.Errorf("%s is not consistent without more of its log, which stops at %s: segment %s%s is missing from %s. "+
		"Name an archive that has the rest with --wal", r, x.end, cause, x.log.NameAt(x.log.Unbroken(x.end)), x.log.Places())
}

func (s *state) lastWords() string {
	if s.lastOutcome.IsZero() {
		return ""
	}
	return "; the last transaction ended at " + wal.FormatTime(s.lastOutcome)
}

func (r Recovery) cluster(file control.File, x *index) syscat.Cluster {
	s := x.state
	replay := &syscat.Replay{
		Moment:       fmt.Sprintf("LSN %s on timeline %d%s", s.stop, x.log.History.At(s.stop-1), s.lastWords()),
		Transactions: s.transactions, Prepared: len(s.prepared), CheckUnchanged: r.watch(file, x),
	}
	if r.Target.Kind != AtLSN {
		replay.Moment = fmt.Sprintf("%s: %s", r.Target, replay.Moment)
	}
	if r.Name != "" {
		replay.Moment += "; from backup " + r.Name
	}
	if x.last < s.through && x.volumes[len(x.volumes)-1].torn {
		replay.Warnings = append(replay.Warnings, fmt.Sprintf(
			"the log ends with an invalid record at %s, in segment %s: a crash can cause that, and a server would stop there too", x.end, x.log.NameAt(x.end)))
	}
	file.Checkpoint = *s.checkpoint
	copied := relfile.Store{Dir: r.Dir, Control: file, CopiedBy: max(s.stop, s.consistentAt())}
	return syscat.Cluster{Dir: r.Dir, Control: file, Replay: replay, Blocks: &store{files: copied, index: x, redoer: redo.New(file.Major)}}
}

// watch returns a check that no server has been at work on a directory that one could start on.
func (r Recovery) watch(file control.File, x *index) func() error {
	if x.state.start.labelled {
		return func() error { return nil }
	}
	tail := r.Dir.Join("pg_wal", x.log.NameAt(x.end))
	before, _ := tail.Stat() // it may be elsewhere
	return func() error {
		now, err := control.Read(r.Dir)
		if after, _ := tail.Stat(); err == nil && (now != file || after != before) {
			return cmp.Or(control.CheckStopped(r.Dir), fmt.Errorf("%s changed while it was being read: keep its server stopped", r.Dir))
		}
		return err
	}
}
