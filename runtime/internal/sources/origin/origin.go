// Package origin opens a source by its location, whatever kind its content shows it to be.
package origin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/pgspecialize/specialize/internal/consulted"
	"github.com/pgspecialize/specialize/runtime/internal/sources/backup"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cache"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/replay"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// Settings say how to open a source. Zero values mean the defaults.
type Settings struct {
	Name        string // for specialize_shard, in place of the location
	Database    string
	SchemaFiles []string
	Backup      backup.Request
	Memory      int64
	TempDir     string
}

// CheckNoHistory fails if the settings choose a moment, for a source that has only one.
func (s Settings) CheckNoHistory(name string) error {
	if s.Backup.IsZero() {
		return nil
	}
	return fmt.Errorf("%s is not a data directory or a physical backup, so --wal, --target-…, --backup, --stanza and --parent do not apply to it", name)
}

// site holds what the files of one source need until it is closed.
type site struct {
	backup.Site
	closers []io.Closer
	stamp   table.Stamp // to which a snapshot adds its own
}

// visit runs work on a location, and closes the site if that fails.
func visit[T any](ctx context.Context, location string, settings Settings, work func(*site, files.Path) (T, error)) (result T, _ error) {
	kept, err := cache.New(settings.TempDir)
	if err != nil {
		return result, err
	}
	s := &site{Site: backup.Site{Cache: kept, Demand: new(files.Demand)}, closers: []io.Closer{kept}}
	s.Locate = s.locate
	defer s.Demand.Join(ctx)()
	root, err := s.locate(location)
	if err == nil {
		result, err = work(s, root)
	}
	if err != nil {
		return result, errors.Join(err, s.close())
	}
	return result, nil
}

func (s *site) locate(location string) (files.Path, error) {
	path, err := files.Locate(location, s.Demand)
	if closer, ok := path.System.(io.Closer); ok {
		s.closers = append(s.closers, closer)
	}
	return path, err
}

func (s *site) close() error {
	closers := s.closers
	s.closers = nil
	return readers.CloseAll(closers)
}

// Read opens a dump that arrives as a stream.
func Read(ctx context.Context, name string, stream io.Reader, settings Settings) (table.Source, error) {
	if err := settings.CheckNoHistory(name); err != nil {
		return nil, err
	}
	opened, err := dump.Read(ctx, name, stream, settings.Database, settings.SchemaFiles...)
	if err != nil {
		return nil, err
	}
	return &demanding{opened, &site{Site: backup.Site{Demand: new(files.Demand)}}, cmp.Or(settings.Name, name)}, nil
}

// Open opens a file, a folder, an s3:// URL, or with "-", standard input.
func Open(ctx context.Context, location string, settings Settings) (table.Source, error) {
	if location == "-" {
		return Read(ctx, "standard input", os.Stdin, settings)
	}
	return visit(ctx, location, settings, func(s *site, root files.Path) (table.Source, error) {
		opened, err := s.open(ctx, root.Noting(consulted.In(ctx)), settings)
		return &demanding{opened, s, cmp.Or(settings.Name, location)}, err
	})
}

func (s *site) open(ctx context.Context, root files.Path, settings Settings) (table.Source, error) {
	found, err := s.Find(root)
	if err != nil {
		return nil, err
	} else if found == nil {
		s.stamp = stampOfDump(root)
		opened, err := dump.OpenAt(ctx, root, settings.Database, settings.SchemaFiles...)
		if refusal := settings.CheckNoHistory(root.String()); err == nil && refusal != nil {
			return nil, errors.Join(refusal, opened.Close())
		}
		return opened, err
	}
	moment, err := found.Cluster(ctx, settings.Backup, settings.Memory)
	if err != nil {
		return nil, err
	}
	opened, err := cluster.Open(moment, settings.Database)
	if err != nil {
		return nil, err
	}
	s.stamp = table.Stamp{Content: Place(root.String())}
	if settings.Backup.Target.Kind == replay.EndOfLog && (found.IsRepository() || len(settings.Backup.Archives) > 0) {
		s.stamp.Moving = true // its archive may grow
	}
	if moment.Replay == nil && moment.Dir == root && settings.Backup.IsZero() && len(settings.SchemaFiles) == 0 {
		consulted.In(ctx).Vouch()
	}
	return dump.Declare(ctx, opened, settings.SchemaFiles)
}

// Backups lists those that a location holds.
func Backups(ctx context.Context, location string, settings Settings) ([]backup.Reach, error) {
	return visit(ctx, location, settings, func(s *site, root files.Path) ([]backup.Reach, error) {
		found, err := s.Find(root)
		if err == nil && found == nil {
			if _, err = root.List(); err == nil || root.Exists() {
				err = fmt.Errorf("%s is not a physical backup, or a repository of pgBackRest or Barman", root)
			}
		}
		if err != nil {
			return nil, err
		}
		reaches, err := found.List(ctx, settings.Backup)
		return reaches, errors.Join(err, s.close())
	})
}
