package difftest

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"golang.org/x/tools/txtar"

	"github.com/pgspecialize/specialize/gen/difftest/internal/sqlgen"
	"github.com/pgspecialize/specialize/internal/focus"
	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/internal/pgtest/recorded"
)

// finalOrder matches a query whose last ORDER BY is outside any parentheses.
var finalOrder = regexp.MustCompile(`ORDER BY [^()]*$`)

var fixedFiles = flag.String("cases", "*", "the files in testdata that TestFixed runs, without their suffix")

// shardedShare is how many cases there are for each that reads shards too, unless flags ask for more.
const shardedShare = 4

const fixedZone = "America/New_York"

// readCases joins the scripts of some files, and returns a trial for each line of their queries.
func readCases(t *testing.T, paths ...string) (script string, trials []*trial) {
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil || len(archive.Files) != 2 {
			t.Fatalf("%s: want a script and queries (%v)", path, err)
		}
		script += string(archive.Files[0].Data)
		for line := range strings.Lines(string(archive.Files[1].Data)) {
			if sql := strings.TrimSpace(line); sql != "" && !strings.HasPrefix(sql, "--") {
				trials = append(trials, &trial{
					Query: sqlgen.Query{SQL: sql, Bindings: []sqlgen.Binding{{SQL: sql}}, Ordered: finalOrder.MatchString(sql)},
					name:  fmt.Sprint("Q", len(trials)), origin: "in " + path, random: rand.New(rand.NewPCG(*firstSeed, uint64(len(trials)))),
				})
			}
		}
	}
	return script, trials
}

// TestFixed runs one program on every source of every version.
func TestFixed(t *testing.T) {
	t.Parallel()
	t.Run("any source", func(t *testing.T) { runFixed(t, "testdata/"+*fixedFiles+".txtar", true) })
	t.Run("heap", func(t *testing.T) { runFixed(t, "testdata/heap/*.txtar", false) })
}

func runFixed(t *testing.T, pattern string, withDumps bool) {
	paths, err := filepath.Glob(pattern)
	if err != nil {
		t.Fatal(err)
	}
	script, trials := readCases(t, paths...)
	o, counts := newOracle(t, script, fixedZone), newTally(t)
	var all, sharded []source
	for _, install := range versions(t) {
		server := install.Start(t, "--wal-segsize=1")
		server.Run(t, script)
		s := sourcesOf(t, server)
		if !withDumps {
			s.dumps = nil
		}
		for _, one := range append([]source{s.directory, s.live}, s.dumps...) {
			all = append(all, source{kind: fmt.Sprintf("%s of version %d", one.kind, install.Major), location: one.location})
		}
		if withDumps && (install.Major == pgtest.Newest || *allVersions) {
			dealt := shardsOf(t, server)
			dealt.inOrder = true
			sharded = append(sharded, dealt)
		}
	}
	build(t, all[0], true, trials)
	for i, tr := range trials {
		on := all
		// Each shard has the sequences whole.
		if (i%shardedShare == 0 || *allVersions || *fixedFiles != "*") && !strings.HasSuffix(tr.origin, "sequences.txtar") {
			on = slices.Concat(all, sharded)
		}
		if !tr.compare(t, o, counts, on...) {
			t.Error("the server rejects", tr.SQL)
		}
	}
}

// TestCatalogs builds a program for each source, since what describes one is fixed when generating.
func TestCatalogs(t *testing.T) {
	t.Parallel()
	const path = "testdata/catalogs/described.txtar"
	script, _ := readCases(t, path)
	o, counts, server := newOracle(t, script, fixedZone), newTally(t), pgtest.Start(t)
	server.Run(t, script)
	s := sourcesOf(t, server)
	for _, one := range []source{s.directory, s.live, s.dumps[0], s.dumps[1]} {
		_, trials := readCases(t, path)
		buildFor(focus.On(t.Context(), &focus.Statement{SQL: "information_schema, pg_views"}), t, one, false, trials)
		for _, tr := range trials {
			if !tr.compare(t, o, counts, one) {
				t.Error("the server rejects", tr.SQL)
			}
		}
	}
}

// TestRecorded needs no server. It runs the fixed cases whose tables are small enough to keep a dump of.
func TestRecorded(t *testing.T) {
	t.Parallel()
	script, trials := readCases(t, "testdata/joins.txtar", "testdata/storage.txtar", "testdata/values.txtar")
	session := recorded.Open(t)
	session.Run(t, script)
	session.Exec(t, "SET timezone = '"+fixedZone+"'")
	dump := source{kind: "recorded dump", location: filepath.Join(t.TempDir(), "dump.sql")}
	if err := os.WriteFile(dump.location, []byte(session.Dump(t)), 0o600); err != nil {
		t.Fatal(err)
	}
	build(t, dump, false, trials)
	for _, tr := range trials {
		t.Run(tr.name, func(t *testing.T) {
			want := session.Ask(t, tr.SQL, func(conn *pgx.Conn) []string {
				a, ok := (&oracle{t: t, conn: conn.PgConn()}).ask(tr.SQL)
				if !ok {
					t.Fatal("the server rejects", tr.SQL)
				}
				return []string{strings.Join(a.lines(tr.Ordered), ""), a.err}
			})
			tr.judge(t, answer{rows: want[0], err: want[1]}, nil, fixedZone, []source{dump})
		})
	}
}
