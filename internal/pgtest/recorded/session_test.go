package recorded

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/pgspecialize/specialize/internal/pgtest"
)

// verdict notes how a test would have ended.
type verdict struct {
	testing.TB
	text string
}

func (v *verdict) Errorf(format string, args ...any) { v.text = fmt.Sprintf(format, args...) }
func (v *verdict) Skip(args ...any)                  { v.text = fmt.Sprint("skip: ", args); runtime.Goexit() }
func (v *verdict) Fatal(args ...any)                 { v.text = fmt.Sprint("fatal: ", args); runtime.Goexit() }

func TestAnswersAreReplayedAndChecked(t *testing.T) {
	says := func(prefix string) func(*pgx.Conn, []string) []string {
		return func(_ *pgx.Conn, questions []string) []string {
			return []string{prefix + questions[0], prefix + questions[1]}
		}
	}
	const odd = "\xff\x00\n\""
	first, path := &Session{server: new(pgtest.Server), used: answers{}}, filepath.Join(t.TempDir(), "answers.gz")
	first.AskEach(t, []string{"a", "b"}, says(odd))
	if err := first.used.write(path); err != nil {
		t.Fatal(err)
	}
	kept, err := read(path)
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		session             Session
		ci, prefix, verdict string
	}{
		"replayed":        {prefix: odd},
		"missing":         {session: Session{history: "other"}, verdict: "skip: "},
		"missing in CI":   {session: Session{history: "other"}, ci: "true", verdict: "fatal: "},
		"asked instead":   {session: Session{history: "other", server: first.server}, prefix: "new"},
		"stale":           {session: Session{server: first.server}, prefix: "new", verdict: "the recorded answer"},
		"allowed to vary": {session: Session{server: first.server, varies: true}, prefix: "new"},
	} {
		t.Setenv("CI", c.ci)
		c.session.old, c.session.used = kept, answers{}
		v := &verdict{TB: t}
		var got []string
		var asking sync.WaitGroup
		asking.Go(func() { got = c.session.AskEach(v, []string{"b", "a", "b"}, says("new")) })
		asking.Wait()
		if !strings.HasPrefix(v.text, c.verdict) || c.verdict == "" && v.text != "" {
			t.Errorf("%s: the verdict is %q", name, v.text)
		}
		if c.prefix != "" && !slices.Equal(got, []string{c.prefix + "b", c.prefix + "a", c.prefix + "b"}) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
