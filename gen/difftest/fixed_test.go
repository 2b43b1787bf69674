package difftest

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/pgspecialize/specialize/gen/difftest/internal/sqlgen"
)

// finalOrder matches a query whose last ORDER BY is outside any parentheses.
var finalOrder = regexp.MustCompile(`ORDER BY [^()]*$`)

// readCases joins the scripts in testdata, and returns a trial for each line of their queries.
func readCases(t *testing.T) (script string, trials []*trial) {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil {
		t.Fatal(err)
	}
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
	script, trials := readCases(t)
	o, counts := newOracle(t, script, "America/New_York"), newTally(t)
	var all []source
	for _, install := range versions(t) {
		server := install.Start(t, "--wal-segsize=1")
		server.Run(t, script)
		s := sourcesOf(t, server)
		for _, one := range append([]source{s.directory, s.live}, s.dumps...) {
			all = append(all, source{fmt.Sprintf("%s of version %d", one.kind, install.Major), one.location})
		}
	}
	build(t, all[0], true, trials)
	for _, tr := range trials {
		if !tr.compare(t, o, counts, all...) {
			t.Error("the server rejects", tr.SQL)
		}
	}
}
