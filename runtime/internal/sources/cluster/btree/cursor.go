package btree

import (
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/blocks"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

const maxDepth = 8 // far more than 2^32 blocks need

// Tree is an index.
type Tree struct {
	Blocks blocks.Relation
	Column Column
	// CheckLinks and CheckOrder are for a reader that would not notice a missing entry.
	// The first checks that the leaves fit together, and the second every key on them.
	CheckLinks, CheckOrder bool
}

// Cursor steps through ranges of keys for one goroutine. It keeps the last page of each depth.
// Its zero value is ready to use.
type Cursor struct {
	tree Tree
	file blocks.Reader
	meta page
	path [maxDepth]page

	first, last table.Key // the places of the range's ends

	page      *page  // the current one, in path; nil if the index is empty
	item      int    // the next in page
	locations []byte // those left of the last entry
	moves     uint32 // counted to catch a cycle
}

// Close closes any file that is open.
func (c *Cursor) Close() { c.file.Close() }

// Damaged returns an error that has the place of the cursor.
func (c *Cursor) Damaged(format string, args ...any) error {
	if c.page == nil {
		return c.meta.Damaged(format, args...)
	}
	return c.page.Damaged(format, args...)
}

// Seek puts the cursor before the first entry in a range.
func (c *Cursor) Seek(tree Tree, r table.KeyRange) {
	c.tree = tree
	c.begin(r)
	if c.descend(c.first); c.page == nil {
		return
	}
	c.item = c.page.search(&c.tree.Column, c.page.firstItem(), c.first)
	if tree.CheckLinks && c.item == c.page.firstItem() {
		c.checkLeft()
	}
}

// Advance is Seek for a range that lies further on in the index than the last one.
func (c *Cursor) Advance(r table.KeyRange) {
	if c.begin(r); c.page == nil || c.page.right() != 0 && c.page.key(&c.tree.Column, highKey).Less(c.first) {
		c.Seek(c.tree, r)
	} else {
		c.item = c.page.search(&c.tree.Column, c.item, c.first)
	}
}

func (c *Cursor) begin(r table.KeyRange) {
	c.first, c.last = c.tree.Column.span(r)
	c.locations, c.moves = nil, 0
}

// Share estimates how much of an index lies in a range. The cursor must then Seek.
func (c *Cursor) Share(tree Tree, r table.KeyRange) float64 {
	c.tree = tree
	c.begin(r)
	return -c.descend(c.first) + c.descend(c.last)
}

// descend goes to the first leaf that may hold a place, and estimates the share of the leaves before it.
func (c *Cursor) descend(place table.Key) (before float64) {
	c.page, c.moves = nil, 0
	c.meta.Load(&c.file, c.tree.Blocks, 0)
	block := c.meta.word(metaRootOffset)
	if c.meta.word(metaMagicOffset) != metaMagic || block == 0 && c.tree.Blocks.Blocks() > 1 {
		fault.Check(c.meta.Damaged("damaged index: it has no root"))
	} else if block == 0 {
		return 0
	}
	share := 1.0
	for depth := range c.path {
		c.page = &c.path[depth]
		if c.enter(block); c.page.isLeaf() {
			return before
		}
		// The first entry of an inner page has no key: it is less than anything.
		first := c.page.firstItem()
		child := c.page.search(&c.tree.Column, first+1, place) - 1
		block = parseLocation(c.page.entry(child, locationSize)).Block
		share /= float64(c.page.Count + 1 - first)
		before += share * float64(child-first)
	}
	fault.Check(c.page.Damaged("damaged index: it has no leaves"))
	return 0
}

// load reads a page that a link leads to.
func (c *Cursor) load(p *page, block uint32) {
	fresh := p.Load(&c.file, c.tree.Blocks, block)
	c.moves++
	if block == 0 || p.Bytes.Special() != special || c.moves > c.tree.Blocks.Blocks() || p.isLeaf() != (p.word(levelOffset) == 0) {
		c.astray(p)
	}
	if fresh && c.tree.CheckOrder && p.isLeaf() && !p.isRemoved() {
		p.checkOrder(&c.tree.Column)
	}
}

func (c *Cursor) astray(p *page) { fault.Check(p.Damaged("damaged index: a link leads astray")) }

// enter loads a block, or the first to its right that has not been removed.
func (c *Cursor) enter(block uint32) {
	for c.load(c.page, block); c.page.isRemoved(); {
		c.stepRight()
	}
}

func (c *Cursor) stepRight() {
	from, wasLeaf := c.page.Number, c.page.isLeaf()
	c.load(c.page, c.page.right())
	if c.tree.CheckLinks && (c.page.left() != from || c.page.isLeaf() != wasLeaf) {
		c.astray(c.page)
	}
}

// checkLeft proves that the inner pages have not led past the start of the range.
func (c *Cursor) checkLeft() {
	var neighbour page
	for from, block := c.page.Number, c.page.left(); block != 0; from, block = block, neighbour.left() {
		c.load(&neighbour, block)
		if neighbour.right() != from || !neighbour.isRemoved() && !neighbour.key(&c.tree.Column, highKey).Less(c.first) {
			c.astray(c.page)
		}
		if !neighbour.isRemoved() {
			return
		}
	}
}

// Next returns where the next entry of the range points, if there is one. That may be to a tuple
// that is dead or gone, or to the first of several versions of a row, which are all in one block.
func (c *Cursor) Next() (Location, bool) {
	for len(c.locations) == 0 {
		switch column := &c.tree.Column; {
		case c.page == nil:
			return Location{}, false
		case c.item <= c.page.Count:
			if c.last.Less(c.page.key(column, c.item)) {
				return Location{}, false
			}
			c.locations = c.page.locations(c.item)
			c.item++
		case c.page.right() == 0 || c.last.Less(c.page.key(column, highKey)):
			return Location{}, false
		default:
			for c.stepRight(); c.page.isRemoved(); {
				c.stepRight()
			}
			c.item = c.page.search(column, c.page.firstItem(), c.first)
		}
	}
	at := parseLocation(c.locations)
	c.locations = c.locations[locationSize:]
	return at, true
}
