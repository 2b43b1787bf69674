package exec

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/pgspecialize/specialize/internal/seen"
)

// findings are what a run learns about its data, and reports when it ends.
type findings struct {
	mu       sync.Mutex
	bets     []*Bet
	watchers []func(*seen.Data)
}

// Bet counts how often data was not as a step's code took it to be.
type Bet struct {
	step, unit string
	lost       atomic.Int64
}

// BetOf returns a step's bet, whose losses are counted in a unit such as "pages".
func BetOf(r *Run, step, unit string) *Bet {
	f := &r.findings
	f.mu.Lock()
	defer f.mu.Unlock()
	i := slices.IndexFunc(f.bets, func(b *Bet) bool { return b.step == step })
	if i < 0 {
		i, f.bets = len(f.bets), append(f.bets, &Bet{step: step, unit: unit})
	}
	return f.bets[i]
}

// Lose counts losses.
func (b *Bet) Lose(n int) { b.lost.Add(int64(n)) }

// OnSeen has report called at the end of a run whose observations are wanted.
func OnSeen(r *Run, report func(*seen.Data)) {
	r.findings.mu.Lock()
	defer r.findings.mu.Unlock()
	r.findings.watchers = append(r.findings.watchers, report)
}

func (f *findings) lostBets() (lost []string) {
	for _, b := range f.bets {
		if n := b.lost.Load(); n > 0 {
			lost = append(lost, fmt.Sprintf("%s (%d %s)", b.step, n, b.unit))
		}
	}
	return lost
}

func (f *findings) report(data *seen.Data) {
	for _, report := range f.watchers {
		report(data)
	}
}
