package difftest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/internal/runflags"
	"github.com/pgspecialize/specialize/internal/seen"
	"github.com/pgspecialize/specialize/runtime/run"
)

// upsets each break some of the bets that the first data leads to.
var upsets = []string{
	`UPDATE sales SET price = CASE basket % 6 WHEN 0 THEN NULL WHEN 1 THEN price * 1.0 WHEN 2 THEN price * 1e30 ELSE price END,
		code = CASE basket % 50 WHEN 0 THEN NULL WHEN 1 THEN 'c1' WHEN 2 THEN repeat('long', 900) ELSE 'c' || 100 + basket % 300 END,
		basket = (basket * 7919 + shop) % 900 WHERE basket % 7 < 5;
	UPDATE shops SET rate = CASE id % 4 WHEN 0 THEN 0.25 WHEN 1 THEN 'NaN' WHEN 2 THEN NULL ELSE rate END, region = region || id, opened = opened + 9 * id WHERE id > 90`,
	`INSERT INTO shops SELECT * FROM shops WHERE id % 10 = 0`,
	`INSERT INTO shops VALUES (2147483647, 'far', 0.5, NULL), (-2147483647, NULL, 0.5, NULL), (NULL, 'none', 0.5, NULL)`,
}

var rewrite = regexp.MustCompile(`\.(early|scan)$`)

type figures struct {
	run.Stats
	Seen *seen.Data
}

func (tr *trial) figuresOn(t *testing.T, s source) (f figures, text []byte) {
	path := filepath.Join(t.TempDir(), "stats.json")
	got := tr.run(t, s, []string{"--" + runflags.StatsFile + "=" + path})
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &f)
	}
	if err != nil {
		t.Fatalf("%s: %v\n%s", tr.SQL, err, got.err)
	}
	return f, text
}

// betOnAll returns a trial that goes by what was seen, and that takes either every bet or every rewrite.
func (tr *trial) betOnAll(t *testing.T, data *seen.Data, rewrites bool) *trial {
	tuned := *tr
	tuned.name, tuned.checked = fmt.Sprint(tr.name, rewrites), new(*tr.checked)
	tuned.checked.Name, tuned.random = tuned.name, rand.New(rand.NewPCG(1, 2))
	tuned.Options = plan.Options{Seen: data, NoHeap: tr.NoHeap, Forced: map[string]plan.Forced{plan.DataChoice: {Value: "seen"}}}
	for changed := true; changed; {
		p, err := plan.Build(tuned.checked, tuned.Options)
		if err != nil {
			t.Fatal(err)
		}
		changed = false
		for _, c := range p.Choices {
			value := c.Alternatives[len(c.Alternatives)-1]
			if strings.HasSuffix(c.Name, ".scan") {
				value = "shared"
			}
			wanted := rewrites && rewrite.MatchString(c.Name) || strings.HasSuffix(c.Name, ".bets") || value == "dense" && c.Value != "runs"
			if _, forced := tuned.Forced[c.Name]; wanted && !forced {
				tuned.Forced[c.Name], changed = plan.Forced{Value: value}, true
				break
			}
		}
	}
	return &tuned
}

func TestBetsAreLostAtNoCostToTheAnswer(t *testing.T) {
	t.Parallel()
	t.Run("pages", func(t *testing.T) { upsetBets(t, copyDirectory, len(upsets)) })
	t.Run("text", func(t *testing.T) {
		upsetBets(t, func(t *testing.T, server *pgtest.Server) source { return sourcesOf(t, server).dumps[0] }, 1)
	})
}

func upsetBets(t *testing.T, snapshot func(*testing.T, *pgtest.Server) source, rounds int) {
	script, watchers := readCases(t, "testdata/tuned/bets.txtar")
	server := pgtest.Start(t)
	server.Run(t, script)
	usual := snapshot(t, server)
	for _, tr := range watchers {
		tr.unforced, tr.Watching = true, true
	}
	build(t, usual, false, watchers)
	var trials []*trial
	for _, tr := range watchers {
		f, text := tr.figuresOn(t, usual)
		if secret := regexp.MustCompile(`north|c10\d|50000`).Find(text); secret != nil {
			t.Errorf("the observations hold %q:\n%s", secret, text)
		}
		trials = append(trials, tr.betOnAll(t, f.Seen, false), tr.betOnAll(t, f.Seen, true))
	}
	input, _ := inputFor(t.Context(), t, usual, false)
	link(t, input, false, trials)

	on, counts := usual, newTally(t)
	for round := 0; ; round++ {
		o := newOracle(t, script, fixedZone)
		for _, tr := range trials {
			if !tr.compare(t, o, counts, on, on, on) {
				t.Error("the server rejects", tr.SQL)
			}
		}
		if f, _ := trials[0].figuresOn(t, on); strings.Contains(f.String(), " sales (") != (round > 0) {
			t.Errorf("after %d upsets, --stats says:\n%s", round, f)
		}
		if round == rounds {
			return
		}
		script += upsets[round] + ";\n"
		server.Run(t, upsets[round])
		on = snapshot(t, server)
	}
}
