package blocks

import (
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

// Page holds the block last read into it, for access by line pointer. Its methods raise their errors.
type Page struct {
	Bytes  *heap.Block
	Number uint32
	Count  int // of line pointers

	relation Relation
}

// Load reads a block, unless the page holds it already. It reports whether it did.
func (p *Page) Load(file *Reader, relation Relation, number uint32) bool {
	if p.relation == relation && p.Number == number {
		return false
	}
	if p.Bytes == nil {
		p.Bytes = new(heap.Block)
	}
	p.relation = nil
	fault.Check(file.Block(relation, number, p.Bytes))
	count, err := p.Bytes.Count()
	if err != nil {
		fault.Check(relation.At(number, err))
	}
	p.relation, p.Number, p.Count = relation, number, count
	return true
}

// Entry is heap.Block.Entry.
func (p *Page) Entry(item int) (entry []byte, normal bool) {
	entry, normal, err := p.Bytes.Entry(item)
	if err != nil {
		fault.Check(p.relation.At(p.Number, err))
	}
	return entry, normal
}

// Damaged returns an error that has the page's place.
func (p *Page) Damaged(format string, args ...any) error {
	return p.relation.At(p.Number, fault.Corruptf(format, args...))
}
