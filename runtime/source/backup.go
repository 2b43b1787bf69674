package source

import (
	"cmp"
	"errors"
	"time"

	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/replay"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/wal"
)

// This file holds the options for physical backups, and for clusters that were not cleanly shut down.

// WAL adds an archive of the write-ahead log, which is read before the source's own pg_wal.
// A repository finds its own. The option may be repeated.
func WAL(folder string) Option {
	return func(s *settings) { s.Backup.Archives = append(s.Backup.Archives, folder) }
}

// Parent names an earlier backup in the chain of an incremental pg_basebackup. Give all of them, in any order.
func Parent(path string) Option {
	return func(s *settings) { s.Backup.Parents = append(s.Backup.Parents, path) }
}

// Stanza chooses among the stanzas of a pgBackRest repository, or the servers of Barman's. The default is the only one.
func Stanza(name string) Option { return func(s *settings) { s.Backup.Stanza = name } }

// Backup chooses one of a repository's backups. The default is the newest that ends before the target.
func Backup(label string) Option { return func(s *settings) { s.Backup.Label = label } }

// TargetTime stops replay before the first transaction that ended after a time.
// There can be only one target. The default is the end of the log.
func TargetTime(t time.Time) Option {
	return target(replay.Target{Kind: replay.AtTime, Time: t}, nil)
}

// TargetLSN stops replay after the first record at or beyond a position, such as "0/3000060".
func TargetLSN(position string) Option {
	lsn, err := wal.ParseLSN(position)
	return target(replay.Target{Kind: replay.AtLSN, LSN: lsn}, err)
}

// TargetXID stops replay after the end of a transaction. Its epoch is ignored.
func TargetXID(xid uint64) Option {
	return target(replay.Target{Kind: replay.AtXID, XID: uint32(xid)}, nil)
}

// TargetName stops replay at the first restore point with a name, from pg_create_restore_point.
func TargetName(name string) Option {
	return target(replay.Target{Kind: replay.AtName, Name: name}, nil)
}

// TargetTimeline chooses the timeline to follow. The default, and zero, is the latest.
func TargetTimeline(timeline uint32) Option {
	return func(s *settings) { s.Backup.Target.Timeline = timeline }
}

func target(t replay.Target, invalid error) Option {
	return func(s *settings) {
		if s.Backup.Target.Kind != replay.EndOfLog {
			invalid = errors.New("there can be only one target: a time, an LSN, a transaction or a restore point")
		}
		s.invalid = cmp.Or(s.invalid, invalid)
		timeline := s.Backup.Target.Timeline
		s.Backup.Target, s.Backup.Target.Timeline = t, timeline
	}
}

// Memory bounds what indexing the log holds at once, in bytes. The default is a quarter of the machine's.
func Memory(bytes int64) Option { return func(s *settings) { s.Memory = bytes } }

// TempDir chooses the folder for the log's index and for unpacked files, when the cache cannot be used.
func TempDir(folder string) Option { return func(s *settings) { s.TempDir = folder } }
