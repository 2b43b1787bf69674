package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const recordFile = "choices.json"

// The contenders of the tuning suite.
const (
	untuned    = "Untuned"
	tuned      = "Tuned"
	tunedAgain = "Tuned again"
	withPGO    = "Tuned + PGO"
	exhaustive = "Exhaustive"
)

// tuningRun holds the programs that the suite compares.
type tuningRun struct {
	programs      map[string]string // by contender
	first, second record
	defaults      []*setting
	best          map[string]*setting
}

func (b *bench) tuning() error {
	train, err := b.open(tunedOn)
	if err != nil {
		return err
	}
	test, err := b.open(timedOn)
	if err != nil {
		return err
	}
	if err := errors.Join(test.prepareAnswers(workloads), test.stop()); err != nil {
		return err
	}
	schema, err := b.specialize("schema", train.directory())
	if err != nil {
		return err
	}
	r := &tuningRun{programs: map[string]string{}}
	r.programs[untuned], err = b.buildProgram("untuned", schema, workloads...)
	if err != nil {
		return err
	}
	if b.runs == 0 {
		for _, w := range workloads {
			b.race(w.name, test.built(untuned, w, r.programs[untuned]))
		}
		return nil
	}
	if err := r.tuneTwice(train, schema); err != nil {
		return err
	}
	for i, w := range workloads {
		r.defaults = append(r.defaults, &setting{workload: w, entry: r.first.Queries[i]})
	}
	r.best, err = test.exhaustiveSearch(schema, r.defaults)
	if err != nil {
		return err
	}
	r.compare(test)
	r.countWins(b.report)
	return nil
}

func profilesOf(config string) string { return filepath.Join(filepath.Dir(config), "profiles") }

// tuneTwice builds the result of two runs of tune, and the first also with its default.pgo.
func (r *tuningRun) tuneTwice(train *dataset, schema string) error {
	for i, result := range []*record{&r.first, &r.second} {
		log.Printf("tuning, run %d", i+1)
		config, err := train.writeProject(fmt.Sprint("tuned-", i+1), schema, workloads...)
		profiles := profilesOf(config)
		if err := errors.Join(err, os.RemoveAll(profiles)); err != nil {
			return err
		}
		if _, err := train.execute(nil, os.Stderr, train.command, "tune", train.directory(), "--config", config,
			"--time=3m", "--html", filepath.Join(filepath.Dir(config), "report.html")); err != nil {
			return err
		}
		text, err := os.ReadFile(filepath.Join(profiles, recordFile))
		if err == nil && i == 0 {
			r.programs[withPGO], err = train.buildConfig(config, "pgo")
		}
		if err := cmp.Or(err, json.Unmarshal(text, result), os.Remove(filepath.Join(profiles, "default.pgo"))); err != nil {
			return err
		}
		r.programs[[]string{tuned, tunedAgain}[i]], err = train.buildConfig(config, "tuned")
		if err != nil {
			return err
		}
	}
	return nil
}

// specialize returns what the command prints. A warning means that a choice was not forced.
func (b *bench) specialize(args ...string) (string, error) {
	var out strings.Builder
	warnings, err := b.execute(nil, &out, append([]string{b.command}, args...)...)
	if err == nil && warnings != "" {
		err = errors.New(warnings)
	}
	return out.String(), err
}

func (b *bench) buildConfig(config, name string) (string, error) {
	program := filepath.Join(filepath.Dir(config), name)
	_, err := b.specialize("build", "--config", config, "-o", program)
	return program, err
}

func (e recordEntry) changes() string {
	var changes []string
	for _, c := range e.Choices {
		if c.Value != c.Default {
			changes = append(changes, c.Name+"="+c.Value)
		}
	}
	return cmp.Or(strings.Join(changes, " "), "none")
}

func (r *tuningRun) compare(test *dataset) {
	// Differences of a few percent need more turns than the other suites take.
	defer func(runs int) { test.runs = runs }(test.runs)
	test.runs *= 3
	test.note(fmt.Sprintf("Tuned on one sample and timed on another, %d runs each.", test.runs))
	test.table("Workload", untuned, tuned, "Gain", tunedAgain, withPGO, exhaustive, "Changes", "Changes the second time")
	var gains, pgoGains, bestGains, overBest, overUntuned []float64
	disagreement := 0.0
	for i, w := range workloads {
		best := w
		best.name = r.best[w.name].name
		contenders := []contender{test.built(exhaustive, best, r.best[w.name].program)}
		for _, name := range []string{untuned, tuned, tunedAgain, withPGO} {
			contenders = append(contenders, test.built(name, w, r.programs[name]))
		}
		t := test.race(w.name, contenders...)
		first, second := r.first.Queries[i].changes(), r.second.Queries[i].changes()
		if first == second {
			second = "the same"
		} else {
			disagreement = max(disagreement, percentOver(t[tuned], t[tunedAgain]), percentOver(t[tunedAgain], t[tuned]))
		}
		test.row(w.name, t[untuned].String(), t[tuned].String(), figure(t[untuned].over(t[tuned]), "x"),
			t[tunedAgain].String(), t[withPGO].String(), t[exhaustive].String(), first, second)
		gains, pgoGains = append(gains, t[untuned].over(t[tuned])), append(pgoGains, t[tuned].over(t[withPGO]))
		bestGains = append(bestGains, t[untuned].over(t[exhaustive]))
		overBest, overUntuned = append(overBest, percentOver(t[tuned], t[exhaustive])), append(overUntuned, percentOver(t[tuned], t[untuned]))
	}
	test.atMost("Tuned over the best of exhaustive search, at worst", slices.Max(overBest), 5, "%")
	test.atMost("Tuned over untuned, at worst", slices.Max(overUntuned), 3, "%")
	test.speedup("Gain, geometric mean", geometricMean(gains), 1.25)
	test.atMost("Gap between two runs of tune where they differ, at worst", disagreement, 3, "%")
	test.note(fmt.Sprintf("As geometric means, exhaustive search gains %.2fx, and Go's PGO a further %.2fx on the tuned build.",
		geometricMean(bestGains), geometricMean(pgoGains)))
}

func percentOver(t, other timing) float64 { return 100 * (t.over(other) - 1) }

// countWins shows on how many workloads each alternative is used. Exhaustive
// search picks one of any that tie, so only tune's count shows a clear gain.
func (r *tuningRun) countWins(out *report) {
	type tally struct{ offered, byDefault, byTune, byExhaustive int }
	tallies := map[string]*tally{}
	count := func(choice, value string) *tally {
		kind := aspect(choice)
		if slices.Contains([]string{"filters", "order", "build"}, kind) {
			return &tally{} // its values mean something else in each query
		}
		name := kind + " = " + value
		tallies[name] = cmp.Or(tallies[name], &tally{})
		return tallies[name]
	}
	for i, s := range r.defaults {
		for _, p := range s.points {
			for _, value := range p.values {
				count(p.name, value).offered++
			}
			count(p.name, p.values[0]).byDefault++
		}
		for _, c := range r.first.Queries[i].Choices {
			count(c.Name, c.Value).byTune++
		}
		for choice, value := range r.best[s.workload.name].values {
			count(choice, value).byExhaustive++
		}
	}
	out.table("Alternative", "Offered", "The default", "After tune", "Set by exhaustive search")
	var unused []string
	for _, name := range slices.Sorted(maps.Keys(tallies)) {
		t := tallies[name]
		out.row(name, fmt.Sprint(t.offered), fmt.Sprint(t.byDefault), fmt.Sprint(t.byTune), fmt.Sprint(t.byExhaustive))
		if t.byTune == 0 {
			unused = append(unused, name)
		}
	}
	out.note("Alternatives that tune keeps nowhere: " + cmp.Or(strings.Join(unused, ", "), "none") + ".")
}
