package window

import "github.com/pgspecialize/specialize/runtime/internal/fault"

// span is the rows from start to before end.
type span struct{ start, end int64 }

// Frame is up to three spans, in order: the rows before those excluded, the
// current row if it alone is kept of them, and the rows after.
type Frame struct {
	spans [3]span
	count int
}

// farthest is beyond any partition's end, and safe to add to a position.
const farthest = 1 << 61

// Offset checks the distance of a frame's "starting" or "ending" edge, in rows or sets of peers.
func Offset(edge string, offset int64) int64 {
	if offset < 0 {
		panic(fault.Newf("22013", "frame %s offset must not be negative", edge))
	}
	return min(offset, farthest)
}

// RequireOffset raises the error for an offset that is NULL.
func RequireOffset(edge string, null bool) {
	if null {
		panic(fault.Newf("22004", "frame %s offset must not be null", edge))
	}
}

func (s span) clamp(position int64) int64 { return min(max(position, s.start), s.end) }

// cut returns the part of s that lies from start to before end.
func (s span) cut(start, end int64) span {
	start = s.clamp(start)
	return span{start, max(start, s.clamp(end))}
}

// Frame returns those of the partition's rows that lie from start to before end.
func (p *Partition) Frame(start, end int64) Frame {
	return Frame{[3]span{span{0, p.Len()}.cut(start, end)}, 1}
}

// ExcludeCurrent is EXCLUDE CURRENT ROW.
func (p *Partition) ExcludeCurrent(f *Frame) { f.exclude(p.Position, p.Position+1) }

// ExcludeGroup is EXCLUDE GROUP.
func (p *Partition) ExcludeGroup(f *Frame) { f.exclude(p.PeersStart, p.PeersEnd) }

// ExcludeTies is EXCLUDE TIES.
func (p *Partition) ExcludeTies(f *Frame) {
	current := f.spans[0].cut(p.Position, p.Position+1)
	p.ExcludeGroup(f)
	f.spans[1], f.spans[2], f.count = current, f.spans[1], 3
}

func (f *Frame) exclude(start, end int64) {
	whole := f.spans[0]
	f.spans[0], f.spans[1], f.count = whole.cut(whole.start, start), whole.cut(end, whole.end), 2
}

var errNth = fault.Newf("22016", "argument of nth_value must be greater than zero")

// Nth returns the position that nth_value() reads, or -1.
func (f *Frame) Nth(n int32) int64 {
	if n <= 0 {
		panic(errNth)
	}
	skip := int64(n) - 1
	for _, s := range f.spans[:f.count] {
		if skip < s.end-s.start {
			return s.start + skip
		}
		skip -= s.end - s.start
	}
	return -1
}

// First returns the position that first_value() reads, or -1.
func (f *Frame) First() int64 { return f.Nth(1) }

// Last returns the position that last_value() reads, or -1.
func (f *Frame) Last() int64 {
	for i := f.count - 1; i >= 0; i-- {
		if s := f.spans[i]; s.start < s.end {
			return s.end - 1
		}
	}
	return -1
}
