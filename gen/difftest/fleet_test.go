package difftest

import (
	_ "embed"
	"flag"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/gen/internal/templates"
	"github.com/pgspecialize/specialize/internal/pgtest"
)

var (
	onPrism    = flag.Bool("prism", false, "run stages on Beam's Prism, and not in turn")
	fleetCases = flag.String("fleet-cases", "stages", "the files in testdata that TestStages runs, without their suffix")
)

//go:embed testdata/runner/main.go
var runnerMain []byte

// mainOf returns the main file of a program whose queries may be cut into stages.
func mainOf(staged, withLive bool) ([]byte, error) {
	if staged && !*onPrism {
		return runnerMain, nil
	}
	return templates.Render("main.go", templates.Data{Live: withLive && !staged, Beam: staged})
}

// stage has trials cut into stages, some for a fleet so large that every join that can is shuffled.
func stage(trials []*trial) {
	for _, tr := range trials {
		tr.Shards = []int{1, 1 << 30}[tr.random.IntN(2)]
	}
}

// fleetFlags divide even small tables and shuffles.
func (tr *trial) fleetFlags() []string {
	if tr.Shards == 0 {
		return nil
	} else if strings.HasPrefix(tr.SQL, "/* ties */") { // it shows the order of rows that SQL leaves open
		return []string{"--partitions=1", "--workers=1"}
	}
	return []string{fmt.Sprint("--partitions=", 1+tr.random.IntN(5)), "--split-size=" + []string{"64kB", "1GB"}[tr.random.IntN(2)]}
}

func TestStages(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob("testdata/" + *fleetCases + ".txtar")
	if err != nil {
		t.Fatal(err)
	}
	// Each shard has the sequences whole.
	script, trials := readCases(t, slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "sequences.txtar") })...)
	o, counts, server := newOracle(t, script, fixedZone), newTally(t), pgtest.Start(t, "--wal-segsize=1")
	server.Run(t, script)
	shards := shardsOf(t, server)
	stage(trials)
	build(t, shards, true, trials)
	for _, tr := range trials {
		if !tr.compare(t, o, counts, shards) {
			t.Error("the server rejects", tr.SQL)
		}
	}
	if *fleetCases == "stages" {
		t.Run("only groups are shuffled", func(t *testing.T) { checkShuffled(t, trials[1], trials[2], shards) })
	}
	if !*onPrism && trials[0].err == nil {
		t.Run("a faulty runner", func(t *testing.T) { checkFaults(t, o, trials[0], shards) })
		t.Run("refusals", func(t *testing.T) { checkRefusals(t, trials[0], shards) })
	}
}

// checkFaults has the runner lose, repeat or damage each of a job's messages in turn.
func checkFaults(t *testing.T, o *oracle, tr *trial, shards source) {
	want, _ := o.ask(tr.SQL)
	faults := []string{"lose", "repeat", "damage"}
	for at, noticed := 1, 0; ; at++ {
		fault := faults[at%len(faults)]
		switch got := tr.run(t, shards, []string{"--partitions=2", "--timezone=" + o.zone, "--fault=" + fault, fmt.Sprint("--fault-at=", at)}); {
		case strings.Contains(got.err, "has no such message"):
			if noticed < at*3/4 {
				t.Errorf("only %d faults of %d were noticed", noticed, at-1)
			}
			return
		case strings.Contains(got.err, "lost or repeated") || strings.Contains(got.err, "was damaged"):
			noticed++
		case difference(want, got, tr.Ordered) != "":
			t.Fatalf("%s message %d: %s", fault, at, difference(want, got, tr.Ordered))
		}
	}
}

// checkShuffled takes two queries that make the same groups, of many rows and of few.
func checkShuffled(t *testing.T, many, few *trial, shards source) {
	shuffled := func(tr *trial) string {
		return regexp.MustCompile(`shuffled: \d+`).FindString(tr.run(t, shards, []string{"--workers=1"}).stats)
	}
	if ofMany, ofFew := shuffled(many), shuffled(few); ofMany == "" || ofMany != ofFew {
		t.Errorf("%q for many rows, but %q for few", ofMany, ofFew)
	}
}

// checkRefusals changes the second shard, which is a plain dump.
func checkRefusals(t *testing.T, tr *trial, shards source) {
	for flag, want := range map[string]string{
		"--touch=" + shards.shards[0]:                        "shard " + shards.shards[0] + ": it changed while the job ran",
		"--shard=" + shards.shards[0] + ".gone":              "shard " + shards.shards[0] + ".gone: ",
		"--shard=postgres://me:secret@localhost:1/shop":      "shard postgres://me@localhost:1/shop is a live server",
		"--shard=s3://id:secret@bucket/dump":                 "holds credentials",
		"--wal=s3://id:secret@bucket/wal":                    "--wal holds credentials",
		"--shard=-":                                          "is a stream",
		"--replicated=no_such_table":                         "there is no such table",
		"--shard=" + shards.shards[2] + "&target-timeline=1": "is the same database as shard " + shards.shards[2],
	} {
		if got := tr.run(t, shards, []string{flag}); !strings.Contains(got.err, want) || strings.Contains(got.err, "secret") {
			t.Errorf("%s: want an error with %q, got %q", flag, want, got.err)
		}
	}
}
