package window

import (
	"math"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
)

// Aggregates is the code of some aggregates that share a frame. A state is a record
// of theirs, and the zero one is that of no rows.
type Aggregates struct {
	Step func(state unsafe.Pointer, blobs *record.Blobs, row unsafe.Pointer)
	// Merge adds the state of later rows. If it is nil, every state is made by
	// stepping through its rows from the first.
	Merge func(state unsafe.Pointer, blobs *record.Blobs, later unsafe.Pointer)
}

// totals keeps the states of some aggregates, as their frame moves.
type totals struct {
	rows   *store
	layout record.Layout
	arena  record.Arena
	blobs  record.Blobs

	result  unsafe.Pointer
	frame   Frame // whose state result is; it has no spans at first
	sliders [3]slider
}

// HasLayout reports whether SetLayout has been called for some totals.
func (p *Partition) HasLayout(i int) bool { return p.totals[i].rows != nil }

// SetLayout describes the states of one of the totals that the Config asked for.
func (p *Partition) SetLayout(i int, layout record.Layout) {
	t := &p.totals[i]
	t.rows, t.layout, t.blobs = p.rows, layout, record.NewBlobs(&p.rows.account)
	t.result = t.newState()
	for i := range t.sliders {
		t.sliders[i] = slider{totals: t, head: reader{rows: p.rows}, tail: reader{rows: p.rows}, back: t.newState()}
	}
}

// Total returns the state of a frame's rows, which is valid until the next row.
func (p *Partition) Total(i int, f *Frame, code *Aggregates) unsafe.Pointer {
	t := &p.totals[i]
	if code.Merge == nil {
		return t.stepThrough(f, code)
	}
	return t.slide(f, code)
}

func (t *totals) reset() {
	for i := range t.frame.count {
		t.sliders[i].reset()
	}
	t.frame.count = 0
}

func (t *totals) newState() unsafe.Pointer {
	state := t.arena.Alloc(&t.rows.account, t.layout.Size)
	clear(record.Bytes(state, t.layout.Size))
	return state
}

func (t *totals) clear(state unsafe.Pointer) { t.blobs.Clear(&t.layout, state) }

func (t *totals) step(state unsafe.Pointer, from *reader, rows span, code *Aggregates) {
	for position := rows.start; position < rows.end; position++ {
		code.Step(state, &t.blobs, from.record(position))
	}
}

// stepThrough adds the rows that a frame has gained, or starts again if it has lost any.
func (t *totals) stepThrough(f *Frame, code *Aggregates) unsafe.Pointer {
	from, old := &t.sliders[0].tail, t.frame.spans[0]
	switch {
	case f.count == 1 && t.frame.count == 1 && f.spans[0].start == old.start:
		t.step(t.result, from, span{old.end, f.spans[0].end}, code)
	case *f != t.frame:
		t.clear(t.result)
		for _, rows := range f.spans[:f.count] {
			t.step(t.result, from, rows, code)
		}
	}
	t.frame = *f
	return t.result
}

func (t *totals) slide(f *Frame, code *Aggregates) unsafe.Pointer {
	t.frame.count = f.count
	empty := true
	add := func(state unsafe.Pointer) {
		switch {
		case !empty:
			code.Merge(t.result, &t.blobs, state)
		case t.blobs.InUse():
			t.clear(t.result)
			code.Merge(t.result, &t.blobs, state)
		default:
			copy(record.Bytes(t.result, t.layout.Size), record.Bytes(state, t.layout.Size))
		}
		empty = false
	}
	for i, rows := range f.spans[:f.count] {
		s := &t.sliders[i]
		s.move(rows, code)
		if rows.start < s.middle {
			add(s.suffix(rows.start, code))
		}
		add(s.back)
	}
	return t.result
}

// leastChunk is as many rows as are worth a state each, without a second pass.
const leastChunk = 128

// slider follows one span with a constant amount of work for each row, as a queue
// of two stacks does. The rows from middle on are in back. For those before, it has
// the state from each up to middle: kept for every chunk's first row, and worked
// out for the others a chunk at a time, so that n rows need about 2√n states.
type slider struct {
	*totals
	head, tail  reader
	middle, end int64
	back        unsafe.Pointer

	base, chunk int64            // where the first chunk starts, and the size of each
	marks       []unsafe.Pointer // for each chunk after the first
	near        []unsafe.Pointer // for each of nearRows
	nearRows    span
}

func (s *slider) reset() {
	s.middle, s.end = 0, 0
	s.clear(s.back)
}

func (s *slider) move(to span, code *Aggregates) {
	if to.start <= s.middle {
		s.step(s.back, &s.tail, span{s.end, to.end}, code)
		s.end = to.end
		return
	}
	s.clear(s.back)
	s.base, s.middle, s.end, s.nearRows = to.start, to.end, to.end, span{}
	s.chunk = leastChunk
	if to.end-to.start > leastChunk*leastChunk {
		s.chunk = int64(math.Sqrt(float64(to.end - to.start)))
	}
	count := max(to.end-to.start-1, 0) / s.chunk
	s.marks = s.reserve(s.marks, count)
	s.fillSuffixes(s.marks[:count], to.start+s.chunk, s.chunk, nil, code)
}

func (s *slider) reserve(states []unsafe.Pointer, count int64) []unsafe.Pointer {
	for int64(len(states)) < count {
		states = append(states, s.newState())
	}
	return states
}

// fillSuffixes gives the i-th state the rows from start+i*stride to middle. rest has those after the last state's own.
func (s *slider) fillSuffixes(states []unsafe.Pointer, start, stride int64, rest unsafe.Pointer, code *Aggregates) {
	for i := len(states) - 1; i >= 0; i-- {
		first := start + int64(i)*stride
		s.clear(states[i])
		s.step(states[i], &s.head, span{first, min(first+stride, s.middle)}, code)
		if rest != nil {
			code.Merge(states[i], &s.blobs, rest)
		}
		rest = states[i]
	}
}

// suffix returns the state of the rows from start to middle.
func (s *slider) suffix(start int64, code *Aggregates) unsafe.Pointer {
	if start >= s.nearRows.end {
		chunk := (start - s.base) / s.chunk
		s.nearRows = span{start, min(s.base+(chunk+1)*s.chunk, s.middle)}
		var rest unsafe.Pointer
		if s.nearRows.end < s.middle {
			rest = s.marks[chunk]
		}
		count := s.nearRows.end - start
		s.near = s.reserve(s.near, count)
		s.fillSuffixes(s.near[:count], start, 1, rest, code)
	}
	return s.near[start-s.nearRows.start]
}
