package backup

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/control"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/wal"
)

// Reach is a backup, and how far the log leads from it.
type Reach struct {
	Backup
	// Until is when the last transaction ended, or zero if none has since the backup.
	Until time.Time
	Note  string // of anything that limits it
}

// List returns the backups of one stanza or of all, each oldest first. It reads only the end of the log.
func (c *Collection) List(ctx context.Context, request Request) (all []Reach, err error) {
	stanzas := slices.Sorted(slices.Values(c.stanzas))
	if request.Stanza != "" || c.stanzas == nil {
		stanzas = []string{""}
		if stanzas[0], err = c.chooseStanza(request.Stanza); err != nil {
			return nil, err
		}
	}
	archives, err := c.archives(request)
	if err != nil {
		return nil, err
	}
	for _, stanza := range stanzas {
		backups, err := c.backups(stanza)
		if err != nil {
			return nil, err
		}
		ends := map[logEnd]time.Time{}
		for _, b := range backups {
			b.Stanza, b.archives = stanza, slices.Concat(archives, b.archives)
			reach := Reach{Backup: b}
			if err := reach.measure(ctx, request.Target.Timeline, ends); err != nil && c.stanzas == nil {
				return nil, err
			} else if err != nil {
				reach.Note = err.Error()
			}
			all = append(all, reach)
		}
	}
	return all, ctx.Err()
}

// logEnd is where an unbroken log ends, which many backups share.
type logEnd struct {
	system   uint64
	timeline uint32
	at       wal.LSN
}

// readFiles fills in what a repository does not record.
func (b *Backup) readFiles() error {
	dir, err := b.open()
	if err != nil {
		return err
	}
	l, err := readLink(dir)
	if err != nil {
		return err
	}
	b.format, b.archives = l.control.Format, append(b.archives, wal.Place{Folder: dir.Join("pg_wal")})
	b.Start, b.Timeline = cmp.Or(l.label.Start, l.control.Redo), cmp.Or(l.label.Timeline, l.control.Timeline)
	switch {
	case b.Label != "":
	case l.label.Parent != 0:
		b.Type = "incr"
	case l.label.Start != 0:
		b.Type = "full"
	default:
		b.Type = "data directory"
	}
	return control.CheckStopped(dir)
}

func (r *Reach) measure(ctx context.Context, timeline uint32, ends map[logEnd]time.Time) error {
	if !r.format.IsValid() || r.format.System == 0 || r.Timeline == 0 {
		if err := r.readFiles(); err != nil {
			return err
		}
	}
	log, err := wal.Open(r.format, r.archives, r.Start, r.Timeline, timeline)
	if err == nil && log.History.At(max(r.Start+1, r.end)-1) != r.Timeline {
		r.Note = fmt.Sprintf("timeline %d does not lead through it: pass --target-timeline %d", log.History.Last(), r.Timeline)
		log, err = wal.Open(r.format, r.archives, r.Start, r.Timeline, r.Timeline)
	}
	if err != nil {
		return err
	}
	end := logEnd{r.format.System, log.History.Last(), log.Unbroken(r.Start)}
	if end.at <= r.Start || end.at < r.end {
		r.Note = fmt.Sprintf("it is not consistent without segment %s, which is missing", log.NameAt(end.at))
		return nil
	}
	if log.GoesOnAfter(end.at) {
		r.Note = fmt.Sprintf("the log has a gap at segment %s", log.NameAt(end.at))
	}
	if _, known := ends[end]; !known {
		ends[end] = log.LastOutcome(ctx, r.Start, end.at)
	}
	if ends[end].After(r.Stop) {
		r.Until = ends[end]
	}
	return nil
}
