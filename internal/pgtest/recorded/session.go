// Package recorded keeps the newest server's answers as test data, so that tests need no server.
//
// With a server, a test gets the server's answers, and fails if the recorded ones differ. Without one,
// it gets the recorded answers, and stops at a question that they lack as any test that needs a server does.
// With SPECIALIZE_TEST_RECORD set, a test that passes replaces its recording.
package recorded

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/pgspecialize/specialize/internal/pgtest"
)

// Session is a connection to a new server, or the recording of one. Subtests may use it in turn.
type Session struct {
	server *pgtest.Server // nil if none is installed
	conn   *pgx.Conn

	history   string // a digest of what has set the session up, which is part of each question
	old, used answers
	recording bool
	varies    bool
}

// Open starts the session of a test, which may have only one. Its questions must be the same in every run.
func Open(t testing.TB, initdbArgs ...string) *Session {
	t.Helper()
	path := pathOf(t)
	s := &Session{history: digest(initdbArgs...), used: answers{}, recording: os.Getenv("SPECIALIZE_TEST_RECORD") != ""}
	var err error
	s.old, err = read(path)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := pgtest.Find(pgtest.Newest); err == nil {
		s.server = pgtest.Start(t, initdbArgs...)
		s.conn = s.server.Connect(t)
	} else if s.recording {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if s.recording && !t.Failed() && len(s.used) > 0 {
			if err := s.used.write(path); err != nil {
				t.Error(err)
			}
		}
	})
	return s
}

func digest(parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%x", parts))
	return fmt.Sprintf("%x", sum[:6])
}

// Server returns nil if there is only the recording.
func (s *Session) Server() *pgtest.Server { return s.server }

// Varies says that the answers depend on the day or on the server's libraries, until t ends.
// They are still recorded and replayed, but a server may give others.
func (s *Session) Varies(t testing.TB) {
	s.varies = true
	t.Cleanup(func() { s.varies = false })
}

// Exec runs statements that later answers depend on, such as SET or CREATE TYPE.
func (s *Session) Exec(t testing.TB, statements string) {
	t.Helper()
	s.history = digest(s.history, statements)
	if s.server != nil {
		if _, err := s.conn.Exec(t.Context(), statements); err != nil {
			t.Fatal(err)
		}
	}
}

// Run is like Exec for a psql script, which runs in a connection of its own.
func (s *Session) Run(t testing.TB, script string) {
	t.Helper()
	s.history = digest(s.history, script)
	if s.server != nil {
		s.server.Run(t, script)
	}
}

// Ask returns what ask gets from the server. The question must hold all that ask depends on.
func (s *Session) Ask(t testing.TB, question string, ask func(*pgx.Conn) []string) []string {
	t.Helper()
	key := digest(s.history, question)
	kept, isKept := s.old[key]
	if s.server == nil {
		if !isKept {
			pgtest.Missing(t, fmt.Sprintf("there is no server, and no recorded answer to %.200q: run .ci/run record", question))
		}
		return slices.Clone(kept)
	}
	answer := ask(s.conn)
	if isKept && !s.recording && !s.varies && !slices.Equal(kept, answer) {
		at := 0
		for at < min(len(kept), len(answer))-1 && kept[at] == answer[at] {
			at++
		}
		t.Errorf("the recorded answer to %.200q is stale from part %d: run .ci/run record\nrecorded %.200q\n  server %.200q",
			question, at, kept[at:min(at+1, len(kept))], answer[at:min(at+1, len(answer))])
	}
	s.used[key] = slices.Clone(answer)
	return answer
}

// AskEach returns one answer for each question. They are kept together, in an order of their own.
func (s *Session) AskEach(t testing.TB, questions []string, ask func(conn *pgx.Conn, questions []string) []string) []string {
	t.Helper()
	sorted := slices.Compact(slices.Sorted(slices.Values(questions)))
	inOrder := s.Ask(t, strings.Join(sorted, "\x00"), func(conn *pgx.Conn) []string { return ask(conn, sorted) })
	each := make([]string, len(questions))
	for i, question := range questions {
		at, _ := slices.BinarySearch(sorted, question)
		each[i] = inOrder[at]
	}
	return each
}

// Scan reads the one value of a query into target, by way of JSON.
func (s *Session) Scan(t testing.TB, target any, query string, args ...any) {
	t.Helper()
	document := s.Ask(t, fmt.Sprintf("%s %#v", query, args), func(conn *pgx.Conn) []string {
		var document string
		if err := conn.QueryRow(t.Context(), "SELECT coalesce(to_json(("+query+")), 'null')::text", args...).Scan(&document); err != nil {
			t.Fatal(err)
		}
		return []string{document}
	})
	if err := json.Unmarshal([]byte(document[0]), target); err != nil {
		t.Fatal(err)
	}
}

// Psql returns the unaligned output of a script that changes nothing.
func (s *Session) Psql(t testing.TB, script string) string {
	t.Helper()
	return s.Ask(t, "psql "+script, func(*pgx.Conn) []string { return []string{s.server.Run(t, script)} })[0]
}

// incidental matches the lines of a dump that change from one run or release to the next.
var incidental = regexp.MustCompile(`(?m)^(-- Dumped (from|by) |\\(un)?restrict \w{63}$).*\n`)

// Dump returns a plain dump of the database.
func (s *Session) Dump(t testing.TB, flags ...string) string {
	t.Helper()
	return s.Ask(t, fmt.Sprint("pg_dump ", flags), func(*pgx.Conn) []string {
		dump, err := exec.Command(s.server.Program("pg_dump"), append(flags, s.server.URL("postgres"))...).Output()
		if err != nil {
			t.Fatal(err)
		}
		return []string{incidental.ReplaceAllString(string(dump), "")}
	})[0]
}
