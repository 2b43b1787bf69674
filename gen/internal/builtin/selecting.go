package builtin

var keys = state(State{Name: "values", Kind: Keys})

// Selection says how a percentile is read from its Keys.
type Selection struct {
	Interpolate string // as the Go of a Rank
	Descending  bool
}

// Selecting returns the form of a percentile that takes its input in any order.
func (a *Aggregate) Selecting(descending bool) *Aggregate {
	twin := *a
	twin.Final, twin.Selection = keys, &Selection{a.Final.State.Go, descending}
	return &twin
}
