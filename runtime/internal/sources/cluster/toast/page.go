package toast

import (
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/blocks"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

// cachedPage holds the block last read into it.
type cachedPage struct {
	relation blocks.Relation
	number   uint32
	bytes    *heap.Block
	count    int // of line pointers
}

func (p *cachedPage) load(file *blocks.Reader, relation blocks.Relation, number uint32) {
	if p.relation == relation && p.number == number {
		return
	}
	if p.bytes == nil {
		p.bytes = new(heap.Block)
	}
	p.relation = nil
	fault.Check(file.Block(relation, number, p.bytes))
	count, err := p.bytes.Count()
	if err != nil {
		fault.Check(relation.At(number, err))
	}
	p.relation, p.number, p.count = relation, number, count
}

func (p *cachedPage) entry(item int) (entry []byte, normal bool) {
	entry, normal, err := p.bytes.Entry(item)
	if err != nil {
		fault.Check(p.relation.At(p.number, err))
	}
	return entry, normal
}

func (p *cachedPage) damaged(format string, args ...any) error {
	return p.relation.At(p.number, fault.Corruptf(format, args...))
}
