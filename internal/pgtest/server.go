// Package pgtest starts throwaway PostgreSQL servers for tests and benchmarks.
package pgtest

import (
	"bytes"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const settings = `
listen_addresses = ''
fsync = off
autovacuum = off
timezone = 'UTC'
max_prepared_transactions = 5
max_parallel_workers_per_gather = 0
synchronize_seqscans = off
`

// Server is a cluster that listens on a socket in its own temporary folder.
type Server struct {
	Installation
	Home    string // holds the socket, the log and DataDir
	DataDir string
	running bool
}

// Create makes a UTF-8 cluster with the C locale and checksums, and starts it.
// Later initdb arguments override those.
func Create(install Installation, initdbArgs ...string) (*Server, error) {
	s, err := New(install)
	if err != nil {
		return nil, err
	}
	if err := s.initialize(initdbArgs); err != nil {
		return nil, errors.Join(err, s.Remove())
	}
	return s, nil
}

// New returns a server that has a home, but no data directory yet.
func New(install Installation) (*Server, error) {
	home, err := os.MkdirTemp("", "pgtest-")
	if err != nil {
		return nil, err
	}
	return &Server{Installation: install, Home: home, DataDir: filepath.Join(home, "data")}, giveToServerUser(home)
}

func (s *Server) initialize(initdbArgs []string) error {
	args := append([]string{"-Upostgres", "-Atrust", "-EUTF8", "--locale=C", "-k", "-N"}, initdbArgs...)
	if err := s.Admin("initdb", args...); err != nil {
		return err
	}
	lines := settings + "unix_socket_directories = '" + s.Home + "'"
	if s.Major >= oldest {
		lines += "\nallow_in_place_tablespaces = on"
	}
	if err := s.Configure(lines); err != nil {
		return err
	}
	return s.Start()
}

// Configure appends lines to postgresql.conf, for the next start.
func (s *Server) Configure(lines string) error {
	path := filepath.Join(s.DataDir, "postgresql.conf")
	old, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(old, lines+"\n"...), 0o600)
}

// Admin runs a program that takes the data directory, as the server's user.
func (s *Server) Admin(program string, args ...string) error {
	return s.execute(program, append([]string{"-D", s.DataDir}, args...)...)
}

func (s *Server) execute(program string, args ...string) error {
	return s.Exec(s.Program(program), args...)
}

// Exec runs any program in the server's home, as its user.
func (s *Server) Exec(program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Dir = s.Home
	runAsServerUser(cmd)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}

// Start starts a stopped server.
func (s *Server) Start() error {
	s.running = true
	return s.Admin("pg_ctl", "start", "-w", "-l", filepath.Join(s.Home, "log"))
}

// Stop shuts the server down cleanly, which makes DataDir readable.
func (s *Server) Stop() error { return s.stop("fast") }

// Crash stops the server without a checkpoint.
func (s *Server) Crash() error { return s.stop("immediate") }

func (s *Server) stop(mode string) error {
	if !s.running {
		return nil
	}
	s.running = false
	return s.Admin("pg_ctl", "stop", "-w", "-m", mode)
}

// Remove stops the server and deletes its files.
func (s *Server) Remove() error { return errors.Join(s.Crash(), os.RemoveAll(s.Home)) }

// URL returns the connection URL of a database.
func (s *Server) URL(database string) string {
	return "postgres:///" + url.PathEscape(database) + "?user=postgres&host=" + url.QueryEscape(s.Home)
}

// Psql runs a script in a database and returns its unaligned output.
// It stops at the first error.
func (s *Server) Psql(database, script string) (string, error) {
	cmd := exec.Command(s.Program("psql"), "-XAtq", "-vON_ERROR_STOP=1", s.URL(database))
	cmd.Env = append(os.Environ(), "PGCLIENTENCODING=UTF8")
	cmd.Stdin = strings.NewReader(script)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("psql: %w: %s", err, stderr.Bytes())
	}
	return string(output), nil
}
