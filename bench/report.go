package main

import (
	"fmt"
	"io"
	"log"
	"math"
	"slices"
	"strings"
)

// report prints Markdown. Rows appear as they are measured; a suite's targets
// and notes follow its tables.
type report struct {
	out      io.Writer
	targets  [][]string
	notes    []string
	failures int
}

func (r *report) printf(format string, args ...any) { _, _ = fmt.Fprintf(r.out, format, args...) }

func (r *report) table(header ...string) {
	r.printf("\n")
	r.row(header...)
	r.printf("|---%s|\n", strings.Repeat("|--:", len(header)-1))
}

func (r *report) row(cells ...string) { r.printf("| %s |\n", strings.Join(cells, " | ")) }

func (r *report) note(text string) {
	if !slices.Contains(r.notes, text) {
		r.notes = append(r.notes, text)
	}
}

// fail records an error or a wrong answer. A missed target is not a failure.
func (r *report) fail(label string, err error) {
	r.failures++
	log.Printf("FAILED %s: %v", label, err)
}

func (r *report) speedup(what string, ratio, goal float64) {
	r.target(what, fmt.Sprintf("≥ %gx", goal), ratio, "x", ratio >= goal)
}

func (r *report) atMost(what string, value, goal float64, unit string) {
	r.target(what, fmt.Sprintf("≤ %g%s", goal, unit), value, unit, value <= goal)
}

func (r *report) target(what, goal string, value float64, unit string, met bool) {
	verdict := "**missed**"
	if math.IsNaN(value) {
		verdict = "not measured"
	} else if met {
		verdict = "met"
	}
	r.targets = append(r.targets, []string{what, goal, figure(value, unit), verdict})
}

func (r *report) endSuite() {
	if len(r.targets) > 0 {
		r.table("Target", "Goal", "Measured", "Result")
	}
	for _, target := range r.targets {
		r.row(target...)
	}
	if len(r.notes) > 0 {
		r.printf("\n%s\n", strings.Join(r.notes, " "))
	}
	r.targets, r.notes = nil, nil
}

// figure prints at least three digits, or a dash for NaN.
func figure(value float64, unit string) string {
	switch size := math.Abs(value); {
	case math.IsNaN(value):
		return "–"
	case size >= 100 || value == math.Trunc(value):
		return fmt.Sprintf("%.0f%s", value, unit)
	case size >= 10:
		return fmt.Sprintf("%.1f%s", value, unit)
	}
	return fmt.Sprintf("%.2f%s", value, unit)
}

// comparison starts a table of us beside the named peers, and returns the
// function that adds a row to it. DuckDB's own clock is set against ours.
func (r *report) comparison(peers ...string) func(label string, results map[string]timing) {
	header := []string{"Work", us}
	for _, peer := range peers {
		if peer == duckDBOwnClock {
			header = append(header, usOwnClock)
		}
		header = append(header, peer, "÷ ours")
	}
	r.table(header...)
	return func(label string, results map[string]timing) {
		cells := []string{label, results[us].String()}
		for _, peer := range peers {
			ours := results[us]
			if peer == duckDBOwnClock {
				ours = results[usOwnClock]
				cells = append(cells, ours.String())
			}
			ratio := figure(results[peer].over(ours), "x")
			if results[peer].atLeast && ours.median > 0 {
				ratio = "> " + ratio
			}
			cells = append(cells, results[peer].String(), ratio)
		}
		r.row(cells...)
	}
}
