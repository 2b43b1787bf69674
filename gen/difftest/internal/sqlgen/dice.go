// Package sqlgen makes random tables, histories and queries from a seed.
//
// Each query has one right answer, whatever the plan. Values that are equal but
// print differently are made canonical wherever either may be returned, and an
// expression that fails on some rows is kept away from them.
package sqlgen

import (
	"math/rand/v2"
	"slices"
	"strings"
)

type dice struct{ *rand.Rand }

func newDice(seed, stream uint64) dice { return dice{rand.New(rand.NewPCG(seed, stream))} }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

// between includes both ends.
func (d dice) between(low, high int) int { return low + d.IntN(high-low+1) }

func (d dice) either(choices ...string) string { return pick(d, choices) }

func (d dice) digits(n int) string {
	return strings.Join(times(n, func() string { return string(rune('0' + d.IntN(10))) }), "")
}

func pick[T any](d dice, choices []T) T { return choices[d.IntN(len(choices))] }

func shuffled[T any](d dice, items []T) []T {
	items = slices.Clone(items)
	d.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

func times[T any](n int, next func() T) []T {
	return mapped(make([]struct{}, n), func(struct{}) T { return next() })
}

func mapped[T, U any](items []T, f func(T) U) []U {
	results := make([]U, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}

func kept[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

func list(items []string) string { return strings.Join(items, ", ") }

// bars splits a list that is written with | between its items.
func bars(text string) []string { return strings.Split(text, "|") }

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
