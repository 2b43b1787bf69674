package pgtest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Path returns a name within the server's home.
func (s *Server) Path(name string) string { return filepath.Join(s.Home, name) }

// Restart applies more settings.
func (s *Server) Restart(lines string) error {
	if err := errors.Join(s.Stop(), s.Configure(lines)); err != nil {
		return err
	}
	return s.Start()
}

// Archiving returns the settings that copy the log into a folder of the server's home.
func (s *Server) Archiving(name string) string {
	return fmt.Sprintf("archive_mode = on\narchive_command = 'mkdir -p %s && cp %%p %[1]s/%%f'", s.Path(name))
}

// Await returns once a condition holds.
func (s *Server) Await(condition string) (err error) {
	for deadline := time.Now().Add(5 * time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		var answer string
		if answer, err = s.Psql("postgres", "SELECT "+condition); answer == "t\n" {
			return nil
		} else if _, stopped := os.Stat(filepath.Join(s.DataDir, "postmaster.pid")); stopped != nil {
			break
		}
	}
	log, _ := os.ReadFile(s.Path("log")) // only to explain
	return errors.Join(fmt.Errorf("gave up waiting for %s; the server said:\n%s", condition, log[max(0, len(log)-2000):]), err)
}

// ArchiveAll returns once everything logged so far has been archived.
func (s *Server) ArchiveAll() error {
	last, err := s.Psql("postgres", "SELECT pg_walfile_name(pg_switch_wal() - 1)")
	if err != nil {
		return err
	}
	return s.Await(fmt.Sprintf("NOT EXISTS (SELECT FROM pg_ls_archive_statusdir() WHERE name LIKE '%%.ready') AND "+
		"left(last_archived_wal, 24) >= '%s' FROM pg_stat_archiver", strings.TrimSpace(last)))
}

// BaseBackup runs pg_basebackup into a folder of the server's home, and returns its path.
func (s *Server) BaseBackup(name string, flags ...string) (string, error) {
	return s.Path(name), s.execute("pg_basebackup", append([]string{"-d", s.URL("postgres"), "-cfast", "-N", "-D", s.Path(name)}, flags...)...)
}

// Clone returns a stopped server on a copy of a data directory. It archives nothing.
func (s *Server) Clone(dir string) (*Server, error) {
	clone, err := New(s.Installation)
	if err != nil {
		return nil, err
	}
	if err = clone.Exec("cp", "-a", dir, clone.DataDir); err == nil {
		err = errors.Join(os.RemoveAll(filepath.Join(clone.DataDir, "postmaster.pid")), os.Chmod(clone.DataDir, 0o700),
			clone.Configure("archive_mode = off\nunix_socket_directories = '"+clone.Home+"'"))
	}
	if err != nil {
		return nil, errors.Join(err, clone.Remove())
	}
	return clone, nil
}

// RecoverFrom starts a stopped server on an archive, with settings such as a target, and waits for its promotion.
func (s *Server) RecoverFrom(archive, lines string) error {
	lines += fmt.Sprintf("\nrestore_command = 'cp %s/%%f %%p'\nrecovery_target_action = promote", archive)
	if err := errors.Join(s.Configure(lines), s.Exec("touch", filepath.Join(s.DataDir, "recovery.signal")), s.Start()); err != nil {
		return err
	}
	return s.Await("NOT pg_is_in_recovery()")
}
