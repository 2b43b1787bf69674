package program

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/pgspecialize/specialize/internal/exit"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/options"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/replay"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/wal"
	"github.com/pgspecialize/specialize/runtime/internal/sources/origin"
	"github.com/pgspecialize/specialize/runtime/internal/values/zone"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/datetime"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

func (f *flags) defineArchive(set *pflag.FlagSet) {
	f.define(set, "wal", "a `FOLDER` of archived write-ahead log, to read beside SOURCE's own (repeatable)", appendTo(&f.settings.Backup.Archives))
	f.define(set, "stanza", "the `NAME` of a repository's stanza or server (default: the only one)", store(&f.settings.Backup.Stanza))
}

func (f *flags) defineBackup(set *pflag.FlagSet) {
	request := &f.settings.Backup
	target := &request.Target
	f.defineArchive(set)
	f.define(set, "backup", "the `LABEL` of a repository's backup (default: the newest that ends before the target)", store(&request.Label))
	f.define(set, "parent", "an earlier `BACKUP` in the chain of an incremental pg_basebackup (repeatable)", appendTo(&request.Parents))
	defineTarget := func(name string, kind replay.TargetKind, usage string, parse func(string) error) {
		f.define(set, name, "answer as of "+usage, func(text string) error {
			if target.Kind != replay.EndOfLog && target.Kind != kind {
				return errors.New("there can be only one of --target-time, --target-lsn, --target-xid and --target-name")
			}
			target.Kind = kind
			return parse(text)
		})
	}
	defineTarget("target-time", replay.AtTime, "a `TIME`, such as '2026-03-01 14:05+00' (default: the end of the log)", func(text string) error {
		f.targetTime = text
		_, err := parseTime(text, time.UTC)
		return err
	})
	defineTarget("target-lsn", replay.AtLSN, "the first record at or beyond an `LSN`", func(text string) (err error) {
		target.LSN, err = wal.ParseLSN(text)
		return err
	})
	defineTarget("target-xid", replay.AtXID, "the end of the transaction with an `ID`", func(text string) error {
		return parseID(text, 64, &target.XID)
	})
	defineTarget("target-name", replay.AtName, "the restore point with a `NAME`", store(&target.Name))
	f.define(set, "target-timeline", "follow timeline `N`, \"current\" for the backup's own, or \"latest\" (the default)", func(text string) error {
		if named, ok := map[string]uint32{"latest": 0, "current": replay.OwnTimeline}[text]; ok {
			target.Timeline = named
			return nil
		}
		return parseID(text, 32, &target.Timeline)
	})
}

// parseID keeps the low 32 bits, as the server does.
func parseID(text string, bits int, id *uint32) error {
	number, err := strconv.ParseUint(text, 0, bits)
	if *id = uint32(number); err != nil || number == 0 {
		return errors.New("want a whole number, at least 1")
	}
	return nil
}

func parseTime(text string, in *time.Location) (time.Time, error) {
	parsed, err := fault.Try(func() datetime.TimestampTZ {
		return datetime.TimestampTZType.Parse(&eval.Env{Settings: eval.Settings{Zone: in}}, text, codec.NoModifier)
	})
	// The server too refuses words whose meaning moves.
	moves := func(word string) bool { return strings.Contains(strings.ToLower(text), word) }
	if err == nil && !parsed.IsFinite() || slices.ContainsFunc([]string{"now", "today", "tomorrow", "yesterday"}, moves) {
		err = errors.New("want a date and a time")
	}
	return parsed.Time(), err
}

// sourceSettings takes a time without a zone to be in that of --timezone.
func (f *flags) sourceSettings() (_ origin.Settings, err error) {
	settings, in := f.settings, time.UTC
	if f.targetTime == "" {
		return settings, nil
	}
	if f.timeZone != "" && f.timeZone != options.SourceZone {
		if in, err = zone.Setting(f.timeZone); err != nil {
			return settings, fmt.Errorf("--timezone: %w", err)
		}
	}
	settings.Backup.Target.Time, err = parseTime(f.targetTime, in)
	if elsewhere, _ := parseTime(f.targetTime, time.FixedZone("", 3600)); f.timeZone == options.SourceZone && !elsewhere.Equal(settings.Backup.Target.Time) {
		return settings, exit.Usagef("--target-time needs a zone of its own beside --timezone source, which is not known before replay")
	}
	return settings, err
}
