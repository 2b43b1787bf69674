package redo

import (
	"encoding/binary"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/wal"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

// This file holds the operations that add, change and lock rows. Each of the first
// two kinds clears the page's mark that all is visible, whatever its flags say: that is always safe.

// loggedHeaderSize covers the two masks and the start of the data, which end a tuple's header.
const loggedHeaderSize = 5

// place adds a row, from its logged header and the parts of what follows that.
func (p *page) place(c *Change, item uint16, header []byte, parts ...[]byte) tuple {
	size := tupleHeaderSize
	for _, part := range parts {
		size += len(part)
	}
	t := p.add(item, size)
	rest := t[mask2At+copy(t[mask2At:], header):]
	for _, part := range parts {
		rest = rest[copy(rest, part):]
	}
	t.setWord(xminAt, c.XID)
	t.forgetCommand()
	t.setSuccessor(c.Number, item)
	return t
}

const insertsFrozen = 0x20

func insert(p *page, c *Change) {
	item, flags, header := c.Main.Half(), c.Main.Byte(), c.Data.Bytes(loggedHeaderSize)
	p.place(c, item, header, c.Data)
	p.setAllVisible(flags&insertsFrozen != 0)
}

func insertMany(p *page, c *Change) {
	flags, count := c.Main.Half(), c.Main.Half()
	for i := range count {
		item := i + 1
		if !c.Init {
			item = c.Main.Half()
		}
		size := int(c.Data.Half())
		p.place(c, item, c.Data.Bytes(loggedHeaderSize), c.Data.Bytes(size))
		if (loggedHeaderSize+size)%2 != 0 && i+1 < count {
			c.Data.Byte()
		}
	}
	p.setAllVisible(flags&insertsFrozen != 0)
}

// claim reads the start that all records share which set a row's xmax.
func (p *page) claim(main *wal.Fields) (t tuple, item uint16, xmax uint32, flags byte) {
	xmax, item = main.Word(), main.Half()
	t = p.tuple(item)
	t.setLocks(main.Byte())
	return t, item, xmax, main.Byte()
}

func remove(p *page, c *Change) {
	const undoesInsert, changesPartition = 0x08, 0x10
	t, item, xmax, flags := p.claim(&c.Main)
	if flags&undoesInsert != 0 {
		t.setWord(xminAt, 0)
	} else {
		t.setWord(xmaxAt, xmax)
	}
	if flags&changesPartition != 0 {
		t.setSuccessor(0xffffffff, 0xfffd)
	} else {
		t.setSuccessor(c.Number, item)
	}
	t.setBits(mask2At, hotUpdated, false)
	t.forgetCommand()
	p.setAllVisible(false)
}

// update changes the old row's page, the new row's, or the page of both.
func update(p *page, c *Change) {
	const oldPartSize, hotUpdate = 8, 0x40
	oldPart := wal.Fields(c.Main.Bytes(oldPartSize))
	flags, newXmax, newItem := oldPart[oldPartSize-1], c.Main.Word(), c.Main.Half()
	var old []byte
	if c.ID == 1 || c.Alone {
		t, _, xmax, _ := p.claim(&oldPart)
		t.setWord(xmaxAt, xmax)
		t.setBits(mask2At, hotUpdated, c.Info&hotUpdate != 0)
		t.forgetCommand()
		t.setSuccessor(c.First, newItem)
		old = t.data()
	}
	if c.ID == 0 {
		p.placeVersion(c, newItem, flags, old).setWord(xmaxAt, newXmax)
	}
	p.setAllVisible(false)
}

// placeVersion adds a row whose data may start and end as that of its old version.
func (p *page) placeVersion(c *Change, item uint16, flags byte, old wal.Fields) tuple {
	const sharesPrefix, sharesSuffix = 0x20, 0x40
	var prefix, suffix int
	if flags&sharesPrefix != 0 {
		prefix = int(c.Data.Half())
	}
	if flags&sharesSuffix != 0 {
		suffix = int(c.Data.Half())
	}
	header := c.Data.Bytes(loggedHeaderSize)
	nulls := c.Data.Bytes(int(header[loggedHeaderSize-1]) - tupleHeaderSize)
	if max(prefix, suffix) > len(old) {
		panic(fault.Corruptf("it takes more from the old row than that has"))
	}
	return p.place(c, item, header, nulls, old[:prefix], c.Data, old[len(old)-suffix:])
}

func confirm(p *page, c *Change) {
	item := c.Main.Half()
	p.tuple(item).setSuccessor(c.Number, item)
}

func lock(p *page, c *Change) {
	t, item, xmax, _ := p.claim(&c.Main)
	if t.isOnlyLocked() {
		t.setBits(mask2At, hotUpdated, false)
		t.setSuccessor(c.Number, item)
	}
	t.setWord(xmaxAt, xmax)
	t.forgetCommand()
}

func lockUpdated(p *page, c *Change) {
	t, _, xmax, _ := p.claim(&c.Main)
	t.setWord(xmaxAt, xmax)
}

func overwrite(p *page, c *Change) {
	data := p.tuple(c.Main.Half()).data()
	if len(data) != len(c.Data) {
		panic(fault.Corruptf("it overwrites a row of %d bytes with %d", len(data), len(c.Data)))
	}
	copy(data, c.Data)
}

func setSequence(p *page, c *Change) {
	const specialSize, magic = 8, 0x1717
	p.reset(specialSize)
	binary.LittleEndian.PutUint32(p[heap.PageSize-specialSize:], magic)
	c.Main.Locator()
	copy(p.add(1, len(c.Main)), c.Main)
}
