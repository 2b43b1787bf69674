package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// The contenders of the tuning suites.
const (
	untuned      = "Untuned"
	untunedAgain = "The same again"
	tuned        = "Tuned"
)

// timeForEachRun sets how many turns a query gets, for each of -runs: differences of a few percent take many to see.
const timeForEachRun = 700 * time.Millisecond

func (b *bench) tuning() error {
	queries, err := choose(parseQueries(marketQueries), b.chosenQueries(), func(q query) string { return strings.ToUpper(q.name) })
	if err != nil {
		return err
	}
	var samples []*dataset
	for _, r := range []recipe{tunedOn, timedOn, betsLost} {
		d, err := b.open(r)
		if err == nil && r.name != tunedOn.name {
			err = errors.Join(d.prepareAnswers(queries), d.stop())
		}
		if err != nil {
			return err
		}
		samples = append(samples, d)
	}
	programs, err := samples[0].buildBeforeAndAfter(queries)
	if err != nil {
		return err
	}
	b.table("Query", untuned, untunedAgain, tuned, "Gain", "Other data, untuned", tuned, "÷ untuned")
	var gains, gaps, losses []float64
	for _, q := range queries {
		t := samples[1].raceBuilt(q, programs, untuned, untunedAgain, tuned)
		lost := samples[2].raceBuilt(q, programs, untuned, tuned)
		gain, loss := t[untuned].pairedOver(t[tuned]), lost[tuned].pairedOver(lost[untuned])
		b.row(q.name, t[untuned].String(), t[untunedAgain].String(), t[tuned].String(), figure(gain, "x"),
			lost[untuned].String(), lost[tuned].String(), figure(loss, "x"))
		gap := max(t[untuned].pairedOver(t[untunedAgain]), t[untunedAgain].pairedOver(t[untuned]))
		gains, gaps, losses = append(gains, gain), append(gaps, 100*(gap-1)), append(losses, loss)
	}
	b.speedup("Gain, geometric mean", geometricMean(gains), 1.5)
	b.atMost("Tuned over untuned, at worst", 100*(1/slices.Min(gains)-1), 5, "%")
	b.atMost("Tuned over untuned where every bet is lost, at worst", slices.Max(losses), 1.3, "x")
	b.atMost("Gap between identical plans, at worst", slices.Max(gaps), 3, "%")
	return nil
}

// buildBeforeAndAfter returns a program for each contender.
func (d *dataset) buildBeforeAndAfter(queries []query) (map[string]string, error) {
	var schema strings.Builder
	if _, err := d.execute(nil, &schema, d.command, "schema", d.directory()); err != nil {
		return nil, err
	}
	before, err := d.buildProgram("untuned", schema.String(), queries...)
	if err != nil {
		return nil, err
	}
	config, err := d.writeProject("tuned", schema.String(), queries...)
	folder := filepath.Dir(config)
	if err := errors.Join(err, os.RemoveAll(filepath.Join(folder, "profiles"))); err != nil {
		return nil, err
	}
	if d.runs > 0 && d.tuneTime > 0 {
		log.Print("tuning")
		if _, err := d.execute(nil, os.Stderr, d.command, "tune", d.directory(), "--config", config, fmt.Sprint("--time=", time.Duration(len(queries))*d.tuneTime)); err != nil {
			return nil, err
		}
	}
	after := filepath.Join(folder, "tuned")
	return map[string]string{untuned: before, untunedAgain: before, tuned: after}, d.discard(d.command, "build", "--config", config, "-o", after)
}

func (d *dataset) raceBuilt(q query, programs map[string]string, names ...string) map[string]timing {
	defer func(runs int) { d.runs = runs }(d.runs)
	start := time.Now()
	if err := d.built(untuned, q, programs[untuned]).run(); err == nil {
		d.runs *= max(2, int(timeForEachRun/time.Since(start)))
	}
	var contenders []contender
	for _, name := range names {
		c := d.built(name, q, programs[name])
		c.fewestRuns = d.runs
		contenders = append(contenders, c)
	}
	return d.race(q.name, contenders...)
}
