package sorter

import (
	"cmp"
	"slices"
	"sort"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/operators/exec"
	"github.com/pgspecialize/specialize/runtime/internal/operators/gather"
)

// Print is Each for records that are only printed. If they are all in memory, it
// cuts their order into pieces, and each is merged and printed by one worker.
func (o *Operator) Print(r *exec.Run, printer gather.Printer, start func(*exec.Worker) func(unsafe.Pointer)) {
	count := 0
	for _, b := range o.buffers {
		count += b.count
	}
	if count <= fewRecords || o.spilled() {
		o.Each(r, start(r.NewWorker(0)))
		printer.FlushPart(0)
		return
	}
	defer o.grant.Release()
	used := o.finish(r)
	inputs, bytes := make(sortedInputs, len(used)), 0
	for _, b := range used {
		bytes += b.account.Held
	}
	r.Divide(o.Step, len(used), func(r *exec.Run, _ *exec.Worker) func(int) {
		return func(i int) { inputs[i] = used[i].sortEntries(r) }
	})
	// Text is often twice the size of its record, and a ring should hold a few pieces.
	const leastPerPiece = 256
	perPiece := max(r.Sizes.Ring/8/(bytes/count), leastPerPiece)
	cuts := inputs.cuts(o, perPiece)
	gather.PrintInOrder(r, o.Step, printer, len(cuts)+1, func(w *exec.Worker) func(int) {
		consume := start(w)
		return func(piece int) {
			next := o.merge(inputs.piece(o, cuts, piece))
			for rec := next(); rec != nil; rec = next() {
				consume(rec)
			}
		}
	})
}

// sortedInputs are the inputs of a merge.
type sortedInputs []sortedEntries

// position names one record of some sortedInputs.
type position struct{ input, index int }

// compare is the order in which merge gives records.
func (s sortedInputs) compare(o *Operator, a, b position) int {
	return cmp.Or(o.order(s[a.input].at(a.index), s[b.input].at(b.index)), a.input-b.input, a.index-b.index)
}

// cuts returns the records at which the pieces after the first start, in order. On average they are step apart.
func (s sortedInputs) cuts(o *Operator, step int) (cuts []position) {
	for input := range s {
		// Inputs that are alike would otherwise be cut at nearly the same records.
		for index := step * (input + 1) / len(s); index < len(s[input].entries); index += step {
			cuts = append(cuts, position{input, index})
		}
	}
	slices.SortFunc(cuts, func(a, b position) int { return s.compare(o, a, b) })
	return cuts
}

// piece returns a cursor for each input's share of a piece.
func (s sortedInputs) piece(o *Operator, cuts []position, piece int) []gather.Cursor {
	cursors := make([]gather.Cursor, len(s))
	for input, share := range s {
		before := func(cut position) int {
			return sort.Search(len(share.entries), func(i int) bool { return s.compare(o, position{input, i}, cut) >= 0 })
		}
		if piece < len(cuts) {
			share.entries = share.entries[:before(cuts[piece])]
		}
		if piece > 0 {
			share.entries = share.entries[before(cuts[piece-1]):]
		}
		cursors[input] = share.cursor(&o.Layout)
	}
	return cursors
}
