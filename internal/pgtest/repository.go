package pgtest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"testing"
)

// RepositoryMajor is the newest version that Debian's pgBackRest and Barman both take.
const RepositoryMajor = 15

// StartFor runs a server for a backup program until the test ends.
func StartFor(t testing.TB, program string, initdbArgs ...string) *Server {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		Missing(t, err.Error())
	}
	return Version(t, RepositoryMajor).Start(t, initdbArgs...)
}

// ConfigurePgBackRest names the repository "repo" in the server's home, and the stanza "main".
func (s *Server) ConfigurePgBackRest(settings string) error {
	config := fmt.Sprintf(`[global]
repo1-path=%[1]s/repo
lock-path=%[1]s/lock
spool-path=%[1]s/spool
log-level-file=off
start-fast=y
%[3]s
[main]
pg1-path=%[2]s
pg1-socket-path=%[1]s
pg1-user=postgres
`, s.Home, s.DataDir, settings)
	return os.WriteFile(s.Path("pgbackrest.conf"), []byte(config), 0o644)
}

// UsePgBackRest makes that repository, and archives to it.
func (s *Server) UsePgBackRest(settings string) error {
	archiving := fmt.Sprintf("archive_mode = on\narchive_command = 'pgbackrest --config=%s --stanza=main archive-push %%p'", s.Path("pgbackrest.conf"))
	if err := errors.Join(s.ConfigurePgBackRest(settings), s.Restart(archiving)); err != nil {
		return err
	}
	return s.PgBackRest("stanza-create")
}

// PgBackRest runs one of its commands.
func (s *Server) PgBackRest(args ...string) error {
	return s.Exec("pgbackrest", append([]string{"--config=" + s.Path("pgbackrest.conf"), "--stanza=main"}, args...)...)
}

// Barman runs one of its commands for the server "pg", whose home is "barman" in the
// server's own. The server must be Archiving to barman/pg/incoming.
func (s *Server) Barman(settings string, args ...string) error {
	config := fmt.Sprintf(`[barman]
barman_home=%[1]s/barman
barman_user=nobody
log_file=%[1]s/barman.log
[pg]
conninfo=host=%[1]s user=postgres dbname=postgres
streaming_conninfo=host=%[1]s user=postgres
archiver=on
immediate_checkpoint=true
path_prefix=%[2]s
%[3]s
`, s.Home, s.Bin, settings)
	if err := os.WriteFile(s.Path("barman.conf"), []byte(config), 0o644); err != nil {
		return err
	}
	return s.Exec("barman", append(append([]string{"-c", s.Path("barman.conf")}, args...), "pg")...)
}
