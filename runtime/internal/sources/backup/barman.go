package backup

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/wal"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
)

func isBarmanServer(names []string) bool {
	return slices.Contains(names, "base") && (slices.Contains(names, "wals") || slices.Contains(names, "identity.json"))
}

// barmanServers returns the servers among the names in Barman's home.
func barmanServers(home files.Path, names []string) []string {
	const most = 1000 // in any other large folder, the search would only delay the error
	return slices.DeleteFunc(slices.Clone(names[:min(len(names), most)]), func(name string) bool {
		within, _ := home.Join(name).List() // it may be a file
		return !isBarmanServer(within)
	})
}

// barmanBackups returns the finished backups of one server.
func (s *Site) barmanBackups(server files.Path) (backups []Backup, _ error) {
	ids, err := server.Join("base").List()
	if err != nil {
		return nil, err
	}
	// The newest segments wait in the last two until Barman's next round.
	archives := []wal.Place{{Folder: server.Join("wals"), Sealed: true}, {Folder: server.Join("incoming")}, {Folder: server.Join("streaming")}}
	for _, id := range slices.Sorted(slices.Values(ids)) {
		folder := server.Join("base", id)
		path := server.Join("meta", id+"-backup.info")
		if !path.Exists() {
			path = folder.Join("backup.info")
		}
		text, err := path.ReadAll()
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			continue
		} else if err != nil {
			return nil, err
		}
		b, finished, err := parseBarmanInfo(string(text))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		} else if finished {
			b.Label, b.archives, b.cache = id, archives, s.Cache
			b.open = func() (files.Path, error) { return s.openBarmanBackup(folder) }
			backups = append(backups, b)
		}
	}
	return backups, nil
}

func parseBarmanInfo(text string) (b Backup, finished bool, err error) {
	values := map[string]string{}
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		name, value, _ := strings.Cut(line, "=")
		values[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	if status := values["status"]; status == "" {
		return b, false, errors.New("the file is damaged or cut short: it has no status")
	} else if status != "DONE" && status != "WAITING_FOR_WALS" {
		return b, false, nil
	}
	number := func(name string) uint64 {
		value, _ := strconv.ParseUint(values[name], 10, 64) // the backup's files have these too
		return value
	}
	position := func(name string) wal.LSN {
		value, cause := wal.ParseLSN(values[name])
		if cause != nil {
			err = fmt.Errorf("%s: %w", name, cause)
		}
		return value
	}
	b = Backup{Type: "full", Start: position("begin_xlog"), end: position("end_xlog"), Timeline: uint32(number("timeline"))}
	b.format = wal.Format{Major: int(number("version") / 10000), System: number("systemid"), SegmentSize: number("xlog_segment_size")}
	if parent := values["parent_backup_id"]; parent != "" && parent != "None" {
		b.Type = "incr"
	}
	b.Stop, _ = time.Parse("2006-01-02 15:04:05Z07:00", values["end_time"]) // without it, replay decides
	return b, true, err
}

func (s *Site) openBarmanBackup(folder files.Path) (files.Path, error) {
	names, err := folder.List()
	if err != nil {
		return files.Path{}, err
	} else if hasTars(names) {
		return s.openTars(folder, names)
	}
	dir := files.Path{System: folder.Join("data").View()}
	within, err := dir.List()
	if err != nil {
		return files.Path{}, err
	} else if hasTars(within) {
		return s.openTars(dir, within)
	}
	for _, name := range names {
		if isNumber(name) {
			dir = dir.Mount("pg_tblspc/"+name, folder.Join(name))
		}
	}
	return s.checkedBy(dir, dir.Join(manifestName))
}
