package main

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	kB = 1 << 10
	mB = 1 << 20
)

// size is a byte count, in the units that specialize and PostgreSQL share.
type size float64

var units = []string{"B", "kB", "MB", "GB", "TB"}

func (s size) String() string {
	unit := 0
	for ; s >= kB; s /= kB {
		unit++
	}
	return figure(float64(s), units[unit])
}

// usage is what --stats and printRSS say of one run.
type usage struct {
	batches            int
	peak, spilled, rss size
	elapsed            time.Duration
	generic            bool
}

func parseUsage(stats string) (usage, error) {
	var problems []error
	find := func(label, pattern string) []string {
		match := regexp.MustCompile(`(?m)^` + label + `: ` + pattern).FindStringSubmatch(stats)
		if match == nil {
			problems = append(problems, fmt.Errorf("no %q in the statistics %q", label, stats))
			return []string{"0", "B"}
		}
		return match[1:]
	}
	sizeOf := func(label string) size {
		match := find(label, `([\d.]+)([kMGT]?B)`)
		amount, err := strconv.ParseFloat(match[0], 64)
		problems = append(problems, err)
		return size(math.Ldexp(amount, 10*slices.Index(units, match[1])))
	}
	u := usage{peak: sizeOf("peak memory"), spilled: sizeOf("spilled"), rss: sizeOf("rss"), generic: strings.Contains(stats, "generic deformer")}
	var batchesErr, timeErr error
	u.batches, batchesErr = strconv.Atoi(find("batches", `(\d+)`)[0])
	u.elapsed, timeErr = time.ParseDuration(find("time", `(\S+)`)[0])
	return u, errors.Join(append(problems, batchesErr, timeErr)...)
}

var usageHeader = []string{"Batches", "Peak", "Spilled", "RSS"}

func (u usage) cells() []string {
	return []string{strconv.Itoa(u.batches), u.peak.String(), u.spilled.String(), u.rss.String()}
}

// promise gathers the worst that runs did against their budgets.
type promise struct {
	peakShares, rssExcesses []float64
	rises                   int
	lastBudget              size
	lastBatches             int
}

// add takes the runs of each query in order of growing budget.
func (p *promise) add(budget size, u usage) {
	p.peakShares = append(p.peakShares, float64(100*u.peak/budget))
	p.rssExcesses = append(p.rssExcesses, float64((u.rss-budget)/mB))
	if p.lastBudget > 0 && budget > p.lastBudget && u.batches > p.lastBatches {
		p.rises++
	}
	p.lastBudget, p.lastBatches = budget, u.batches
}

func (p *promise) judge(r *report) {
	if len(p.peakShares) == 0 {
		return
	}
	r.atMost("Highest peak, as a share of its budget", slices.Max(p.peakShares), 100, "%")
	r.atMost("Most RSS beyond the budget", slices.Max(p.rssExcesses), 32, " MB")
	r.atMost("Times that batches rose with the budget", float64(p.rises), 0, "")
}
