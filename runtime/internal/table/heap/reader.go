package heap

import (
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

//go:generate go run alike_avo.go -out alike_amd64.s -pkg heap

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
	if len(pointers) > maxItems || len(pointers) > 0 && block.Special() != PageSize && !r.page.rows.layout.isOfSequence(block) {
		panic(fault.Corruptf("invalid page header: not a page of a table"))
	}
	r.page.base, r.page.filled = unsafe.Pointer(block), 0
	r.page.items = r.collect(block, pointers)
	return &r.page
}

// Rows returns a cursor over the visible tuples of the page last loaded.
func (r *Reader) Rows() *Rows { return r.page.rows.over(r.page.base, r.page.items) }

// shape is the part of a tuple's header, read as one word, that says where its
// data starts and whether its hint bits make it visible.
type shape uint64

const (
	shapeOffset       = 16
	layoutBits  shape = attributeCountMask<<16 | hasNulls<<32 | 0xff<<48
	visibleBits shape = (xminCommitted | xmaxInvalid) << 32
)

func (b *Block) shapeOf(item Item) shape {
	return *(*shape)(unsafe.Add(unsafe.Pointer(b), item.offset()+shapeOffset))
}

func (s shape) start() uint { return uint(uint8(s >> 48)) }

// filled returns how many attributes a tuple stores if none is NULL, and otherwise zero.
func (s shape) filled() uint { return uint(s>>16) & attributeCountMask & (uint(s>>32&hasNulls) - 1) }

// fits checks what Tuple promises about the start of the data.
func (s shape) fits(item Item) bool {
	bitmapBits := uint(s>>16) & attributeCountMask & -uint(s>>32&hasNulls)
	return s.start()%8 == 0 && 8*s.start() >= 8*bitmapOffset+bitmapBits && s.start() <= item.length()
}

// collect checks one tuple in full, then passes the run of plainly visible ones
// after it. On most pages that run is all the rest.
func (r *Reader) collect(block *Block, pointers []Item) []Item {
	hints := visibleBits
	if block.flags()&allVisible != 0 {
		hints = 0
	}
	visible := r.visible[:0]
	for i := 0; i < len(pointers); i++ {
		item := pointers[i]
		if item&itemStateMask != itemNormal {
			continue
		}
		if !block.holds(item) {
			panic(item.misplaced(i + 1))
		}
		s := block.shapeOf(item)
		if !s.fits(item) {
			panic(fault.Corruptf("damaged tuple: item %d has an invalid header", i+1))
		}
		if s&hints != hints {
			if r.visibility.isVisible(r.page.Tuple(item)) {
				visible = append(visible, item)
			}
			continue
		}
		if i == 0 && allAlike(block, pointers, s, layoutBits|hints) {
			r.page.filled = s.filled()
			return pointers
		}
		end := i + countAlike(block, pointers[i:], s, layoutBits|hints)
		end += countHinted(block, pointers[end:], hints)
		if end-i == len(pointers) {
			return pointers
		}
		visible, i = append(visible, pointers[i:end]...), end-1
	}
	return visible
}

// isPlaced reports whether a pointer is in use and leads into a table page's tuples.
func (i Item) isPlaced(upper uint) bool {
	return i&(itemStateMask|7) == itemNormal && i.offset() >= upper && i.offset()+i.length() <= PageSize
}

// countAlike counts the leading pointers to tuples shaped like one that was
// checked.
func countAlike(block *Block, pointers []Item, like, mask shape) int {
	like, start, upper := like&mask, like.start(), block.upper()
	for i, item := range pointers {
		if !item.isPlaced(upper) || item.length() < start || block.shapeOf(item)&mask != like {
			return i
		}
	}
	return len(pointers)
}

// countHinted counts the leading pointers to sound tuples that have some hint
// bits. It is slower than countAlike, but a mix of NULLs does not stop it.
func countHinted(block *Block, pointers []Item, hints shape) int {
	upper := block.upper()
	for i, item := range pointers {
		if !item.isPlaced(upper) {
			return i
		}
		if s := block.shapeOf(item); s&hints != hints || !s.fits(item) {
			return i
		}
	}
	return len(pointers)
}
