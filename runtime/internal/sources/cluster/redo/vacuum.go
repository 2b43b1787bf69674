package redo

import "github.com/pgspecialize/specialize/runtime/internal/sources/cluster/wal"

// This file holds the operations of vacuuming, whose records differ between versions.

func markVisible(p *page, _ *Change) { p.setAllVisible(true) }

func (p *page) redirectAll(pairs wal.Fields) {
	for len(pairs) > 0 {
		p.point(pairs.Half(), redirect|pointer(pairs.Half()&0x7fff))
	}
}

func (p *page) pointAll(items wal.Fields, to pointer) {
	for len(items) > 0 {
		p.point(items.Half(), to)
	}
}

// keepPointers is for version 14, in which pruning leaves unused pointers at the end.
const keepPointers = maxItems

func prune(fewestPointers int) operation {
	return func(p *page, c *Change) {
		c.Main.Word() // for standbys
		p.redirectAll(c.Data.Bytes(4 * int(c.Main.Half())))
		p.pointAll(c.Data.Bytes(2*int(c.Main.Half())), dead)
		p.pointAll(c.Data, unused)
		p.trim(fewestPointers)
		p.compact()
	}
}

func vacuum(p *page, c *Change) {
	p.pointAll(c.Data.Bytes(2*int(c.Main.Half())), unused)
	p.trim(1)
}

const planSize = 12

// freeze gives a row its new xmax, and the two masks and a byte of flags from the log.
func (t tuple) freeze(xmax uint32, state []byte) {
	const frozenMover, invalidMover, frozenXID = 0x02, 0x04, 2
	t.setWord(xmaxAt, xmax)
	copy(t[mask2At:startAt], state)
	if flags := state[4]; flags&invalidMover != 0 {
		t.setWord(commandAt, 0)
	} else if flags&frozenMover != 0 {
		t.setWord(commandAt, frozenXID)
	}
}

func freezeEach(p *page, c *Change) {
	c.Main.Word() // for standbys
	for range c.Main.Half() {
		xmax := c.Data.Word()
		p.tuple(c.Data.Half()).freeze(xmax, c.Data.Bytes(6))
	}
}

func (p *page) freezeAll(plans, items wal.Fields) {
	for len(plans) > 0 {
		xmax, state := plans.Word(), plans.Bytes(6)
		for range plans.Half() {
			p.tuple(items.Half()).freeze(xmax, state)
		}
	}
}

func freezeByPlans(p *page, c *Change) {
	c.Main.Word() // for standbys
	plans := c.Data.Bytes(planSize * int(c.Main.Half()))
	p.freezeAll(plans, c.Data)
}

// pruneAndFreeze is all of the above, from version 17 on.
func pruneAndFreeze(p *page, c *Change) {
	const movesRows, hasPlans, hasRedirects, hasDead, hasUnused = 0x04, 0x10, 0x20, 0x40, 0x80
	flags := c.Main.Bytes(2)[1]
	list := func(flag byte, padding, itemSize int) wal.Fields {
		if flags&flag == 0 {
			return nil
		}
		count := int(c.Data.Half())
		return c.Data.Bytes(padding + count*itemSize)[padding:]
	}
	plans := list(hasPlans, 2, planSize)
	p.redirectAll(list(hasRedirects, 0, 4))
	p.pointAll(list(hasDead, 0, 2), dead)
	p.pointAll(list(hasUnused, 0, 2), unused)
	switch {
	case flags&(hasRedirects|hasDead|hasUnused) == 0:
	case flags&movesRows != 0:
		p.trim(0)
		p.compact()
	default:
		p.trim(1)
	}
	p.freezeAll(plans, c.Data)
}
