package sorter

import "slices"

// maxLikeServer is the most records whose ties are worth leaving as the server would.
const maxLikeServer = 1 << 10

// quicksort is that of Bentley and McIlroy, "Engineering a Sort Function", but for
// leaving sorted input alone. The server uses it, so the same input ends with its ties in the same order.
func quicksort[T any](items []T, compare func(a, b T) int) {
	if len(items) < 7 {
		slices.SortStableFunc(items, compare)
	}
	if slices.IsSortedFunc(items, compare) {
		return
	}
	swap(items, 0, choosePivot(items, compare), 1)
	less, greater := splitAtFirst(items, compare)
	quicksort(items[:less], compare)
	quicksort(items[len(items)-greater:], compare)
}

// choosePivot returns the place of the middle item, or of a median of three or nine.
func choosePivot[T any](items []T, compare func(a, b T) int) int {
	median := func(a, b, c int) int {
		rises := compare(items[a], items[b]) < 0
		switch next := compare(items[b], items[c]); {
		case rises && next < 0, !rises && next > 0:
			return b
		case compare(items[a], items[c]) < 0 == rises:
			return c
		}
		return a
	}
	middle, last, step := len(items)/2, len(items)-1, len(items)/8
	switch {
	case len(items) > 40:
		return median(median(0, step, 2*step), median(middle-step, middle, middle+step), median(last-2*step, last-step, last))
	case len(items) > 7:
		return median(0, middle, last)
	}
	return middle
}

// splitAtFirst moves the items that are less than the first to the front and the greater to the back, and counts them.
func splitAtFirst[T any](items []T, compare func(a, b T) int) (less, greater int) {
	// Equal items gather before front and after back, until low and high cross.
	pivot, last := items[0], len(items)-1
	front, low, high, back := 1, 1, last, last
	for low <= high {
		if order := compare(items[low], pivot); order <= 0 {
			if order == 0 {
				swap(items, front, low, 1)
				front++
			}
			low++
			continue
		}
		switch order := compare(items[high], pivot); {
		case order == 0:
			swap(items, high, back, 1)
			back--
		case order < 0:
			swap(items, low, high, 1)
			low++
		}
		high--
	}
	less, greater = low-front, back-high
	before, after := min(front, less), min(last-back, greater)
	swap(items, 0, low-before, before)
	swap(items, low, len(items)-after, after)
	return less, greater
}

func swap[T any](items []T, a, b, count int) {
	for i := range count {
		items[a+i], items[b+i] = items[b+i], items[a+i]
	}
}
