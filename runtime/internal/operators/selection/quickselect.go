package selection

import (
	"math/rand/v2"
	"slices"
)

// sortLimit is the most keys that are quicker to sort.
const sortLimit = 12

// quickselect is Select for keys in memory, which it reorders. The least of them has the rank first.
func quickselect(keys []int64, first int64, ranks []int64) {
	for len(ranks) > 0 && len(keys) > sortLimit {
		pivot := choosePivot(keys)
		split := partition(keys, pivot)
		if split == len(keys) {
			// Many keys may equal the pivot. Setting those aside is what makes progress.
			if pivot > slices.Min(keys) {
				split = partition(keys, pivot-1)
			} else {
				split = 0
			}
			below, _ := slices.BinarySearch(ranks, first+int64(split))
			for i := range ranks[below:] {
				ranks[below+i] = pivot
			}
			keys, ranks = keys[:split], ranks[:below]
			continue
		}
		below, _ := slices.BinarySearch(ranks, first+int64(split))
		quickselect(keys[:split], first, ranks[:below])
		keys, first, ranks = keys[split:], first+int64(split), ranks[below:]
	}
	if len(ranks) > 0 {
		slices.Sort(keys)
	}
	for i, rank := range ranks {
		ranks[i] = keys[rank-first]
	}
}

// choosePivot draws at random, so that no order of the input is slow.
func choosePivot(keys []int64) int64 {
	a, b, c := keys[rand.IntN(len(keys))], keys[rand.IntN(len(keys))], keys[rand.IntN(len(keys))]
	return max(min(a, b), min(max(a, b), c))
}

// partition moves the keys that are at most limit to the front, and counts them. It has no branch to mispredict.
func partition(keys []int64, limit int64) int {
	front := 0
	for i, key := range keys {
		keys[i], keys[front] = keys[front], key
		step := 0
		if key <= limit {
			step = 1
		}
		front += step
	}
	return front
}
