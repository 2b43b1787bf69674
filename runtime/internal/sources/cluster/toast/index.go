package toast

import (
	"encoding/binary"
	"sort"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/blocks"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

// The layout of a B-tree's pages and entries.
const (
	metaMagic       = 0x053162
	metaMagicOffset = 24
	metaRootOffset  = 32

	special      = heap.PageSize - 16
	rightOffset  = special + 4
	flagsOffset  = special + 12
	leafFlag     = 0x01
	removedFlags = 0x14 // deleted, or half way there

	locationSize = 6
	infoOffset   = 6
	keyOffset    = 8
	postingInfo  = 0x2000 // in a leaf: the location holds the offset and length of a list of them
	postingCount = 0x0fff

	maxDepth = 8 // far more than 2^32 blocks need
)

type location struct {
	block uint32
	item  int
}

func parseLocation(b []byte) location {
	half := binary.LittleEndian.Uint16
	return location{uint32(half(b))<<16 | uint32(half(b[2:])), int(half(b[4:]))}
}

// index is a cursor over the chunks of one value in the B-tree of a TOAST table,
// whose key is (value, sequence). It keeps the last page of each depth.
type index struct {
	file  blocks.Reader
	meta  cachedPage
	path  [maxDepth]cachedPage
	value uint32

	page      *cachedPage // the current one, in path
	item      int         // the next in page
	locations []byte      // those left of the last entry
	moves     uint32      // to the right, counted to catch a cycle
}

func (p *cachedPage) word(at int) uint32 { return binary.LittleEndian.Uint32(p.bytes[at:]) }

// firstItem passes over the upper bound that all but the rightmost page start with.
func (p *cachedPage) firstItem() int {
	if p.word(rightOffset) != 0 {
		return 2
	}
	return 1
}

func (p *cachedPage) indexEntry(item, minSize int) []byte {
	entry, _ := p.entry(item)
	if len(entry) < minSize {
		fault.Check(p.damaged("damaged index: item %d is too short", item))
	}
	return entry
}

func (p *cachedPage) key(item int) uint32 {
	return binary.LittleEndian.Uint32(p.indexEntry(item, keyOffset+4)[keyOffset:])
}

// search returns the first item, from a given one, whose value is not less than value.
func (p *cachedPage) search(from int, value uint32) int {
	return from + sort.Search(max(0, p.count+1-from), func(i int) bool { return p.key(from+i) >= value })
}

// seek puts the cursor before the first chunk of a value.
func (x *index) seek(relation blocks.Relation, value uint32) {
	x.value, x.locations, x.moves = value, nil, 0
	x.meta.load(&x.file, relation, 0)
	block := x.meta.word(metaRootOffset)
	if x.meta.word(metaMagicOffset) != metaMagic || block == 0 {
		fault.Check(x.meta.damaged("damaged or empty index: missing chunk number 0 for toast value %d", value))
	}
	for depth := range x.path {
		x.page = &x.path[depth]
		x.enter(relation, block)
		if x.page.bytes[flagsOffset]&leafFlag != 0 {
			x.item = x.page.search(x.page.firstItem(), value)
			return
		}
		// The first entry of an inner page has no key: it is less than anything.
		child := x.page.search(x.page.firstItem()+1, value) - 1
		block = parseLocation(x.page.indexEntry(child, locationSize)).block
	}
	fault.Check(x.page.damaged("damaged index: it has no leaves"))
}

// enter loads a block, or the first to its right that has not been removed.
func (x *index) enter(relation blocks.Relation, block uint32) {
	for {
		x.page.load(&x.file, relation, block)
		x.moves++
		if block == 0 || x.page.bytes.Special() != special || x.moves > relation.Blocks() {
			fault.Check(x.page.damaged("damaged index: a link leads astray"))
		}
		if x.page.bytes[flagsOffset]&removedFlags == 0 {
			return
		}
		block = x.page.word(rightOffset)
	}
}

// next returns where the value's next chunk is, if it has another.
func (x *index) next() (location, bool) {
	for len(x.locations) == 0 {
		switch right := x.page.word(rightOffset); {
		case x.item <= x.page.count:
			key := x.page.key(x.item)
			if key > x.value {
				return location{}, false
			}
			if key == x.value {
				x.locations = x.page.locations(x.item)
			}
			x.item++
		case right == 0:
			return location{}, false
		default:
			x.enter(x.page.relation, right)
			x.item = x.page.firstItem()
		}
	}
	at := parseLocation(x.locations)
	x.locations = x.locations[locationSize:]
	return at, true
}

// locations returns those of a leaf's entry: one, or several with an equal key.
func (p *cachedPage) locations(item int) []byte {
	entry := p.indexEntry(item, keyOffset)
	if binary.LittleEndian.Uint16(entry[infoOffset:])&postingInfo == 0 {
		return entry[:locationSize]
	}
	list := parseLocation(entry)
	start := int(min(list.block, heap.PageSize))
	end := start + list.item&postingCount*locationSize
	return p.indexEntry(item, end)[start:end]
}
