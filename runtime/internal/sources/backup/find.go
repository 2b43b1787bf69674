// Package backup opens the ways in which people keep a cluster's files: data directories,
// the output of pg_basebackup, and the repositories of pgBackRest and Barman.
package backup

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/pgspecialize/specialize/runtime/internal/sources/backup/pgbackrest"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cache"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/control"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/wal"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
)

// Site is what reading one source needs.
type Site struct {
	Cache  *cache.Cache
	Demand *files.Demand
	// Locate returns another file or folder that the user has named.
	Locate func(location string) (files.Path, error)
}

// Backup is one copy of a cluster's files.
type Backup struct {
	Stanza, Label, Type string
	Timeline            uint32
	Start               wal.LSN
	Stop                time.Time // zero if it is not recorded

	end      wal.LSN
	format   wal.Format // zero if only the files know it
	archives []wal.Place
	cache    *cache.Cache
	open     func() (files.Path, error)
}

// Collection is the backups that a source holds. One that is not a repository has a single backup, and no stanzas.
type Collection struct {
	*Site
	root    files.Path
	stanzas []string // or Barman's servers
	backups func(stanza string) ([]Backup, error)
}

// IsRepository reports whether the backups have an archive of their own.
func (c *Collection) IsRepository() bool { return c.stanzas != nil }

// Find tells from its content what a file or folder is. It returns nil for anything that holds no cluster's files.
func (s *Site) Find(root files.Path) (*Collection, error) {
	single := func(open func(files.Path) (files.Path, error)) (*Collection, error) {
		only := Backup{cache: s.Cache, open: func() (files.Path, error) { return open(root) }}
		return &Collection{s, root, nil, func(string) ([]Backup, error) { return []Backup{only}, nil }}, nil
	}
	_, onDisk := root.OnDisk()
	switch _, err := root.Stat(); {
	case err == nil && isOtherTar(root):
		return single(s.openTar)
	case err == nil, !onDisk && !errors.Is(err, fs.ErrNotExist):
		return nil, err
	}
	names, _ := root.List() // opening it as a dump will say what is wrong
	has := func(name string) bool { return slices.Contains(names, name) }
	switch {
	case has("PG_VERSION") || has("global") && root.Join("global", "pg_control").Exists():
		return single(s.openDirectory)
	case has("toc.dat"):
		return nil, nil
	case hasTars(names):
		return single(func(folder files.Path) (files.Path, error) { return s.openTars(folder, names) })
	case has("backup.info") && has("data"):
		return single(s.openBarmanBackup)
	case has("backup.info") || has("backup.manifest"):
		return nil, fmt.Errorf("%s is a part of a pgBackRest repository: give the folder that holds backup and archive, "+
			"and choose within it with --stanza and --backup", root)
	case has("basebackups_005") || has("wal_005"):
		return nil, fmt.Errorf("%s is a repository of WAL-G or WAL-E, which is not supported: fetch a backup with `wal-g backup-fetch`, and its log into a folder for --wal", root)
	case isBarmanServer(names):
		name := path.Base(filepath.ToSlash(root.String()))
		return &Collection{s, root, []string{name}, func(string) ([]Backup, error) { return s.barmanBackups(root) }}, nil
	case has("backup"):
		if stanzas := pgbackrest.Stanzas(root); len(stanzas) > 0 {
			return &Collection{s, root, stanzas, func(stanza string) ([]Backup, error) { return s.pgBackRestBackups(root, stanza) }}, nil
		}
	}
	if servers := barmanServers(root, names); len(servers) > 0 {
		return &Collection{s, root, servers, func(server string) ([]Backup, error) { return s.barmanBackups(root.Join(server)) }}, nil
	}
	return nil, nil
}

// openDirectory ignores the manifest of a backup that a server has since been started on.
func (s *Site) openDirectory(dir files.Path) (files.Path, error) {
	if dir.Join(control.LabelName).Exists() {
		return s.checkedBy(dir, dir.Join(manifestName))
	}
	// Every start of a server leaves one of these.
	if dir.Join(manifestName).Exists() && !dir.Join("postmaster.opts").Exists() && !dir.Join(control.LabelName+".old").Exists() && !isShutDown(dir) {
		return dir, fmt.Errorf("%s is missing, but the backup's manifest lists it: a base backup cannot be recovered without it", dir.Join(control.LabelName))
	}
	return dir, nil
}

func isShutDown(dir files.Path) bool {
	file, err := control.Read(dir)
	return err == nil && file.State == control.ShutDown
}

func (s *Site) pgBackRestBackups(root files.Path, stanza string) (backups []Backup, _ error) {
	listed, err := pgbackrest.Backups(root, stanza, s.Cache)
	for _, from := range listed {
		b := Backup{
			Label: from.Label, Type: from.Type, Stop: time.Unix(from.Stop, 0), cache: from.Cache,
			archives: []wal.Place{{Folder: from.Archive, Sealed: true}},
			open:     func() (files.Path, error) { return from.Open(s.Demand) },
		}
		// Backups of a stopped cluster, and those of old releases, lack these.
		b.Start, _ = wal.ParseLSN(from.StartLSN)
		b.end, _ = wal.ParseLSN(from.EndLSN)
		timeline, _ := strconv.ParseUint(from.FirstSegment[:min(len(from.FirstSegment), 8)], 16, 32)
		b.Timeline = uint32(timeline)
		backups = append(backups, b)
	}
	slices.SortStableFunc(backups, func(a, b Backup) int { return a.Stop.Compare(b.Stop) })
	return backups, err
}
