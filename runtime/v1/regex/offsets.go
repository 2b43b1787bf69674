package regex

// none is no offset in a text.
const none = -1

// offsets is a set of places in a text, all on one side of an origin, with a bit for each.
type offsets struct {
	origin          int
	direction       direction
	count, farthest int
	near            uint64 // so that short texts allocate nothing
	far             []uint64
}

func (o *offsets) distance(offset int) int { return (offset - o.origin) * o.direction.stride() }

// add takes an offset beyond all that the set has.
func (o *offsets) add(offset int) {
	distance := o.distance(offset)
	o.count, o.farthest = o.count+1, offset
	if distance < 64 {
		o.near |= 1 << distance
		return
	}
	for len(o.far) < distance/64 {
		o.far = append(o.far, 0)
	}
	o.far[distance/64-1] |= 1 << (distance % 64)
}

func (o *offsets) has(offset int) bool {
	distance := o.distance(offset)
	if distance < 64 {
		return o.near>>distance&1 != 0
	}
	return distance/64 <= len(o.far) && o.far[distance/64-1]>>(distance%64)&1 != 0
}

// next returns the end of a match that is preferred after this one, or first after none.
func (o *offsets) next(end int, prefers traits) int {
	first, step := o.farthest, -1
	if prefers&shorter != 0 {
		first, step = o.origin, 1
	}
	if end != none {
		first = end + step
	}
	for end = first; o.origin <= end && end <= o.farthest; end += step {
		if o.has(end) {
			return end
		}
	}
	return none
}
