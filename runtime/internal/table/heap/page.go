// Package heap reads PostgreSQL's heap pages and the tuples on them.
package heap

import (
	"slices"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

const (
	// PageSize is the only block size that can be read.
	PageSize = 8192

	// Slack is how many bytes must be readable after the end of any page given
	// to generated code. It lets a deformer walk several columns of a damaged
	// tuple and check its position once.
	Slack = 2 * PageSize
)

// Item is a line pointer as stored: 15 bits of offset, 2 of state, 15 of length.
type Item uint32

const (
	itemStateMask Item = 3 << 15
	itemNormal    Item = 1 << 15
)

func (i Item) offset() uint { return uint(i) & 0x7fff }
func (i Item) length() uint { return uint(i) >> 17 }

// Page is one verified page. It is valid until its Reader loads the next.
type Page struct {
	base   unsafe.Pointer
	items  []Item
	filled uint
	rows   Rows
	one    [1]Item
}

// Items returns the visible tuples, in the order that PostgreSQL scans them.
func (p *Page) Items() []Item { return p.items }

// From drops the Items before one of them.
func (p *Page) From(item Item) *Page {
	p.items = p.items[slices.Index(p.items, item):]
	return p
}

// Filled returns a number of leading attributes that every tuple is known to
// store, with no NULL among them. It may be zero although they do.
func (p *Page) Filled() uint { return p.filled }

// Tuple returns the tuple that one of Items points to.
func (p *Page) Tuple(item Item) Tuple {
	return Tuple{unsafe.Add(p.base, item.offset()), item.length()}
}

// Env returns the environment of the worker that reads the page.
func (p *Page) Env() *eval.Env { return p.rows.env }

// Generic returns a cursor over just t, for a tuple that a generated deformer
// has no path for. The cursor is reused by the next call.
func (p *Page) Generic(t Tuple) *Rows {
	p.one[0] = Item(uintptr(t.header)-uintptr(p.base)) | Item(t.end)<<17
	return p.rows.over(p.base, p.one[:])
}

// Verify raises an error unless the generic deformer finds an attribute, counted
// from zero, at the same position. For a varlena that is the position before
// alignment.
func (p *Page) Verify(t Tuple, attribute int, at uint) {
	if want := p.rows.locate(t, attribute); at != want {
		panic(fault.Newf(internalError,
			"internal error: the generated deformer puts attribute %d at byte %d, the generic one at %d", attribute+1, at, want))
	}
}

const internalError = "XX000"
