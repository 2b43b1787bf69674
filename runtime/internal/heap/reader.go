package heap

import (
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Reader turns blocks into pages, for one goroutine. Like the rest of this
// package, it raises its errors.
type Reader struct {
	page       Page
	visibility visibility
	visible    [maxItems]Item
}

// NewReader returns a reader that needs a layout before its first page.
func NewReader(env *eval.Env, transactions Transactions, detoaster Detoaster) *Reader {
	r := &Reader{visibility: visibility{transactions: transactions, lastCommitted: frozenXID}}
	r.page.rows.env, r.page.rows.detoaster = env, detoaster
	return r
}

// SetLayout says what the pages to come hold.
func (r *Reader) SetLayout(layout *Layout) { r.page.rows.setLayout(layout) }

// Load checks the page at the start of buffer, which has Slack bytes after it,
// and finds its visible tuples.
func (r *Reader) Load(buffer []byte) *Page {
	block := (*Block)(buffer[:PageSize+Slack])
	pointers, err := block.pointers()
	fault.Check(err)
	if len(pointers) > maxItems || len(pointers) > 0 && block.Special() != PageSize {
		panic(corrupt("invalid page header: not a page of a table"))
	}
	r.page.base = unsafe.Pointer(block)
	r.page.items = r.collect(block, pointers)
	return &r.page
}

// Rows returns a cursor over the visible tuples of the page last loaded.
func (r *Reader) Rows() *Rows { return r.page.rows.over(r.page.base, r.page.items) }

// A shape is the part of a tuple's header, read as one word, that says where
// its data starts and whether its hint bits make it visible.
const (
	shapeOffset = 16
	layoutShape = attributeCountMask<<16 | hasNulls<<32 | 0xff<<48
	hintShape   = (xminCommitted | xmaxInvalid) << 32
)

// collect checks one tuple in full, then passes the run of tuples like it.
func (r *Reader) collect(block *Block, pointers []Item) []Item {
	skipVisibility := block.flags()&allVisible != 0
	mask := uint64(layoutShape)
	if !skipVisibility {
		mask |= hintShape
	}
	visible := r.visible[:0]
	for i := 0; i < len(pointers); {
		item := pointers[i]
		i++
		if item&itemStateMask != itemNormal {
			continue
		}
		if !block.holds(item) {
			panic(item.misplaced(i))
		}
		t := r.page.Tuple(item)
		if !t.isSound() {
			panic(corrupt("damaged tuple: item %d has an invalid header", i))
		}
		if !skipVisibility && !r.visibility.isVisible(t) {
			continue
		}
		visible = append(visible, item)
		if shape := t.shape() & mask; skipVisibility || shape&hintShape == hintShape {
			alike := countAlike(block, pointers[i:], shape, mask)
			if alike == len(pointers)-1 {
				return pointers
			}
			if alike > 0 {
				visible = append(visible, pointers[i:i+alike]...)
				i += alike
			}
		}
	}
	return visible
}

// countAlike counts the leading pointers that lead to sound tuples of a shape.
// It runs for nearly every tuple of every scan, so it is kept free of calls.
func countAlike(block *Block, pointers []Item, shape, mask uint64) int {
	start, upper := uint(shape>>48), block.upper()
	for i, item := range pointers {
		at, length := item.offset(), item.length()
		if item&(itemStateMask|7) != itemNormal || at < upper || length < start || at+length > PageSize ||
			*(*uint64)(unsafe.Add(unsafe.Pointer(block), at+shapeOffset))&mask != shape {
			return i
		}
	}
	return len(pointers)
}

func (t Tuple) shape() uint64 { return uint64(t.Int64(shapeOffset)) }

// isSound checks what Tuple promises about the start of the data.
func (t Tuple) isSound() bool {
	if t.end <= bitmapOffset {
		return false
	}
	header := bitmapOffset + (t.Attributes()+7)/8*(t.Byte(infomaskOffset)&hasNulls)
	return t.Start()%8 == 0 && t.Start() >= header && t.Start() <= t.end
}
