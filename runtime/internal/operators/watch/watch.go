// Package watch observes the rows that pass a point of a query, for tuning.
package watch

import (
	"math"
	"math/bits"

	"github.com/pgspecialize/specialize/internal/seen"
	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
	"github.com/pgspecialize/specialize/runtime/internal/operators/exec"
)

// Point is one place in a plan, over all workers.
type Point struct {
	label   string
	columns []string
	parts   []*Part
}

// Part is one worker's part in a Point.
type Part struct {
	rows    int64
	columns []column
	_       [64]byte // keeps the next worker's counters off this cache line
}

type column struct {
	distinct     hashing.Sketch
	low, high    int64
	values, runs int64
	last         uint64
}

// Start readies a point whose rows have some columns.
func (p *Point) Start(r *exec.Run, label string, columns []string) {
	started := &Point{label, columns, make([]*Part, r.Sizes.Workers)}
	for i := range started.parts {
		part := &Part{columns: make([]column, len(columns))}
		for c := range part.columns {
			part.columns[c].low, part.columns[c].high = math.MaxInt64, math.MinInt64
		}
		started.parts[i] = part
	}
	*p = *started
	exec.OnSeen(r, started.report)
}

// Part returns a worker's part.
func (p *Point) Part(w *exec.Worker) *Part { return p.parts[w.ID] }

// Row counts a row.
func (p *Part) Row() { p.rows++ }

// Integer notes a value of a column that is not NULL.
func (p *Part) Integer(i int, v int64) {
	c := &p.columns[i]
	c.low, c.high = min(c.low, v), max(c.high, v)
	c.add(hashing.Word(uint64(v)))
}

// Text notes a value of a column that is not NULL.
func (p *Part) Text(i int, v string) { p.columns[i].add(hashing.String(v)) }

func (c *column) add(hash uint64) {
	c.values++
	if hash != c.last {
		c.runs, c.last = c.runs+1, hash
		c.distinct.Add(hash)
	}
}

func (p *Point) report(data *seen.Data) {
	for _, part := range p.parts {
		data.Rows[p.label] += part.rows
	}
	for i, name := range p.columns {
		all := p.parts[0].columns[i]
		for _, part := range p.parts[1:] {
			c := &part.columns[i]
			all.distinct.Union(&c.distinct)
			all.low, all.high, all.values, all.runs = min(all.low, c.low), max(all.high, c.high), all.values+c.values, all.runs+c.runs
		}
		if all.runs == 0 {
			continue
		}
		values := seen.Values{Distinct: max(min(int64(all.distinct.Estimate()), all.runs), 1), Run: math.Round(10*float64(all.values)/float64(all.runs)) / 10}
		if width := bits.Len64(uint64(all.high - all.low)); all.low <= all.high && width < 63 {
			values.Span = 1 << width
		}
		data.Values[seen.Key(p.label, name)] = values
	}
}
