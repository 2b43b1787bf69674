package replay

import (
	"cmp"
	"context"
	"fmt"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/control"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/wal"
)

// start is where replay begins, and what it must pass for the files to be consistent.
type start struct {
	redo, checkpoint wal.LSN
	timeline         uint32
	labelled         bool

	backup        wal.LSN // the start of a backup whose end it must pass
	until         wal.LSN
	untilTimeline uint32
	crashed       bool // it must read all of the directory's own log, and no other
}

func (r Recovery) readState() (control.File, *control.Label, error) {
	file, err := control.Read(r.Dir)
	if err != nil {
		return file, nil, err
	}
	label, err := control.ReadLabel(r.Dir)
	return file, label, cmp.Or(err, control.CheckStopped(r.Dir))
}

// findStart raises its errors.
func (r Recovery) findStart(ctx context.Context, file control.File, label *control.Label) start {
	from := start{redo: file.Redo, checkpoint: file.CheckpointAt, timeline: file.Timeline}
	if file.Recovery.Until != 0 { // as just after a promotion, too
		from.until, from.untilTimeline = file.Recovery.Until, file.Recovery.Timeline
	}
	standby := file.State == control.ShutDownInRecovery || file.State == control.InArchiveRecovery
	switch {
	case label != nil:
		from = start{redo: label.Start, checkpoint: label.Checkpoint, timeline: label.Timeline, labelled: true}
		if !label.FromStandby {
			from.backup = label.Start
		} else if from.until, from.untilTimeline = file.Recovery.Until, file.Recovery.Timeline; !standby {
			fault.Check(fmt.Errorf("%s was taken from a standby, but its control file is not a standby's", r))
		}
	case standby && file.Recovery.Until != 0 || file.Recovery.BackupStart != 0:
		from.backup = file.Recovery.BackupStart
	case file.State == control.ShutDown:
	case len(r.Archives) == 0 && r.Target == Target{}:
		from.crashed = true
		return from
	default: // as a server does, go through the directory's own log first
		own, crash := r, from
		own.Archives, own.Target, own.Horizon, crash.crashed = nil, Target{}, 0, true
		x := own.follow(ctx, file, crash)
		own.checkReached(ctx, x)
		from.until, from.untilTimeline = x.end, x.log.History.At(x.end-1)
	}
	if file.MinimalLog {
		fault.Check(fmt.Errorf("%s: %w", r, errMinimal))
	}
	return from
}
