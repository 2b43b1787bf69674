package emit

import (
	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

const (
	maxAlign = 8
	// maxShort is the most that a varlena's 1-byte header can say.
	maxShort = 127
	// maxDrift is how far a walk may go between checks, within the runtime's slack.
	maxDrift = 4096
	// toastThreshold is the size up to which the server never compresses or moves a value.
	toastThreshold = 24
)

// position is a place in a tuple: a variable plus a constant. Knowing how the
// variable is aligned lets padding be worked out when generating.
type position struct {
	base   gocode.Expr
	offset int
	align  int // of base
}

func (p position) code() gocode.Expr { return p.base.Plus(p.offset) }

func (p position) plus(n int) position { return position{p.base, p.offset + n, p.align} }

// aligned returns the code for p rounded up, or if known when generating, p rounded up.
func (p position) aligned(align int) position {
	if align <= p.align {
		return p.plus(-p.offset & (align - 1))
	}
	return position{p.plus(align-1).code().Op("&^", gocode.Int(align-1)), 0, align}
}

// alignment returns how p itself is known to be aligned.
func (p position) alignment() int {
	if p.offset == 0 {
		return p.align
	}
	return min(p.align, p.offset&-p.offset)
}

// span is where an attribute lies. A varlena's start is before any padding.
type span struct {
	start, end position
	null       gocode.Expr
}

// attribute is a column as one loop takes it to be stored.
type attribute struct {
	*catalog.Column
	required bool // it is not NULL
	length   int  // of a varlena with its 1-byte header, unless zero
}

// walk emits the steps from one attribute of a tuple to the next.
type walk struct {
	t       gocode.Expr
	columns []attribute
	nulls   bool // whether columns that may be NULL are tested
	exit    *gocode.Label
	present map[int]gocode.Expr // words of the null bitmap

	at      position
	spans   []span
	checked int           // attributes known to lie inside the tuple
	drift   int           // the most that at can be past the last check
	headers []gocode.Expr // taken to be 1-byte ones since then
	doubts  []gocode.Expr // that a length since then is not as was bet
}

func newWalk(b *gocode.Block, t gocode.Expr, columns []attribute, nulls bool, exit *gocode.Label) walk {
	w := walk{t: t, columns: columns, nulls: nulls, exit: exit, present: map[int]gocode.Expr{}}
	if len(columns) > 0 {
		w.at = position{b.Define("start", t.Method("Start")), 0, maxAlign}
	}
	return w
}

func mayBeNull(c *catalog.Column) bool { return !alwaysStored(c) }

// allPresent returns the condition that none of the columns is NULL, or none
// of those that must not be.
func allPresent(t gocode.Expr, columns []attribute, onlyRequired bool) gocode.Expr {
	masks := make([]uint64, (len(columns)+63)/64)
	for i, c := range columns {
		if !onlyRequired || c.required {
			masks[i/64] |= 1 << (i % 64)
		}
	}
	condition := gocode.True
	for word, mask := range masks {
		if mask != 0 {
			condition = gocode.And(condition, t.Method("Present", gocode.Int(word)).Op("&", gocode.Hex(mask)).Op("==", gocode.Hex(mask)))
		}
	}
	if !onlyRequired {
		return gocode.Or(gocode.Not(t.Method("HasNulls")), condition)
	}
	return condition
}

// isTiny reports whether a varlena is too small ever to be compressed or moved,
// so that it all but always has a 1-byte header.
func isTiny(c *catalog.Column) bool {
	if c.Dropped {
		return false
	}
	if precision, _, ok := c.Type.NumericScale(); ok {
		return 3+2*(precision/4+2) <= toastThreshold
	}
	length, ok := c.Type.MaxCharacters()
	return ok && 1+4*length <= toastThreshold
}

func (w *walk) leaveIf(b *gocode.Block, condition gocode.Expr) {
	b.If(condition, func(b *gocode.Block) { b.Goto(w.exit) })
}

// reach finds every attribute up to the given one, and checks that it is inside the tuple.
func (w *walk) reach(b *gocode.Block, attribute int) {
	for len(w.spans) <= attribute {
		if w.drift > maxDrift {
			w.check(b)
		}
		w.step(b)
	}
	if w.checked <= attribute {
		w.check(b)
	}
}

func (w *walk) check(b *gocode.Block) {
	unusual := w.at.code().Op(">", w.t.Method("End"))
	if len(w.headers) > 0 {
		all := w.headers[0]
		for _, header := range w.headers[1:] {
			all = all.Op("&", header)
		}
		unusual = gocode.Or(all.Op("&", gocode.Int(1)).Op("==", gocode.Int(0)), unusual)
	}
	w.leaveIf(b, gocode.Or(append(w.doubts, unusual)...))
	w.checked, w.drift, w.headers, w.doubts = len(w.spans), 0, nil, nil
}

func (w *walk) step(b *gocode.Block) {
	c, null := w.columns[len(w.spans)], w.null(b, len(w.spans))
	name, storage := c.Name, c.Storage
	if c.Dropped {
		name = "dropped"
	}
	start, end, skipped := w.at, position{}, null
	switch {
	case storage.Length != sqltype.Varlena:
		start = w.at.aligned(storage.Align)
		start.base = b.Bind(name+" at", start.base)
		end = start.plus(storage.Length)
		w.drift += storage.Length + storage.Align
	case c.length > 0:
		header := w.t.Method("Byte", start.code())
		w.doubts = append(w.doubts, gocode.And(gocode.Not(null), header.Op("!=", gocode.Int(c.length<<1|1))))
		end = start.plus(c.length)
		w.drift += c.length
	case isTiny(c.Column):
		header := w.tinyHeader(b, name, null)
		end = position{start.code().Op("+", header.Op(">>", gocode.Int(1))), 0, 1}
		w.headers = append(w.headers, header)
		w.drift += maxShort
		skipped = gocode.False
	default:
		end = position{w.t.Method("Skip", start.code(), gocode.Int(storage.Align)), 0, 1}
		w.drift += maxShort
	}
	if skipped.Is(gocode.False) {
		end.base = b.Bind(name+" end", end.base)
		w.at = end
	} else {
		after := b.Define(name+" end", w.at.code())
		b.If(gocode.Not(null), func(b *gocode.Block) { b.Set(after, end.code()) })
		w.at = position{after, 0, min(w.at.alignment(), end.alignment())}
	}
	w.spans = append(w.spans, span{start, w.at, null})
}

// tinyHeader loads a 1-byte header. For a NULL it gives one of no length.
func (w *walk) tinyHeader(b *gocode.Block, name string, null gocode.Expr) gocode.Expr {
	load := w.t.Method("Byte", w.at.code())
	if null.Is(gocode.False) {
		return b.Define(name+" header", load)
	}
	header := b.Define(name+" header", call("uint", gocode.Int(1)))
	b.If(gocode.Not(null), func(b *gocode.Block) { b.Set(header, load) })
	return header
}

func (w *walk) null(b *gocode.Block, attribute int) gocode.Expr {
	if !w.nulls || w.columns[attribute].required {
		return gocode.False
	}
	word := attribute / 64
	if _, ok := w.present[word]; !ok {
		w.present[word] = b.Define("present", w.t.Method("Present", gocode.Int(word)))
	}
	return w.present[word].Op("&", gocode.Hex(1<<(attribute%64))).Op("==", gocode.Int(0))
}
