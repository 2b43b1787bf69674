package difftest

import (
	"context"
	"fmt"
	"maps"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pgspecialize/specialize/internal/printable"
)

// tally counts how trials ended.
type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (c *tally) add(outcome string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.counts[outcome]++
}

func newTally(t *testing.T) *tally {
	c := &tally{counts: map[string]int{}}
	t.Cleanup(func() {
		for _, outcome := range slices.Sorted(maps.Keys(c.counts)) {
			t.Logf("%6d %s", c.counts[outcome], outcome)
		}
	})
	return c
}

var minimumMemory = regexp.MustCompile(`too small for this query: the minimum is (\w+)`)

// compare runs a trial on each source with each of its bindings. It reports whether the server took the query.
func (tr *trial) compare(t *testing.T, o *oracle, counts *tally, on ...source) bool {
	kind := "query: "
	for _, binding := range tr.Bindings {
		want, ok := o.ask(binding.SQL)
		if !ok {
			counts.add("dropped: the server rejects it, or it is too large")
			return false
		}
		outcome := tr.judge(t, want, binding.Params, o.zone, on)
		counts.add(kind + outcome)
		if outcome == mismatch {
			break
		}
		kind = "other parameters: "
	}
	return true
}

const mismatch = "MISMATCH"

// raceRuns is how often to run a query whose faults depend on timing.
const raceRuns = 6

func (tr *trial) judge(t *testing.T, want answer, params []string, zone string, on []source) (outcome string) {
	outcome = "same rows"
	if tr.Races {
		on = slices.Repeat(on, raceRuns)
	}
	for _, s := range on {
		got, flags := tr.answer(t, s, params, zone)
		problem := difference(want, got, tr.Ordered)
		switch {
		case problem == "" && got.err != "":
			outcome = "same error"
		case problem == "" && got.spilled:
			outcome = "same rows, after spilling"
		case problem == "":
		case slices.ContainsFunc(tr.MayFail, func(message string) bool { return strings.Contains(got.err+want.err, message) }):
			outcome = "an error that depends on the order of evaluation"
		default:
			t.Errorf("%s\n%s\nsource: %s; flags: %q\nforced: %v\n%s", problem, tr.SQL, s.kind, flags, tr.Forced, tr.origin)
			return mismatch
		}
	}
	return outcome
}

func (tr *trial) answer(t *testing.T, s source, params []string, zone string) (got answer, flags []string) {
	if tr.err != nil {
		return answer{err: tr.err.Error()}, nil
	}
	memory := []string{"1kB", "1kB", "1kB", "3MB", "256MB"}[tr.random.IntN(5)]
	workers := fmt.Sprint(1 + tr.random.IntN(4))
	if tr.Races {
		workers = fmt.Sprint(2 + tr.random.IntN(5))
	} else if s.inOrder {
		workers = "1"
	}
	fleetFlags := tr.fleetFlags()
	for {
		flags = []string{"--timezone=" + zone, "--workers=" + workers, "--memory=" + memory}
		flags = append(flags, fleetFlags...)
		for i, value := range params {
			flags = append(flags, fmt.Sprintf("--param=%d=%s", i+1, value))
		}
		got = tr.run(t, s, flags)
		if match := minimumMemory.FindStringSubmatch(got.err); match != nil && match[1] != memory {
			memory = match[1]
		} else if strings.Contains(got.err, "raise --memory") && memory != "256MB" {
			memory = "256MB" // one value is too large, such as a string_agg
		} else {
			return got, flags
		}
	}
}

func (tr *trial) run(t *testing.T, s source, flags []string) answer {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute) // only to end a hang
	defer cancel()
	cmd := exec.CommandContext(ctx, tr.program, slices.Concat([]string{tr.name, "--format=copy", "--stats"}, s.args(), flags)...)
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return answer{err: fmt.Sprintf("%v: %s", err, &stderr)}
	}
	return answer{rows: stdout.String(), stats: stderr.String(), spilled: !strings.Contains(stderr.String(), "spilled: 0B")}
}

// difference describes the first way in which an answer is not the server's.
func difference(server, got answer, ordered bool) string {
	var serverError strings.Builder // as the command prints one
	fmt.Fprint(printable.Lines(&serverError), server.err)
	switch {
	case server.err != "" && strings.Contains(got.err, serverError.String()) && !strings.Contains(got.err, "goroutine "):
		return ""
	case server.err != "" || got.err != "":
		return fmt.Sprintf("want error %.200q, got error: %.2500s", server.err, got.err)
	}
	want, have := server.lines(ordered), got.lines(ordered)
	for i := range max(len(want), len(have)) {
		if wanted, had := want[min(i, len(want)):min(i+1, len(want))], have[min(i, len(have)):min(i+1, len(have))]; !slices.Equal(wanted, had) {
			return fmt.Sprintf("want %d rows, got %d; row %d:\nwant %.400q\ngot  %.400q", len(want), len(have), i+1, wanted, had)
		}
	}
	return ""
}
