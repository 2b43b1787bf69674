package difftest

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/pgspecialize/specialize/gen/difftest/internal/sqlgen"
	"github.com/pgspecialize/specialize/internal/pgtest"
)

var (
	firstSeed   = flag.Uint64("seed", 1, "the seed of the first round")
	rounds      = flag.Uint64("rounds", 2, "how many rounds to run, each with its own tables and the next version")
	queries     = flag.Int("queries", 50, "how many queries each round makes")
	only        = flag.Int("query", -1, "run only the query with this number")
	queryKind   = flag.String("kind", "any", "what queries are about: any, calls, large or shared")
	from        = flag.String("from", "directory,mixed,directory,live", "the sources that queries take in turn: directory, dump, shards, mixed (all of those), stages or live")
	largeRows   = flag.Int("large", 20000, "how many rows the largest table has")
	version     = flag.Int("version", 0, "take the data from only this major version")
	allVersions = flag.Bool("all-versions", false, "take the data from every installed version, not only the oldest and the newest")
)

func TestMain(m *testing.M) {
	os.Setenv("SPECIALIZE_BUILD_TAGS", "invariants")
	m.Run()
}

var zones = []string{"UTC", "America/New_York", "Asia/Kolkata", "Europe/London", "Australia/Lord_Howe"}

// TestRandom runs the same rounds every time, unless flags ask for others.
func TestRandom(t *testing.T) { runRounds(t, *firstSeed, *rounds) }

// TestCommit runs a round that no earlier commit has run.
func TestCommit(t *testing.T) {
	commit, err := exec.Command("git", "rev-parse", "--verify", "HEAD").Output()
	if err != nil {
		commit = fmt.Appendf(nil, "%08x", rand.Uint32())
		t.Log("there is no commit, so the seed is random")
	}
	seed, err := strconv.ParseUint(string(commit[:8]), 16, 32)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("seed %d, from %s", seed, commit[:8])
	runRounds(t, seed, 1)
}

func runRounds(t *testing.T, first, count uint64) {
	installs, counts := versions(t), newTally(t)
	if *version != 0 {
		install, err := pgtest.Find(*version)
		if err != nil {
			t.Fatal(err)
		}
		installs = []pgtest.Installation{install}
	}
	for seed := first; seed < first+count; seed++ {
		install := installs[seed%uint64(len(installs))]
		t.Run(fmt.Sprintf("seed%d-pg%d", seed, install.Major), func(t *testing.T) {
			t.Parallel()
			runRound(t, seed, install, counts)
		})
	}
}

func runRound(t *testing.T, seed uint64, install pgtest.Installation, counts *tally) {
	r := &round{t: t, seed: seed, schema: sqlgen.NewSchema(seed, install.Major, *largeRows)}
	defer r.keepScript()
	r.oracle = newOracle(t, r.schema.Script, zones[seed%uint64(len(zones))])
	r.subject = install.Start(t, "--wal-segsize=1")
	r.subject.Run(t, r.schema.Script)
	kinds, batches := strings.Split(*from, ","), map[string][]*trial{}
	for n := range *queries {
		if kind := kinds[n%len(kinds)]; *only < 0 || n == *only {
			batches[kind] = append(batches[kind], r.trials(n)...)
		}
	}
	s := sourcesOf(t, r.subject)
	sharded := sync.OnceValue(func() source { return shardsOf(t, r.subject) })
	for kind, trials := range batches {
		alternatives := s.dumps
		var also []source
		switch kind {
		case "directory":
			alternatives = []source{s.directory}
		case "live":
			alternatives = []source{s.live}
		case "mixed": // a dump does not tell the physical layout, so this reaches the generic deformer
			also = []source{s.directory, sharded()}
		case "stages":
			stage(trials)
			fallthrough
		case "shards":
			alternatives = []source{sharded()}
		case "dump":
		default:
			t.Fatalf("-from: there is no %q", kind)
		}
		build(t, alternatives[0], also != nil || alternatives[0].shards != nil, trials)
		for _, tr := range trials {
			tr.compare(t, r.oracle, counts, append(also, alternatives[tr.random.IntN(len(alternatives))])...)
		}
	}
}

// round is one schema and its queries.
type round struct {
	t       *testing.T
	seed    uint64
	schema  *sqlgen.Schema
	oracle  *oracle
	subject *pgtest.Server // whose data is read
}

func (r *round) trials(n int) (trials []*trial) {
	for i, query := range r.schema.Queries(n, sqlgen.Kind(*queryKind), r.oracle.try) {
		tr := &trial{Query: query, name: fmt.Sprintf("Q%dx%d", n, i), random: rand.New(rand.NewPCG(r.seed, uint64(n)))}
		tr.origin = fmt.Sprintf("again: -run Random -rounds 1 -seed %d -version %d -large %d -kind %s -from %s -queries %d -query %d",
			r.seed, r.subject.Major, *largeRows, *queryKind, *from, n+1, n)
		if len(tr.Bindings[0].Params) == 0 && !tr.Ordered && tr.random.IntN(6) == 0 {
			r.putInView(tr)
		}
		trials = append(trials, tr)
	}
	return trials
}

// putInView makes a query come from the source, unless an older server lacks something in it.
func (r *round) putInView(tr *trial) {
	if _, err := r.subject.Psql("postgres", fmt.Sprintf("SET timezone = '%s'; CREATE VIEW %s AS %s", r.oracle.zone, tr.name, tr.SQL)); err == nil {
		tr.SQL, tr.origin = "SELECT * FROM "+tr.name, "view: "+tr.SQL+"\n"+tr.origin
	}
}

func (r *round) keepScript() {
	if !r.t.Failed() {
		return
	}
	path := filepath.Join(r.t.ArtifactDir(), "tables.sql")
	if err := os.WriteFile(path, []byte(r.schema.Script), 0o600); err != nil {
		r.t.Error(err)
	}
	r.t.Logf("with -artifacts, the %d lines that made the tables stay in %s", strings.Count(r.schema.Script, "\n"), path)
}
