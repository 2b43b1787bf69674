package difftest

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pgspecialize/specialize/gen/difftest/internal/sqlgen"
	"github.com/pgspecialize/specialize/internal/pgtest"
)

var speedRows = flag.Int("speed", 0, "compare times with the server's, on tables of up to this many rows")

const (
	slowRatio = 2
	// noticeable is the least time that starting a program does not explain.
	noticeable = 50 * time.Millisecond
)

// TestSpeed looks for queries that take over twice the server's processor time, with one worker on each side.
func TestSpeed(t *testing.T) {
	if *speedRows == 0 {
		t.Skip("run it with -speed ROWS")
	}
	t.Setenv("SPECIALIZE_BUILD_TAGS", "")
	for seed := *firstSeed; seed < *firstSeed+*rounds; seed++ {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) { timeRound(t, seed) })
	}
}

func timeRound(t *testing.T, seed uint64) {
	// Making a query takes many probes, which a small copy of the tables answers sooner.
	schema := sqlgen.NewSchema(seed, pgtest.Newest, 600)
	small := newOracle(t, schema.Script, "UTC")
	server := pgtest.Start(t)
	server.Run(t, sqlgen.NewSchema(seed, pgtest.Newest, *speedRows).WithoutIndexes()+"VACUUM ANALYZE;")
	directory := copyDirectory(t, server)
	large := &oracle{t, server.Connect(t).PgConn(), "UTC"}
	large.try("SET jit = off; SET work_mem = '64MB'; SET statement_timeout = '3s'")

	var trials []*trial
	serverTimes := map[*trial]time.Duration{}
	for n := range *queries {
		if *only >= 0 && n != *only {
			continue
		}
		tr := &trial{Query: schema.Queries(n, sqlgen.Heavy, small.try)[0], name: fmt.Sprint("Q", n), random: rand.New(rand.NewPCG(seed, 0)), unforced: true}
		tr.SQL = tr.Bindings[0].SQL
		if theirs, ok := large.time(tr.SQL); ok {
			trials, serverTimes[tr] = append(trials, tr), theirs
		}
	}
	build(t, directory, false, trials)
	slices.SortStableFunc(trials, func(a, b *trial) int { return cmp.Compare(len(a.SQL), len(b.SQL)) })
	timed := 0
	for _, tr := range trials {
		theirs := serverTimes[tr]
		ours, err := tr.time(t, directory, 10*theirs+3*time.Second)
		if err != nil {
			t.Logf("%s is not timed: %.200v\n%s", tr.name, err, tr.SQL)
			continue
		}
		timed++
		if ours > max(slowRatio*theirs, noticeable) {
			t.Errorf("%.1f times the server's %v:\n%s\nagain: -run Speed -speed %d -rounds 1 -seed %d -queries %d -query %s",
				ours.Seconds()/theirs.Seconds(), theirs.Round(time.Millisecond), tr.SQL, *speedRows, seed, *queries, tr.name[1:])
		}
	}
	t.Logf("the server answered %d queries in time, and %d were timed", len(trials), timed)
}

// time returns the processor time of a query, and whether it succeeded.
func (o *oracle) time(sql string) (time.Duration, bool) {
	used := func() (total time.Duration) {
		stats, err := os.ReadFile(fmt.Sprintf("/proc/%d/schedstat", o.conn.PID()))
		if _, scanErr := fmt.Sscan(string(stats), &total); scanErr != nil {
			o.t.Fatal("only Linux tells the server's processor time: ", cmp.Or(err, scanErr))
		}
		return total
	}
	before := used()
	_, err := o.conn.CopyTo(o.t.Context(), io.Discard, "COPY ("+sql+") TO STDOUT")
	return used() - before, err == nil
}

// time returns the processor time of a run, which it ends at the limit.
func (tr *trial) time(t *testing.T, s source, limit time.Duration) (time.Duration, error) {
	if tr.err != nil {
		return 0, tr.err
	}
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	defer cancel()
	cmd := exec.CommandContext(ctx, tr.program, tr.name, s.location, "--format=copy", "--workers=1")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	if err := cmd.Run(); err != nil && ctx.Err() == nil {
		return 0, fmt.Errorf("%w: %s", err, &stderr)
	}
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), nil
}
