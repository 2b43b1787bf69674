package replay

import (
	"fmt"
	"time"

	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/wal"
)

// Target is where replay stops, by PostgreSQL's rules for an inclusive one. The zero value is the end of the latest timeline.
type Target struct {
	Kind     TargetKind
	Time     time.Time
	LSN      wal.LSN
	XID      uint32
	Name     string
	Timeline uint32
}

// OwnTimeline is the Timeline of a target on the backup's own.
const OwnTimeline = ^uint32(0)

// TargetKind says which field of a Target counts.
type TargetKind uint8

// The kinds.
const (
	EndOfLog TargetKind = iota
	AtTime
	AtLSN
	AtXID
	AtName
)

func (t Target) String() string {
	switch t.Kind {
	case AtTime:
		return "the time " + wal.FormatTime(t.Time)
	case AtLSN:
		return "LSN " + t.LSN.String()
	case AtXID:
		return fmt.Sprint("the end of transaction ", t.XID)
	case AtName:
		return fmt.Sprintf("the restore point %q", t.Name)
	}
	return "the end of the log"
}

// Unsuitable is the error of a backup that cannot answer for a target, though an older one might.
type Unsuitable struct {
	Reason string
	// Searched is set if the log was read to its end.
	Searched bool
}

func (u *Unsuitable) Error() string { return u.Reason }

func unsuitable(format string, args ...any) *Unsuitable {
	return &Unsuitable{Reason: fmt.Sprintf(format, args...)}
}
