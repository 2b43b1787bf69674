package blocks

import "time"

// race chooses between viewing blocks and copying them, by what each has lately cost. A view
// costs next to nothing if the system has cached the file in large pieces, and more than a copy if in single pages.
type race struct {
	turns      int
	diskReads  int64
	view, copy time.Duration // for ViewBlocks, apart from reading them
}

// wantsView is asked once for each ViewBlocks.
func (r *race) wantsView(diskReads int64) bool {
	const retryEvery = 16
	if diskReads != r.diskReads { // which voids the costs, and a view has the system cache large pieces for next time
		*r = race{diskReads: diskReads}
	}
	r.turns++
	switch {
	case r.view == 0 || r.view < r.copy/2:
		return true
	case r.copy == 0:
		return false
	}
	if r.turns%retryEvery == 0 { // the loser gets another try
		return r.view >= r.copy
	}
	return r.view < r.copy
}

// smooth keeps one disturbed measurement from deciding much.
func smooth(cost *time.Duration, latest time.Duration) {
	if *cost == 0 || latest < *cost {
		*cost = latest
	} else {
		*cost += min(latest-*cost, *cost) / 8
	}
}
